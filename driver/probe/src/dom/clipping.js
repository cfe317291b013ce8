// The containers that clip or scroll an element's content.

import { ROUNDING_TOLERANCE_PX } from "../thresholds.js";
import { memoizeByElement } from "./cache.js";
import { combineAxes, intersectRects } from "./geometry.js";
import { getRect, getViewportRect, toProbeViewport } from "./layout.js";
import { getStyle } from "./style.js";
import { containsNode, getAncestors, getParent } from "./tree.js";

/** @import { Rect } from "../protocol.js" */

/**
 * @typedef {object} ClipContainer a viewport, or an element whose `overflow` is not `visible`
 * @property {HTMLElement} element for a viewport, the document's `scrollingElement`
 * @property {Rect} rect
 * @property {{ x: boolean, y: boolean }} clips
 * @property {{ x: boolean, y: boolean }} scrolls whether it has overflow that the user can scroll to
 */

/**
 * @param {HTMLElement} element
 * @param {boolean} isContentFixed whether the content stays in position when its viewport scrolls
 * @returns {ClipContainer | null}
 */
function toClipContainer(element, isContentFixed) {
  const { documentElement, body, defaultView } = element.ownerDocument;
  const isRoot = element === documentElement;
  // The viewport takes the body's `overflow` when the root's is `visible`.
  const isPropagated =
    Boolean(body) && (isRoot || element === body) && getStyle(documentElement).overflow === "visible";
  if (isPropagated && !isRoot) return null;
  const style = getStyle(isPropagated ? body : element);
  if (!isRoot && (style.overflow === "visible" || /^(inline|contents)$/.test(style.display))) return null;
  const scroller = /** @type {HTMLElement} */ (isRoot ? (element.ownerDocument.scrollingElement ?? element) : element);
  const allowsScrolling = (/** @type {string} */ overflow) =>
    isRoot ? !isContentFixed && !/hidden|clip/.test(overflow) : /auto|scroll/.test(overflow);
  const viewport = { left: 0, top: 0, right: defaultView?.innerWidth ?? 0, bottom: defaultView?.innerHeight ?? 0 };
  return {
    element: scroller,
    rect: isRoot ? toProbeViewport(element, viewport) : getRect(element),
    clips: { x: isRoot || style.overflowX !== "visible", y: isRoot || style.overflowY !== "visible" },
    scrolls: {
      x: allowsScrolling(style.overflowX) && scroller.scrollWidth > scroller.clientWidth + ROUNDING_TOLERANCE_PX,
      y: allowsScrolling(style.overflowY) && scroller.scrollHeight > scroller.clientHeight + ROUNDING_TOLERANCE_PX,
    },
  };
}

/**
 * Whether positioned content is laid out against an ancestor of the element with `style`, which then cannot clip it.
 * @param {CSSStyleDeclaration} style
 * @param {string} contentPosition
 */
function escapesClipping(style, contentPosition) {
  if (contentPosition === "top-layer") return true;
  if (contentPosition !== "fixed" && (contentPosition !== "absolute" || style.position !== "static")) return false;
  return style.transform === "none" && !/paint|strict|content/.test(style.contain);
}

/**
 * @param {HTMLElement} element
 * @param {string} contentPosition the CSS `position` of the content inside `element`, or `top-layer`
 * @returns {ClipContainer[]}
 */
function collectClipContainers(element, contentPosition) {
  const style = getStyle(element);
  const { position } = style;
  const escapes = element !== element.ownerDocument.documentElement && escapesClipping(style, contentPosition);
  const isContentFixed = contentPosition === "fixed" || contentPosition === "top-layer";
  const container = escapes ? null : toClipContainer(element, isContentFixed);
  const ownPosition = position !== "static" && element.matches(":modal, :popover-open") ? "top-layer" : position;
  const outer = getOuterClipContainers(element, escapes ? contentPosition : ownPosition);
  return container ? [container, ...outer] : outer;
}

/**
 * @param {HTMLElement} element
 * @param {string} position
 * @returns {ClipContainer[]}
 */
function getOuterClipContainers(element, position) {
  const parent = getParent(element);
  if (!parent) return [];
  const isInFlow = /^(static|relative|sticky)$/.test(position);
  return isInFlow ? getClipContainers(parent) : collectClipContainers(parent, position);
}

/**
 * Returns the containers that clip an element's content, innermost first.
 * @type {(element: HTMLElement) => ClipContainer[]}
 */
export const getClipContainers = memoizeByElement((element) => collectClipContainers(element, "static"));

/**
 * @param {Rect} rect
 * @param {Rect} bounds
 * @param {{ x: boolean, y: boolean }} axes the axes to clip on
 */
export function clipRect(rect, bounds, axes) {
  const intersection = intersectRects(rect, bounds);
  return combineAxes(axes.x ? intersection : rect, axes.y ? intersection : rect);
}

/**
 * Returns the part of `rect`, in the content of `element`, that is on screen at the current scroll positions.
 * @param {HTMLElement} element
 * @param {Rect} [rect]
 */
export function getOnScreenRect(element, rect = getRect(element)) {
  let clipped = rect;
  for (const container of getClipContainers(element)) clipped = clipRect(clipped, container.rect, container.clips);
  return intersectRects(clipped, getViewportRect());
}

/**
 * Returns the part of `container` that is on screen.
 * @param {ClipContainer} container
 */
export function getScrollport({ element, rect }) {
  const parent = getParent(element);
  return parent && element !== element.ownerDocument.scrollingElement
    ? getOnScreenRect(parent, rect)
    : intersectRects(rect, getViewportRect());
}

/**
 * Returns how far `container` can still scroll up and down.
 * @param {ClipContainer} container
 */
export function getScrollRange({ element }) {
  const total = element.scrollHeight - element.clientHeight;
  // With `column-reverse`, `scrollTop` is 0 at the bottom and negative above it.
  const isReversed =
    element.scrollTop < 0 || (element.scrollTop === 0 && getStyle(element).flexDirection === "column-reverse");
  const upPx = isReversed ? total + element.scrollTop : element.scrollTop;
  return { upPx, downPx: total - upPx };
}

/**
 * Whether `element` keeps its position while `container` scrolls vertically.
 * @param {HTMLElement} element
 * @param {ClipContainer} container
 */
export function staysFixedOnScroll(element, container) {
  const isInside = getClipContainers(element).some((outer) => outer.element === container.element && outer.scrolls.y);
  if (!isInside) return true;
  return getAncestors(element).some(
    (ancestor) => getStyle(ancestor).position === "sticky" && !containsNode(ancestor, container.element),
  );
}
