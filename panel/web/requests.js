/** @import { Closed, Request } from "./types.js" */
import { h } from "./dom.js";

/** The approximate maximum interval between the clicks of a double click. */
const DOUBLE_CLICK_MS = 500;

/** The pending requests, above the composer. They never take focus, because the user may be typing. */
export class Requests {
  #cards = h("fieldset");
  element = h("div", { className: "requests", ariaLive: "assertive" }, this.#cards);
  /** @type {Map<number, Request>} */
  #open = new Map();
  #lastClickTime = -Infinity;
  #guardTimer = 0;
  #restoreFocus;

  /** @param {() => void} restoreFocus Called when the focused card is removed. */
  constructor(restoreFocus) {
    this.#restoreFocus = restoreFocus;
    this.element.addEventListener("pointerup", () => (this.#lastClickTime = performance.now()));
  }

  /**
   * @param {number} number
   * @param {Request} request
   */
  open(number, request) {
    this.#open.set(number, request);
    this.#cards.append(request.element);
  }

  /**
   * Removes a request's card, and returns the transcript entry for its outcome.
   * @param {Closed} closed
   */
  close(closed) {
    const request = this.#open.get(closed.request);
    if (!request) return undefined;
    this.#open.delete(closed.request);
    if (request.element.contains(document.activeElement)) this.#restoreFocus();
    request.element.remove();
    this.#guardAgainstDoubleClick();
    return request.renderOutcome(closed);
  }

  /** Another card may now be under the pointer, and the second click of a double click must not activate it. */
  #guardAgainstDoubleClick() {
    const remainingMs = this.#lastClickTime + DOUBLE_CLICK_MS - performance.now();
    if (remainingMs <= 0) return;
    this.#cards.disabled = true;
    clearTimeout(this.#guardTimer);
    this.#guardTimer = window.setTimeout(() => (this.#cards.disabled = false), remainingMs);
  }
}
