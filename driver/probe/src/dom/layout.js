// Positions in the viewport of the probe's own frame, also for nodes in same-origin child frames.

import { getStyle } from "./style.js";
import { containsNode, getFrameDocument } from "./tree.js";

/** @import { Point, Rect } from "../protocol.js" */

/**
 * Returns the origin of the viewport that contains `node`.
 * @param {Node} node
 * @returns {Point}
 */
function getViewportOrigin(node) {
  const frame = node.ownerDocument === document ? null : node.ownerDocument?.defaultView?.frameElement;
  return frame ? getFrameOrigin(frame) : { x: 0, y: 0 };
}

/**
 * Returns the origin of the content box of an `<iframe>`.
 * @param {Element} frame
 * @returns {Point}
 */
export function getFrameOrigin(frame) {
  const rect = getRect(frame);
  const style = getStyle(frame);
  return {
    x: rect.left + frame.clientLeft + parseFloat(style.paddingLeft),
    y: rect.top + frame.clientTop + parseFloat(style.paddingTop),
  };
}

/**
 * Converts `localRect` from the viewport of the frame that contains `node`.
 * @param {Node} node
 * @param {Rect} localRect
 * @returns {Rect}
 */
export function toProbeViewport(node, localRect) {
  const { x, y } = getViewportOrigin(node);
  return { left: localRect.left + x, top: localRect.top + y, right: localRect.right + x, bottom: localRect.bottom + y };
}

/** @param {Element} element */
export function getRect(element) {
  return toProbeViewport(element, element.getBoundingClientRect());
}

/** @returns {Rect} */
export function getViewportRect() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

/**
 * Returns the innermost element that a pointer event at `point` would hit.
 * @param {Point} point
 */
export function getElementAtPoint({ x, y }) {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const frameDocument = getFrameDocument(element);
    const origin = frameDocument ? getFrameOrigin(element) : getViewportOrigin(element);
    const inner = (frameDocument ?? element.shadowRoot)?.elementFromPoint(x - origin.x, y - origin.y);
    if (!inner || inner === element || !containsNode(element, inner)) break;
    element = inner;
  }
  return /** @type {HTMLElement | null} */ (element);
}
