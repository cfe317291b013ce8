// Where the driver moves the pointer. A click target must be visible, enabled, stable, and the hit target at its point.

import { findOptionIndex, isEnabled } from "../aria/controls.js";
import { getVisibleEditorElement } from "../aria/fields.js";
import { describeElement } from "../aria/name.js";
import { createSuccess, evaluateOnTarget } from "../assertions/target.js";
import { evaluateSee } from "../assertions/text.js";
import { getOnScreenRect } from "../dom/clipping.js";
import { getCenter, getHeight, getWidth, hasArea } from "../dom/geometry.js";
import { getElementAtPoint, getRect, toProbeViewport } from "../dom/layout.js";
import { containsNode, getParent } from "../dom/tree.js";
import { hasVisibleSize } from "../dom/visibility.js";
import { findPermissionOption } from "../locators/discovery/permission.js";
import { quoteTruncated } from "../strings.js";
import { HIT_POINT_FRACTIONS, ROUNDING_TOLERANCE_PX } from "../thresholds.js";
import { lastPointerTarget } from "../transcript/known-elements.js";
import { findShownText } from "../transcript/search.js";
import { StabilityTracker } from "../wait/stability.js";
import { hitTargetInterceptor } from "./hit-target-interceptor.js";
import { getWheelInputToward } from "./scroll.js";
import { getAffectedSetting } from "./settings.js";

/** @import { ClickTarget, DragRange, InView, Point, Target } from "../protocol.js" */
/** @import { AssertionResult, Evaluator } from "../types.js" */

const SELECTION_CONTROL_SELECTOR =
  "label, select, input:is([type=radio], [type=checkbox]), [role=radio], [role=option]";

/**
 * Returns a point at which `element` is the hit target, or null.
 * @param {HTMLElement} element
 * @param {(hit: HTMLElement) => boolean} [isAcceptable] restricts which descendant may be the hit target
 * @returns {Point | null}
 */
export function findHitPoint(element, isAcceptable = () => true) {
  // An inline element that wraps has gaps in its bounding box.
  for (const clientRect of element.getClientRects()) {
    const lineRect = toProbeViewport(element, clientRect);
    const rectInParent = getOnScreenRect(getParent(element) ?? element, lineRect);
    // A positioned element may escape its parent's clipping.
    const rect = hasVisibleSize(rectInParent) ? rectInParent : getOnScreenRect(element, lineRect);
    if (!hasVisibleSize(rect)) continue;
    for (const [xFraction, yFraction] of HIT_POINT_FRACTIONS) {
      const point = {
        x: Math.round(rect.left + getWidth(rect) * xFraction),
        y: Math.round(rect.top + getHeight(rect) * yFraction),
      };
      const hit = getElementAtPoint(point);
      if (hit && containsNode(element, hit) && isAcceptable(hit)) return point;
    }
  }
  return null;
}

/**
 * @param {Target} target
 * @param {HTMLElement} element
 * @param {Point} point
 * @returns {ClickTarget}
 */
function describeClick(target, element, point) {
  const label = target.choice ? findPermissionOption(target.choice, target.near)?.option.name : target.text;
  const optionIndex = label ? findOptionIndex(element, label) : -1;
  const isSelection = element.matches(SELECTION_CONTROL_SELECTOR);
  const setting = getAffectedSetting(element, target);
  return { point, optionIndex: optionIndex < 0 ? null : optionIndex, isSelection, setting };
}

/** @param {HTMLElement} element */
function explainUnreachable(element) {
  const rect = getOnScreenRect(element);
  const cover = hasArea(rect) ? getElementAtPoint(getCenter(rect)) : null;
  return cover ? `${describeElement(cover)} covers it` : "it is off screen, and nothing scrolls to it";
}

/**
 * The value is the click on `target`, or a scroll that must come first. For a click, it starts `hitTargetInterceptor`.
 * @param {Target} target
 * @param {{ isHover: boolean }} options for a hover, the target may be disabled, and nothing is intercepted
 * @returns {Evaluator<InView<ClickTarget>>}
 */
export function createClickTargetEvaluator(target, { isHover }) {
  const stability = new StabilityTracker();
  /** @type {(located: HTMLElement, description: string) => AssertionResult<InView<ClickTarget>>} */
  const evaluate = (located, description) => {
    const element = getVisibleEditorElement(located);
    const expected = `${description} to be reachable by the pointer`;
    if (!isHover && !isEnabled(element))
      return { passed: false, expected, actual: `${describeElement(element)} is disabled` };
    if (!stability.addSample(getRect(element)))
      return { passed: false, needsNextFrame: true, expected, actual: "it keeps moving" };
    const point = findHitPoint(element);
    if (point) {
      lastPointerTarget.set(element);
      if (!isHover) hitTargetInterceptor.interceptClick(target, element, point);
      return { passed: true, expected, value: { ready: describeClick(target, element, point) } };
    }
    const wheel = getWheelInputToward(element, getRect(element));
    if (wheel) return { passed: true, expected, value: { needsScroll: wheel } };
    return { passed: false, expected, actual: explainUnreachable(element) };
  };
  return () => evaluateOnTarget(target, evaluate);
}

/**
 * The value is the drag that selects `text`, or a scroll that must come first.
 * @param {string} text
 * @returns {AssertionResult<InView<DragRange>>}
 */
export function evaluateTextDrag(text) {
  const [match] = findShownText(text);
  if (!match) return evaluateSee({ text: [text] });
  const { element, rect, lineRects } = match;
  const firstLine = lineRects[0];
  const lastLine = lineRects[lineRects.length - 1];
  const point = { x: firstLine.left + ROUNDING_TOLERANCE_PX, y: getCenter(firstLine).y };
  const endPoint = { x: lastLine.right - ROUNDING_TOLERANCE_PX, y: getCenter(lastLine).y };
  const hitElement = getElementAtPoint(point);
  if (hitElement && (containsNode(element, hitElement) || containsNode(hitElement, element)) && findHitPoint(element))
    return createSuccess({ ready: { from: point, to: endPoint } });
  const wheel = getWheelInputToward(element, rect);
  if (wheel) return createSuccess({ needsScroll: wheel });
  return {
    passed: false,
    expected: `${quoteTruncated(text)} to be reachable by the pointer`,
    actual: "something covers it",
  };
}
