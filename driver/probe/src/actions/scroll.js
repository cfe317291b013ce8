// Where, and how far, the driver turns the mouse wheel.

import { createSuccess } from "../assertions/target.js";
import { getClipContainers, getScrollRange, getScrollport } from "../dom/clipping.js";
import { getCenter, getHeight, getWidth } from "../dom/geometry.js";
import { getElementAtPoint } from "../dom/layout.js";
import {
  MAX_SCROLL_SAMPLES,
  MIN_SCROLLPORT_SIZE_PX,
  MIN_SCROLL_DELTA_PX,
  SCROLL_STABLE_SAMPLES,
  WHEEL_X_FRACTIONS,
  WHEEL_Y_FRACTIONS,
} from "../thresholds.js";
import { resolveTranscriptContainer } from "../transcript/container.js";
import { knownComposer } from "../transcript/known-elements.js";
import { preScrollSnapshot } from "../transcript/snapshot.js";
import { StabilityTracker } from "../wait/stability.js";

/** @import { ClipContainer } from "../dom/clipping.js" */
/** @import { Point, Rect, ScrollState, WheelInput } from "../protocol.js" */
/** @import { Evaluator } from "../types.js" */

/**
 * Returns a point at which the wheel scrolls `container`, and no container inside it.
 * @param {ClipContainer} container
 * @param {"x" | "y"} axis
 * @returns {Point}
 */
function findWheelPoint(container, axis) {
  const scrollport = getScrollport(container);
  const composer = knownComposer.get();
  for (const yFraction of WHEEL_Y_FRACTIONS) {
    for (const xFraction of WHEEL_X_FRACTIONS) {
      const point = {
        x: scrollport.left + getWidth(scrollport) * xFraction,
        y: scrollport.top + getHeight(scrollport) * yFraction,
      };
      const hitElement = getElementAtPoint(point);
      if (!hitElement || hitElement === composer) continue;
      const scrolled = getClipContainers(hitElement).find(
        ({ element, scrolls }) => scrolls[axis] || element === container.element,
      );
      if (scrolled?.element === container.element) return point;
    }
  }
  return getCenter(scrollport);
}

/**
 * Returns the wheel input that moves `rect`, in `element`, toward the center of the view, or null if nothing scrolls.
 * @param {HTMLElement} element
 * @param {Rect} rect
 * @returns {WheelInput | null}
 */
export function getWheelInputToward(element, rect) {
  let { x, y } = getCenter(rect);
  for (const container of getClipContainers(element)) {
    const center = getCenter(container.rect);
    const { upPx, downPx } = getScrollRange(container);
    const deltaY = container.scrolls.y ? Math.max(-upPx, Math.min(downPx, y - center.y)) : 0;
    const deltaX = container.scrolls.x && (x < container.rect.left || x > container.rect.right) ? x - center.x : 0;
    const scrollport = getScrollport(container);
    const isOnScreen = Math.min(getWidth(scrollport), getHeight(scrollport)) > MIN_SCROLLPORT_SIZE_PX;
    if (isOnScreen && Math.abs(deltaX) + Math.abs(deltaY) > MIN_SCROLL_DELTA_PX)
      return { ...findWheelPoint(container, deltaX ? "x" : "y"), deltaX, deltaY };
    x -= deltaX;
    y -= deltaY;
  }
  return null;
}

/**
 * The value is the transcript's scroll state once it is stable, or null if the transcript does not scroll.
 * @param {{ capturesSnapshot: boolean }} options whether to capture `preScrollSnapshot` at that time
 * @returns {Evaluator<ScrollState | null>}
 */
export function createScrollStateEvaluator({ capturesSnapshot }) {
  const stability = new StabilityTracker({ requiredSamples: SCROLL_STABLE_SAMPLES, maxSamples: MAX_SCROLL_SAMPLES });
  /** @type {HTMLElement | undefined} */
  let scroller;
  return () => {
    if (!scroller?.isConnected) scroller = resolveTranscriptContainer()?.element;
    if (!scroller) return createSuccess(null);
    if (!stability.addSample(Math.round(scroller.scrollTop)))
      return { passed: false, needsNextFrame: true, expected: "the view to stop scrolling" };
    const container = resolveTranscriptContainer();
    if (capturesSnapshot) preScrollSnapshot.capture();
    if (!container) return createSuccess(null);
    return createSuccess({
      wheelPoint: findWheelPoint(container, "y"),
      ...getScrollRange(container),
      heightPx: getHeight(getScrollport(container)),
    });
  };
}
