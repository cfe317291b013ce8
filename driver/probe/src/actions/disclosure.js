// Clicks disclosures one after another, and undoes a trial click that opened a menu or a dialog.

import { findEnclosingControl } from "../aria/controls.js";
import { getAccessibleName } from "../aria/name.js";
import { createSuccess } from "../assertions/target.js";
import { findMarkers } from "../context.js";
import { getRect } from "../dom/layout.js";
import { getPageIndex } from "../dom/text-index.js";
import { containsNode } from "../dom/tree.js";
import { isElementVisible } from "../dom/visibility.js";
import { DisclosureSearch } from "../locators/discovery/disclosure.js";
import { quoteTruncated } from "../strings.js";
import { StabilityTracker } from "../wait/stability.js";
import { hitTargetInterceptor } from "./hit-target-interceptor.js";
import { findHitPoint } from "./pointer.js";
import { getWheelInputToward } from "./scroll.js";
import { writeGuard } from "./write-guard.js";

/** @import { Disclosure, DisclosureQuery } from "../locators/discovery/disclosure.js" */
/** @import { DisclosureStep, InView } from "../protocol.js" */
/** @import { Evaluator } from "../types.js" */
/** @import { Trial } from "./write-guard.js" */

/**
 * @typedef {object} DisclosureClick
 * @property {HTMLElement} control
 * @property {string} name its accessible name before the click
 * @property {Trial | null} trial null for a declared or configured disclosure
 * @property {HTMLElement[]} popups those that were open before the click
 * @property {Set<string>} markers those that were rendered before the click
 */

const POPUP_SELECTOR = "dialog[open], :popover-open, [role=dialog], [role=alertdialog], [role=menu], [role=listbox]";

function getOpenPopups() {
  return getPageIndex().elements.filter((element) => element.matches(POPUP_SELECTOR) && isElementVisible(element));
}

export class DisclosureExpander {
  #search = new DisclosureSearch();
  /** @type {DisclosureClick | null} */
  #lastClick = null;

  /**
   * The value is the next input of the search.
   * @param {DisclosureQuery} query
   * @param {{ isFirstRound: boolean, reviewsLastClick: boolean, mayClick: boolean }} options
   * @returns {Evaluator<InView<DisclosureStep>>}
   */
  createEvaluator(query, { isFirstRound, reviewsLastClick, mayClick }) {
    let unreviewedClick = reviewsLastClick ? this.#lastClick : null;
    this.#lastClick = null;
    if (isFirstRound) this.#search.reset();
    const stability = new StabilityTracker();
    return () => {
      const undo = unreviewedClick && this.#reviewClick(unreviewedClick);
      unreviewedClick = null;
      if (undo) return createSuccess({ ready: undo });
      const disclosure = mayClick && this.#search.findNext(query);
      if (!disclosure) return createSuccess({ ready: { kind: "stop" } });
      const action = stability.addSample(getRect(disclosure.control)) ? this.#prepareClick(disclosure) : null;
      if (action) return createSuccess(action);
      const expected = `${quoteTruncated(getAccessibleName(disclosure.control))} to be reachable by the pointer`;
      return { passed: false, needsNextFrame: true, expected };
    };
  }

  /** Ends the click that the evaluator asked for, and returns how many writes were blocked. */
  finishClick() {
    const click = this.#lastClick;
    // A control that the page recreated before the press is found again in the next round.
    if (click && !hitTargetInterceptor.stop()) this.#search.markClicked(click.control, click.name);
    return writeGuard.finishTrial();
  }

  /**
   * Returns the click on `control`, or a scroll that must come first. Skips an unreachable control, and returns null.
   * @param {Disclosure} disclosure
   * @returns {InView<DisclosureStep> | null}
   */
  #prepareClick({ control, isTrial }) {
    const name = getAccessibleName(control);
    // A row's header may contain other controls, which must not receive the click.
    const point = findHitPoint(control, (hit) => containsNode(findEnclosingControl(hit) ?? control, control));
    if (!point) {
      const wheel = getWheelInputToward(control, getRect(control));
      if (wheel) return { needsScroll: wheel };
      this.#search.markClicked(control, name);
      return null;
    }
    hitTargetInterceptor.interceptClick({}, control, point);
    const markers = new Set(findMarkers(getPageIndex().text));
    const trial = isTrial ? writeGuard.startTrial() : null;
    this.#lastClick = { control, name, trial, popups: getOpenPopups(), markers };
    return { ready: { kind: "click", point, isTrial } };
  }

  /**
   * Returns what the driver must undo after a click that did not reveal the text, or null.
   * @param {DisclosureClick} click
   * @returns {DisclosureStep | null}
   */
  #reviewClick({ control, name, trial, popups, markers }) {
    if (!trial) return null;
    const hasRevealedContent = findMarkers(getPageIndex().text).some((marker) => !markers.has(marker));
    const isWriter = trial.blockedWriteCount > 0 && !hasRevealedContent;
    const hasOpenedPopup = getOpenPopups().some((popup) => !popups.includes(popup));
    if (isWriter) this.#search.exclude(control);
    if (hasOpenedPopup) writeGuard.startTrial();
    if (!isWriter && !hasOpenedPopup) return null;
    return {
      kind: "undo",
      key: hasOpenedPopup ? "Escape" : null,
      writingControlName: isWriter ? name : null,
    };
  }
}
