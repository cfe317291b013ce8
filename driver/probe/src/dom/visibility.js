// Whether an element is visible and its text readable, either now or after scrolling. The reasons appear in messages.

import {
  MIN_OPAQUE_ALPHA,
  MIN_READABLE_CHANNEL_DIFFERENCE,
  MIN_TEXT_HEIGHT_PX,
  MIN_UNCLIPPED_TEXT_RATIO,
  MIN_VISIBLE_OPACITY,
  MIN_VISIBLE_SIZE_PX,
  ROUNDING_TOLERANCE_PX,
} from "../thresholds.js";
import { memoizeByElement } from "./cache.js";
import { clipRect, getClipContainers } from "./clipping.js";
import { getChannelDifference } from "./color.js";
import { getAlpha, getEffectiveOpacity, getTextColors } from "./computed-color.js";
import { combineAxes, getHeight, getWidth, intersectRects } from "./geometry.js";
import { getRect } from "./layout.js";
import { PSEUDO_ELEMENTS, getStyle } from "./style.js";
import { findAncestor, getAncestors, getChildElements, getParent } from "./tree.js";

/** @import { Rect } from "../protocol.js" */

/**
 * Whether `clip` or `clip-path` removes an element entirely, as in a screen-reader-only class.
 * @type {(element: HTMLElement) => boolean}
 */
const hasEmptyClipPath = memoizeByElement((element) => {
  const { clipPath, clip } = getStyle(element);
  if (/^(inset\((50|100)%\)|circle\(0)/.test(clipPath) || /^rect\(([01]px,? ?){4}\)/.test(clip)) return true;
  const parent = getParent(element);
  return parent !== null && hasEmptyClipPath(parent);
});

/** @param {Rect} rect */
export function hasVisibleSize(rect) {
  return getWidth(rect) >= MIN_VISIBLE_SIZE_PX && getHeight(rect) >= MIN_VISIBLE_SIZE_PX;
}

/**
 * Whether enough of `rect` is left unclipped once each container around `element` has been scrolled to it.
 * @param {HTMLElement} element
 * @param {Rect} rect
 * @param {number} minUnclippedRatio
 */
function canScrollIntoView(element, rect, minUnclippedRatio) {
  let current = rect;
  let minRatio = minUnclippedRatio;
  for (const { rect: bounds, clips, scrolls } of getClipContainers(element)) {
    const clipped = clipRect(current, bounds, { x: clips.x && !scrolls.x, y: clips.y && !scrolls.y });
    if (getWidth(clipped) < Math.max(MIN_VISIBLE_SIZE_PX, getWidth(current) * minRatio)) return false;
    if (getHeight(clipped) < Math.max(MIN_VISIBLE_SIZE_PX, getHeight(current) * minRatio)) return false;
    // Scrolling can bring the content to any part of the container, so any visible part of that is enough.
    current = combineAxes(scrolls.x ? bounds : clipped, scrolls.y ? bounds : clipped);
    if (scrolls.x || scrolls.y) minRatio = 0;
  }
  return hasVisibleSize(current);
}

/**
 * Returns why `rect`, in the content of `element`, is not visible, or null if it is.
 * @param {HTMLElement} element
 * @param {Rect} rect
 * @param {number} minUnclippedRatio the fraction of its width and height that must not be clipped
 */
function getInvisibleReason(element, rect, minUnclippedRatio) {
  if (getStyle(element).visibility !== "visible") return "hidden";
  if (!hasVisibleSize(rect)) return "without size";
  if (getEffectiveOpacity(element) < MIN_VISIBLE_OPACITY) return "transparent";
  if (hasEmptyClipPath(element) || !canScrollIntoView(element, rect, minUnclippedRatio))
    return "clipped or unreachable by scrolling";
  return null;
}

/** @param {HTMLElement} element */
export function isElementVisible(element) {
  return getInvisibleReason(element, getRect(element), 0) === null;
}

/** @param {CSSStyleDeclaration} style */
function paintsBackground(style) {
  return style.backgroundImage !== "none" || getAlpha(style.backgroundColor) > MIN_OPAQUE_ALPHA;
}

/**
 * Whether something other than the backgrounds of its ancestors may be painted behind `rect` in `element`.
 * @param {HTMLElement} element
 * @param {Rect} rect
 */
function hasBackdrop(element, rect) {
  const isBackdropPseudoElement = (/** @type {CSSStyleDeclaration} */ style) =>
    style.content !== "none" && /absolute|fixed/.test(style.position) && paintsBackground(style);
  const isBackdropElement = (/** @type {HTMLElement} */ other) => {
    const intersection = intersectRects(getRect(other), rect);
    return (
      getWidth(intersection) >= getWidth(rect) - ROUNDING_TOLERANCE_PX &&
      getHeight(intersection) >= getHeight(rect) - ROUNDING_TOLERANCE_PX &&
      !other.contains(element) &&
      (paintsBackground(getStyle(other)) || other.matches("img, svg, canvas, video"))
    );
  };
  return getAncestors(element).some(
    (ancestor) =>
      PSEUDO_ELEMENTS.some((pseudoElement) => isBackdropPseudoElement(getStyle(ancestor, pseudoElement))) ||
      getChildElements(ancestor).some(isBackdropElement),
  );
}

/**
 * Returns why the text at `rect` in `element` is not readable, or null if it is.
 * @param {HTMLElement} element
 * @param {Rect} rect
 */
export function getUnreadableReason(element, rect) {
  const invisibleReason = getInvisibleReason(element, rect, MIN_UNCLIPPED_TEXT_RATIO);
  if (invisibleReason) return invisibleReason;
  if (getHeight(rect) < MIN_TEXT_HEIGHT_PX) return "too small to read";
  const { foreground, background, hasBackgroundImage, hasTransparentFill } = getTextColors(element);
  if (hasTransparentFill && !findAncestor(element, (ancestor) => getStyle(ancestor).backgroundClip.includes("text")))
    return "transparent";
  const hasContrast = getChannelDifference(foreground, background) >= MIN_READABLE_CHANNEL_DIFFERENCE;
  return hasContrast || hasBackgroundImage || hasBackdrop(element, rect) ? null : "in the colour of its background";
}
