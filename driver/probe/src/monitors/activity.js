// Tracks the page's timers, requests and socket messages by wrapping the native APIs, without changing what they do.

import { findMarkers } from "../context.js";
import { MAX_SCANNED_MESSAGE_CHARS, MAX_TRACKED_TIMER_MS, MESSAGE_REACTION_WINDOW_MS } from "../thresholds.js";
import { frameScheduler, getPageTime, nativeClearTimeout } from "./frame-scheduler.js";
import { interceptMethod } from "./intercept.js";

/**
 * @typedef {object} PendingTimer
 * @property {number} startTime when it was set, or last fired
 * @property {number} delayMs
 * @property {boolean} repeats
 * @property {boolean} isMessageReaction whether it was set just after a socket message
 */

/** Code, styles and fonts that arrive late change what is rendered. Other resources, such as polled data, do not count. */
const ASSET_URL = /\.(m?js|css|wasm|woff2?)(\?|$)/;

/** All times are on the page's clock. */
export class ActivityMonitor {
  /** @type {Map<string, number>} When each marker first arrived over a socket. */
  markerReceiveTimes = new Map();
  lastReceiveTime = -Infinity;
  /** When the page last sent something to a server or a worker. */
  lastSendTime = -Infinity;
  /** When the page last called `requestAnimationFrame`. */
  lastFrameRequestTime = -Infinity;
  pendingRequestCount = 0;
  /** The value of `pendingRequestCount` just before the user's last input. */
  requestCountBeforeInput = Infinity;
  loadedAssetCount = 0;
  /** @type {Map<number, PendingTimer>} */
  timers = new Map();
  #decoder = new TextDecoder();

  install() {
    this.#interceptTimers("setTimeout", "clearTimeout", false);
    this.#interceptTimers("setInterval", "clearInterval", true);
    this.#interceptAnimationFrames();
    this.#interceptSocket("WebSocket");
    this.#interceptSocket("EventSource");
    this.#interceptRequests();
    const onInput = () => void (this.requestCountBeforeInput = this.pendingRequestCount);
    for (const type of ["pointerdown", "keydown", "beforeinput"]) addEventListener(type, onInput, { capture: true });
    new PerformanceObserver((entries) => {
      this.loadedAssetCount += entries.getEntries().filter(({ name }) => ASSET_URL.test(name)).length;
    }).observe({ type: "resource" });
  }

  /**
   * @param {string} setterName
   * @param {string} clearerName
   * @param {boolean} repeats
   */
  #interceptTimers(setterName, clearerName, repeats) {
    interceptMethod(window, setterName, (callNative, args) => {
      const [callback, delay, ...callbackArgs] = args;
      if (typeof callback !== "function" || Number(delay) > MAX_TRACKED_TIMER_MS) return callNative(...args);
      const startTime = getPageTime();
      const isMessageReaction = startTime - this.lastReceiveTime < MESSAGE_REACTION_WINDOW_MS;
      const timer = { startTime, delayMs: Number(delay) || 0, repeats, isMessageReaction };
      const id = callNative(() => {
        if (repeats) timer.startTime = getPageTime();
        else this.timers.delete(Number(id));
        callback.apply(window, callbackArgs);
      }, delay);
      this.timers.set(Number(id), timer);
      return id;
    });
    interceptMethod(window, clearerName, (_, [id]) => {
      this.timers.delete(Number(id));
      nativeClearTimeout(Number(id));
    });
  }

  #interceptAnimationFrames() {
    interceptMethod(window, "requestAnimationFrame", (callNative, args) => {
      this.lastFrameRequestTime = getPageTime();
      // The changes that the callback makes are painted by that same frame.
      frameScheduler.requestFrame();
      return callNative(...args);
    });
  }

  /** @param {string} className */
  #interceptSocket(className) {
    const proxy = new Proxy(Reflect.get(window, className), {
      construct: (native, args, newTarget) => {
        const socket = /** @type {EventTarget} */ (Reflect.construct(native, args, newTarget));
        this.lastSendTime = getPageTime();
        socket.addEventListener("message", this.#onMessage);
        return socket;
      },
    });
    proxy.prototype.constructor = proxy;
    Reflect.set(window, className, proxy);
  }

  /** @param {Event} event */
  #onMessage = (event) => {
    /** @type {unknown} */
    const data = /** @type {MessageEvent} */ (event).data;
    const time = getPageTime();
    this.lastReceiveTime = time;
    const text = data instanceof ArrayBuffer ? this.#decoder.decode(data.slice(-MAX_SCANNED_MESSAGE_CHARS)) : data;
    if (typeof text !== "string") return;
    for (const marker of findMarkers(text.slice(-MAX_SCANNED_MESSAGE_CHARS)))
      if (!this.markerReceiveTimes.has(marker)) this.markerReceiveTimes.set(marker, time);
  };

  /**
   * @param {object} owner
   * @param {string} name
   * @param {(result: unknown, receiver: unknown) => unknown} [mapResult]
   */
  #interceptSend(owner, name, mapResult = (result) => result) {
    interceptMethod(owner, name, (callNative, args, receiver) => {
      this.lastSendTime = getPageTime();
      return mapResult(callNative(...args), receiver);
    });
  }

  #interceptRequests() {
    const onResponse = () => void this.pendingRequestCount--;
    this.#interceptSend(WebSocket.prototype, "send");
    this.#interceptSend(Worker.prototype, "postMessage");
    this.#interceptSend(Navigator.prototype, "sendBeacon");
    this.#interceptSend(window, "fetch", (response) => {
      this.pendingRequestCount++;
      // The page gets the derived promise, so a rejection that it leaves unhandled is still reported.
      return /** @type {Promise<Response>} */ (response).finally(onResponse);
    });
    this.#interceptSend(XMLHttpRequest.prototype, "send", (_, receiver) => {
      const request = /** @type {XMLHttpRequest} */ (receiver);
      // A synchronous request has already finished.
      if (request.readyState === XMLHttpRequest.DONE) return;
      this.pendingRequestCount++;
      request.addEventListener("loadend", onResponse, { once: true });
    });
  }
}

export const activityMonitor = new ActivityMonitor();
