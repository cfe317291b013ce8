// Blocks the outgoing writes that a trial click or key causes: non-GET requests, messages to a socket or a worker,
// form submissions and navigation. Writes with another cause, such as a heartbeat or a response to the agent, are not
// affected.

import { nativePostTask } from "../monitors/frame-scheduler.js";
import { interceptMethod } from "../monitors/intercept.js";
import { MAX_LATE_TASKS } from "../thresholds.js";

/**
 * @typedef {object} Trial one click or key press whose effect is not known in advance
 * @property {number} blockedWriteCount
 * @property {number} lateTaskCount how many timers, interval ticks and responses it has caused since it was finished
 * @property {boolean} isFinished the driver has read the result
 * @property {boolean} hidesKey the page's handlers do not receive the key; only the browser's default action runs
 *
 * @typedef {object} GuardState shared by the probes of all same-origin frames
 * @property {Trial | null} armed the trial that the next input events belong to
 * @property {Trial | null} cause the trial that caused the running task
 * @property {Event | null} inputEvent the last input event of `armed`
 * @property {Event | null} intentionalEvent the last input event outside a trial
 * @property {Set<string>} blockedPayloads identifies a retry from an offline queue
 */

const TRIAL_INPUT_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "keydown", "keyup"];
const SAFE_METHOD = /^(GET|HEAD|OPTIONS)$/i;

/**
 * @param {unknown} url
 * @param {unknown} body
 */
function identifyPayload(url, body) {
  return typeof body === "string" && body ? `${url} ${body}` : undefined;
}

/**
 * Whether one more task inherits `trial`. A polling loop that the trial has restarted must not stay guarded forever.
 * @param {Trial} trial
 */
function takeInheritance(trial) {
  return !trial.isFinished || trial.lateTaskCount++ < MAX_LATE_TASKS;
}

class WriteGuard {
  /** @type {GuardState} */
  state = { armed: null, cause: null, inputEvent: null, intentionalEvent: null, blockedPayloads: new Set() };

  /** @param {GuardState} [parentState] the state of the same-origin parent frame's guard, if there is one */
  install(parentState = this.state) {
    this.state = parentState;
    this.#listenForTrialInput();
    this.#propagateCauseToTimers();
    this.#propagateCauseToResponses();
    this.#guardFetch();
    this.#guardXmlHttpRequests();
    this.#guardOtherWrites();
  }

  /**
   * Attributes the next click or key press to a new trial.
   * @param {{ hidesKey?: boolean }} [options]
   * @returns {Trial}
   */
  startTrial({ hidesKey = false } = {}) {
    this.state.armed = { blockedWriteCount: 0, lateTaskCount: 0, isFinished: false, hidesKey };
    return this.state.armed;
  }

  /** Stops attributing input to the trial, and returns how many writes were blocked. Its timers stay guarded. */
  finishTrial() {
    const trial = this.state.armed;
    this.state.armed = null;
    this.state.cause = null;
    if (!trial) return 0;
    trial.isFinished = true;
    return trial.blockedWriteCount;
  }

  /**
   * Attributes the running task and its microtasks to `trial`.
   * @param {Trial} trial
   */
  #attributeTask(trial) {
    this.state.cause = trial;
    // This priority runs before any timer or message task that is already queued.
    nativePostTask(() => (this.state.cause = null), { priority: "user-blocking" });
  }

  /**
   * Returns whether a write is blocked, and counts it if so.
   * @param {string} [payload] identifies the write, if it has a text body
   */
  #blockWrite(payload) {
    const { cause, intentionalEvent, blockedPayloads } = this.state;
    if (!cause) {
      if (payload === undefined) return false;
      // A step may do on purpose what a trial has attempted.
      if (intentionalEvent && intentionalEvent.eventPhase !== Event.NONE) blockedPayloads.delete(payload);
      return blockedPayloads.has(payload);
    }
    cause.blockedWriteCount++;
    if (payload !== undefined) blockedPayloads.add(payload);
    return true;
  }

  /**
   * Whether a blocked request fails with a network error, which lets an optimistic UI roll back. After the trial it
   * stays pending instead, because the driver would count the page's report of the error as a defect.
   */
  #shouldFailBlockedRequest() {
    return this.state.cause?.isFinished === false;
  }

  #listenForTrialInput() {
    const { state } = this;
    const onInput = (/** @type {Event} */ event) => {
      if (!event.isTrusted) return;
      // Input is dispatched ahead of the task that would end a trial's timer callback.
      state.cause = null;
      const trial = state.armed;
      state.intentionalEvent = trial ? null : event;
      if (!trial) return;
      state.inputEvent = event;
      this.#attributeTask(trial);
      if (trial.hidesKey) event.stopImmediatePropagation();
    };
    for (const type of TRIAL_INPUT_EVENTS) addEventListener(type, onInput, { capture: true });
    // The browser moves the focus after the input event's handlers have run. A field may then save its own content.
    const onFocusChange = () => {
      if (state.armed && state.inputEvent?.eventPhase === Event.NONE) state.cause = null;
    };
    for (const type of ["blur", "focus"]) addEventListener(type, onFocusChange, { capture: true });
  }

  #propagateCauseToTimers() {
    for (const name of ["setTimeout", "setInterval", "requestAnimationFrame", "requestIdleCallback"]) {
      const isTimer = name.startsWith("set");
      interceptMethod(window, name, (callNative, [callback, ...rest]) => {
        const trial = this.state.cause;
        // An animation loop would use up the allowance within a moment.
        const isInherited = trial && (isTimer ? takeInheritance(trial) : !trial.isFinished);
        if (!isInherited || typeof callback !== "function") return callNative(callback, ...rest);
        let tickCount = 0;
        const guardedCallback = (/** @type {unknown[]} */ ...args) => {
          if (tickCount++ === 0 || takeInheritance(trial)) this.#attributeTask(trial);
          callback(...args);
        };
        return callNative(guardedCallback, ...rest);
      });
    }
  }

  /** A write may follow a read, such as that of a CSRF token. */
  #propagateCauseToResponses() {
    /** @type {WeakMap<Response, Trial>} */
    const responseCauses = new WeakMap();
    interceptMethod(window, "fetch", (callNative, args) => {
      const trial = this.state.cause;
      const promise = /** @type {Promise<Response>} */ (callNative(...args));
      if (!trial || !takeInheritance(trial)) return promise;
      return promise.then((response) => {
        responseCauses.set(response, trial);
        this.#attributeTask(trial);
        return response;
      });
    });
    interceptMethod(XMLHttpRequest.prototype, "send", (callNative, args, receiver) => {
      const request = /** @type {XMLHttpRequest} */ (receiver);
      const trial = this.state.cause;
      if (trial && takeInheritance(trial)) {
        // This is the first of the events that announce the response, which all fire in one task.
        const onStateChange = () => {
          if (request.readyState !== XMLHttpRequest.DONE) return;
          request.removeEventListener("readystatechange", onStateChange, { capture: true });
          this.#attributeTask(trial);
        };
        request.addEventListener("readystatechange", onStateChange, { capture: true });
      }
      return callNative(...args);
    });
    for (const name of ["json", "text"]) {
      interceptMethod(Response.prototype, name, (callNative, args, response) => {
        const trial = responseCauses.get(/** @type {Response} */ (response));
        const promise = /** @type {Promise<unknown>} */ (callNative(...args));
        return trial ? promise.finally(() => this.#attributeTask(trial)) : promise;
      });
    }
  }

  #guardFetch() {
    interceptMethod(window, "fetch", (callNative, args) => {
      const [resource, options] = /** @type {[Partial<Request>?, RequestInit?]} */ (args);
      const method = options?.method ?? resource?.method ?? "GET";
      if (SAFE_METHOD.test(method) || !this.#blockWrite(identifyPayload(resource?.url ?? resource, options?.body)))
        return callNative(...args);
      return this.#shouldFailBlockedRequest()
        ? Promise.reject(new TypeError("Failed to fetch"))
        : new Promise(() => {});
    });
  }

  #guardXmlHttpRequests() {
    /** @type {WeakMap<XMLHttpRequest, { method: string, url: unknown }>} */
    const openedRequests = new WeakMap();
    interceptMethod(XMLHttpRequest.prototype, "open", (callNative, args, request) => {
      openedRequests.set(/** @type {XMLHttpRequest} */ (request), { method: String(args[0]), url: args[1] });
      return callNative(...args);
    });
    interceptMethod(XMLHttpRequest.prototype, "send", (callNative, args, receiver) => {
      const request = /** @type {XMLHttpRequest} */ (receiver);
      const { method = "GET", url } = openedRequests.get(request) ?? {};
      if (SAFE_METHOD.test(method) || !this.#blockWrite(identifyPayload(url, args[0]))) return callNative(...args);
      if (!this.#shouldFailBlockedRequest()) return;
      queueMicrotask(() => ["error", "loadend"].forEach((type) => request.dispatchEvent(new ProgressEvent(type))));
    });
  }

  #guardOtherWrites() {
    /** @type {[owner: object, name: string, resultIfBlocked: unknown][]} */
    const methods = [
      [WebSocket.prototype, "send", undefined],
      [Worker.prototype, "postMessage", undefined],
      [Navigator.prototype, "sendBeacon", true],
      [HTMLFormElement.prototype, "submit", undefined],
      [window, "open", null],
      [window, "confirm", false],
    ];
    for (const [owner, name, resultIfBlocked] of methods)
      interceptMethod(owner, name, (callNative, args) => (this.#blockWrite() ? resultIfBlocked : callNative(...args)));
    addEventListener("submit", (event) => this.#blockWrite() && event.preventDefault(), { capture: true });
    Reflect.get(window, "navigation")?.addEventListener("navigate", (/** @type {NavigateEvent} */ event) => {
      const onlyRewritesUrl = event.navigationType === "replace" && event.destination.sameDocument;
      if (!onlyRewritesUrl && this.#blockWrite()) event.preventDefault();
    });
  }
}

export const writeGuard = new WriteGuard();
