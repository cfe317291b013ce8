// The steps about appearance: `look` and `idle`.

import { findBusyIndicator } from "../appearance/busy-indicator.js";
import { captureAppearance } from "../appearance/rows.js";
import { describeElement } from "../aria/name.js";
import { getRect } from "../dom/layout.js";
import { hasRunningTransition } from "../dom/style.js";
import { containsNode, getFocusedElement } from "../dom/tree.js";
import { quoteTruncated } from "../strings.js";
import { MAX_OUTLINED_ROWS, MAX_UNSTABLE_APPEARANCE_SAMPLES } from "../thresholds.js";
import { StabilityTracker } from "../wait/stability.js";

/** @import { SavedAppearance } from "../protocol.js" */
/** @import { AssertionResult, Evaluator } from "../types.js" */

/**
 * Removes the focus from `elements`. A focus ring shows where the last click was, which is not state that the UI keeps.
 * @param {HTMLElement[]} elements
 */
function blurFocusInside(elements) {
  const focused = getFocusedElement();
  if (focused && elements.some((element) => containsNode(element, focused))) focused.blur();
}

/**
 * The value is the appearance signature of the rows of `texts`, or of the chat region. Evaluating blurs those rows.
 * @param {{ texts?: string[], unlike?: SavedAppearance[], like?: SavedAppearance[] }} assertion
 * @returns {Evaluator<string>}
 */
export function createLookEvaluator({ texts = [], unlike = [], like = [] }) {
  const stability = new StabilityTracker({ maxUnstableSamples: MAX_UNSTABLE_APPEARANCE_SAMPLES });
  const subject = texts.length > 0 ? `the row of ${quoteTruncated(texts[0])}` : "the conversation";
  return () => {
    const { signature, elements, text } = captureAppearance(texts);
    if (texts.length > 0) blurFocusInside(elements);
    const isStable = stability.addSample(signature, () => elements.some(hasRunningTransition));
    const rects = elements.slice(0, MAX_OUTLINED_ROWS).map(getRect);
    const common = { value: signature, rects, needsNextFrame: !isStable };
    const textSuffix = text ? `; it reads ${quoteTruncated(text)}` : "";
    const equalName = unlike.find(({ appearance }) => appearance === signature)?.name;
    if (equalName !== undefined) {
      const actual = signature ? `it looks the same${textSuffix}` : "it is shown in neither state";
      return { ...common, passed: false, expected: `${subject} to look different from "${equalName}"`, actual };
    }
    const differentName = like.find(({ appearance }) => appearance !== signature)?.name;
    if (differentName !== undefined) {
      const actual = signature ? `it looks different${textSuffix}` : "it is not shown";
      return { ...common, passed: false, expected: `${subject} to look as in "${differentName}"`, actual };
    }
    return { ...common, passed: isStable, expected: `${subject} to stop changing`, actual: "it keeps changing" };
  };
}

/** @returns {AssertionResult} */
export function evaluateIdle() {
  const expected = "nothing to look busy";
  const indicator = findBusyIndicator();
  if (!indicator) return { passed: true, expected };
  if (indicator.kind === "text") {
    const { text, rect } = indicator.match;
    return { passed: false, expected, actual: `the page still shows ${quoteTruncated(text)}`, rects: [rect] };
  }
  const actual = `${describeElement(indicator.element)} is still ${indicator.kind === "stop" ? "offered" : "animated"}`;
  return { passed: false, expected, actual, rects: [getRect(indicator.element)] };
}
