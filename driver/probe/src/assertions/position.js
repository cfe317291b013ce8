// The steps about a position that must not change: `pin` and `anchored`.

import { findMarkers } from "../context.js";
import { getRect } from "../dom/layout.js";
import { describeTarget } from "../locators/locate.js";
import { DEFAULT_ANCHOR_TOLERANCE_PX, SCROLL_STABLE_SAMPLES } from "../thresholds.js";
import { findCenterMarker } from "../transcript/container.js";
import { findShownText } from "../transcript/search.js";
import { StabilityTracker } from "../wait/stability.js";
import { createSuccess, evaluateOnTarget } from "./target.js";

/** @import { AnchorAssertion, PinnedPosition, Target } from "../protocol.js" */
/** @import { AssertionResult, Evaluator } from "../types.js" */

/**
 * Measures `target`. The target `ui: reading` is the marker at the center of the transcript's scrollport.
 * @param {Target} target
 * @returns {AssertionResult<PinnedPosition>}
 */
function measurePosition(target) {
  let marker = findMarkers(target.text ?? "")[0] === target.text ? target.text : undefined;
  if (target.ui === "reading") {
    marker = findCenterMarker()?.text;
    if (!marker) return { passed: false, expected: "a line of the conversation in view", actual: "there is none" };
  }
  const rect = marker ? findShownText(marker).at(0)?.rect : undefined;
  if (rect) return { ...createSuccess({ target: { text: marker }, left: rect.left, top: rect.top }), rects: [rect] };
  return evaluateOnTarget(target, (element) => {
    const { left, top } = getRect(element);
    return createSuccess({ target, left, top });
  });
}

/**
 * The value is the position of `target`, once it is stable.
 * @param {Target} target
 * @returns {Evaluator<PinnedPosition>}
 */
export function createPinEvaluator(target) {
  const stability = new StabilityTracker({ requiredSamples: SCROLL_STABLE_SAMPLES });
  return () => {
    const result = measurePosition(target);
    const isStable = stability.addSample(result.value);
    if (!result.passed) return result;
    const expected = `${describeTarget(target)} to stop moving`;
    return { ...result, passed: isStable, needsNextFrame: true, expected, actual: "it keeps moving" };
  };
}

/**
 * @param {AnchorAssertion} assertion
 * @returns {AssertionResult}
 */
export function evaluateAnchored({ pinned, tolerance = DEFAULT_ANCHOR_TOLERANCE_PX }) {
  if (!pinned) {
    const expected = "a position to compare with";
    return { passed: false, isInconclusive: true, expected, actual: "no `pin` step came before" };
  }
  const expected = `${describeTarget(pinned.target)} to stay where it was`;
  const current = measurePosition(pinned.target);
  if (!current.value) return { ...current, expected, actual: "it is no longer in view" };
  const deltaY = Math.round(current.value.top - pinned.top);
  const distanceX = Math.abs(Math.round(current.value.left - pinned.left));
  const distanceY = Math.abs(deltaY);
  const movement =
    distanceY >= distanceX ? `${distanceY} px ${deltaY < 0 ? "up" : "down"}` : `${distanceX} px horizontally`;
  return {
    passed: distanceX <= tolerance && distanceY <= tolerance,
    expected,
    actual: `it moved ${movement}`,
    rects: current.rects,
  };
}
