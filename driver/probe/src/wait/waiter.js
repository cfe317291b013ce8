// Evaluates an assertion frame by frame, until it passes or there is no more reason to expect it to.

import { EVALUATION_COOLDOWN_FACTOR, MAX_EXTRA_FRAMES, MAX_FRAME_DELTA_MS, POLL_INTERVAL_MS } from "../thresholds.js";
import { AbsenceTimer } from "./absence-timer.js";
import { PageProgress } from "./progress.js";
import { QuiescenceTimer, RenderWatermark } from "./quiescence-timer.js";

/** @import { AssertionResult, Evaluator } from "../types.js" */
/** @import { WaitOptions } from "../protocol.js" */
/** @import { PageState } from "./types.js" */

/**
 * @template [Value=unknown]
 * @typedef {object} Condition
 * @property {Evaluator<Value>} evaluate
 * @property {boolean} [isNegative] it asserts an absence, which proves nothing until the page has caught up
 */

/**
 * @typedef {object} WaitOutcome
 * @property {AssertionResult} result the last result
 * @property {number} idleMs on a failure: how long the page has had everything and had no pending work, or 0
 */

export class Waiter {
  #page;
  #watermark;
  /**
   * The last wait that failed on an idle page.
   * @type {{ activityId: number, idleMs: number, gapMs: number, endTime: number } | null}
   */
  #idleFailure = null;

  /** @param {PageState} page */
  constructor(page) {
    this.#page = page;
    this.#watermark = new RenderWatermark(page);
  }

  /**
   * @param {Condition} condition
   * @param {WaitOptions} options
   * @returns {Promise<WaitOutcome>}
   */
  async waitUntil({ evaluate, isNegative }, options) {
    const page = this.#page;
    const startTime = page.getTime();
    const carried = this.#getCarriedIdleTime(options, startTime);
    const quiescenceTimer = new QuiescenceTimer(page, options, this.#watermark, carried);
    const progress = new PageProgress(page, options.lastEvent, startTime - quiescenceTimer.idleMs);
    const absenceTimer = new AbsenceTimer(options, progress);
    // Reading the page now could delay the frame that paints the chunk whose latency is being measured.
    let frameTime = progress.isChunkPending() && options.timeoutMs > 0 ? await page.waitForFrame(false) : startTime;
    page.invalidateCaches();
    let result = evaluate();
    let evaluation = this.#recordEvaluation(page.getTime() - frameTime);
    let deltaMs = 0;
    let extraFrameCount = 0;
    for (;;) {
      const { passed, isFinal, needsNextFrame = false } = result;
      if (isNegative ? absenceTimer.advance(deltaMs, passed) : passed) return { result, idleMs: 0 };
      if (!passed) {
        const hasExpired =
          isFinal || quiescenceTimer.advance(deltaMs, result, progress) || frameTime - startTime >= options.timeoutMs;
        if (hasExpired && (isFinal || !needsNextFrame || extraFrameCount++ >= MAX_EXTRA_FRAMES)) {
          const { idleMs, gapMs } = quiescenceTimer;
          const failure = { activityId: options.activityId, idleMs, gapMs, endTime: page.getTime() };
          this.#idleFailure = progress.hasCaughtUp() ? failure : null;
          return { result, idleMs: this.#idleFailure ? idleMs + gapMs : 0 };
        }
      }
      const previousFrameTime = frameTime;
      frameTime = await page.waitForFrame(needsNextFrame);
      deltaMs = Math.min(frameTime - previousFrameTime, MAX_FRAME_DELTA_MS);
      const ageMs = frameTime - evaluation.endTime;
      const isStale =
        needsNextFrame || page.paints.changedFrameCount !== evaluation.changedFrameCount || ageMs >= POLL_INTERVAL_MS;
      if (isStale && ageMs >= evaluation.durationMs * EVALUATION_COOLDOWN_FACTOR) {
        result = evaluate();
        evaluation = this.#recordEvaluation(result.needsNextFrame ? 0 : page.getTime() - frameTime);
      }
    }
  }

  /**
   * Consecutive waits share one grace period until the agent or the user acts. The time between them counts only
   * toward the reported idle time, which the driver polls while it waits for something outside the page.
   * @param {WaitOptions} options
   * @param {number} time
   */
  #getCarriedIdleTime({ activityId, lastEvent }, time) {
    const previous = this.#idleFailure;
    if (previous?.activityId !== activityId || !new PageProgress(this.#page, lastEvent, time).hasCaughtUp())
      return { idleMs: 0, gapMs: 0 };
    return { idleMs: previous.idleMs, gapMs: previous.gapMs + time - previous.endTime };
  }

  /** @param {number} durationMs */
  #recordEvaluation(durationMs) {
    return { endTime: this.#page.getTime(), durationMs, changedFrameCount: this.#page.paints.changedFrameCount };
  }
}
