// Runs code after the page's animation frames. A frame is requested only when needed, so that an idle page renders a
// chunk as soon as it would without the probe.

import { IDLE_FRAME_INTERVAL_MS } from "../thresholds.js";

// Bound before the app, or the probe itself, can replace them.
const nativeRequestAnimationFrame = requestAnimationFrame.bind(window);
const nativeSetTimeout = window.setTimeout.bind(window);
export const nativeClearTimeout = window.clearTimeout.bind(window);
export const nativePostTask = scheduler.postTask.bind(scheduler);
/** Returns the time on the page's clock, in milliseconds. */
export const getPageTime = performance.now.bind(performance);

class FrameScheduler {
  /** @type {((time: number) => void) | null} */
  #frameHandler = null;
  /** @type {{ resolve: (time: number) => void, reject: (error: unknown) => void }[]} */
  #waiters = [];
  #isFrameRequested = false;

  /** @param {(time: number) => void} frameHandler is called after each requested frame */
  start(frameHandler) {
    this.#frameHandler = frameHandler;
    this.requestFrame();
  }

  /** Ensures that the next frame is rendered and handled. Does nothing before `start`. */
  requestFrame() {
    if (this.#isFrameRequested || !this.#frameHandler) return;
    this.#isFrameRequested = true;
    nativeRequestAnimationFrame(this.#onAnimationFrame);
  }

  /**
   * @param {boolean} immediate request the frame now, not when the page changes or after `IDLE_FRAME_INTERVAL_MS`
   * @returns {Promise<number>} the time of the next rendered frame
   */
  async waitForFrame(immediate) {
    const idleTimer = nativeSetTimeout(() => this.requestFrame(), IDLE_FRAME_INTERVAL_MS);
    if (immediate) this.requestFrame();
    /** @type {number} */
    const time = await new Promise((resolve, reject) => this.#waiters.push({ resolve, reject }));
    nativeClearTimeout(idleTimer);
    return time;
  }

  #onAnimationFrame = () => {
    this.#isFrameRequested = false;
    nativePostTask(this.#afterFrame, { priority: "user-blocking" });
  };

  // Runs as the first task after a frame is rendered, so it reads what that frame painted, with layout already done.
  #afterFrame = () => {
    const time = getPageTime();
    const waiters = this.#waiters;
    this.#waiters = [];
    try {
      this.#frameHandler?.(time);
      for (const { resolve } of waiters) resolve(time);
    } catch (error) {
      // If it were uncaught, the probe's error would be logged as the page's.
      for (const { reject } of waiters) reject(error);
    }
  };
}

export const frameScheduler = new FrameScheduler();
