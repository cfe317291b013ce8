// The page may change between choosing a point and the click or key press. Input that would miss its target is kept
// from the page, and the driver retries it.

import { isEnabled } from "../aria/controls.js";
import { getVisibleEditorElement } from "../aria/fields.js";
import { invalidateCaches } from "../dom/cache.js";
import { getElementAtPoint } from "../dom/layout.js";
import { containsNode } from "../dom/tree.js";
import { resolveComposers } from "../locators/discovery/composer.js";
import { findCandidates } from "../locators/locate.js";

/** @import { Point, Target } from "../protocol.js" */

const CLICK_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"];

class HitTargetInterceptor {
  #missedTarget = false;
  #listeners = new AbortController();

  /** Ends any interception, and returns the signal for the listeners of the next one. */
  #restart() {
    this.stop();
    this.#listeners = new AbortController();
    return this.#listeners.signal;
  }

  /** Ends the interception, and returns whether the input missed its target. */
  stop() {
    this.#listeners.abort();
    const missedTarget = this.#missedTarget;
    this.#missedTarget = false;
    return missedTarget;
  }

  /** @param {Event} event */
  #blockIfMissed = (event) => {
    if (!this.#missedTarget || !event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  /**
   * Intercepts the next click, until `stop`.
   * @param {Target} target
   * @param {HTMLElement} initialElement the element that `target` resolved to
   * @param {Point} point
   */
  interceptClick(target, initialElement, point) {
    const signal = this.#restart();
    const view = initialElement.ownerDocument.defaultView;
    let element = initialElement;
    const isHitTarget = () => {
      invalidateCaches();
      return isEnabled(element) && containsNode(element, getElementAtPoint(point));
    };
    const onPointerDown = () => {
      invalidateCaches();
      // The page may have recreated the same control.
      const replacements = element.isConnected ? [] : findCandidates(target);
      if (replacements.length === 1) element = getVisibleEditorElement(replacements[0]);
      this.#missedTarget = !isHitTarget();
    };
    const onPointerUp = () => {
      this.#missedTarget ||= !isHitTarget();
    };
    // A permission control that is still there after `mousedown` acts on release, so it must be the hit target then too.
    const onMouseDown = () => {
      if (target.choice && isHitTarget())
        view?.addEventListener("pointerup", onPointerUp, { signal, once: true, capture: true });
    };
    view?.addEventListener("pointerdown", onPointerDown, { signal, once: true, capture: true });
    view?.addEventListener("mousedown", onMouseDown, { signal, once: true });
    for (const type of CLICK_EVENTS) view?.addEventListener(type, this.#blockIfMissed, { signal, capture: true });
  }

  /** Intercepts the Enter key that is to send the draft, until `stop`. The page may move the focus first. */
  interceptEnter() {
    const signal = this.#restart();
    const [composer] = resolveComposers();
    const onKeyDown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || !event.isTrusted || event.defaultPrevented) return;
      const path = event.composedPath();
      invalidateCaches();
      // The page may have recreated its composer.
      this.#missedTarget = !path.includes(composer) && !resolveComposers().some((field) => path.includes(field));
      this.#blockIfMissed(event);
    };
    for (const view of [window, composer?.ownerDocument.defaultView])
      view?.addEventListener("keydown", onKeyDown, { signal, capture: true });
  }
}

export const hitTargetInterceptor = new HitTargetInterceptor();
