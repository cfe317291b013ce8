// Pure functions on rectangles.

/** @import { Point, Rect } from "../protocol.js" */

/** @param {Rect} rect */
export function getWidth(rect) {
  return Math.max(0, rect.right - rect.left);
}

/** @param {Rect} rect */
export function getHeight(rect) {
  return Math.max(0, rect.bottom - rect.top);
}

/** @param {Rect} rect */
export function hasArea(rect) {
  return rect.right > rect.left && rect.bottom > rect.top;
}

/**
 * @param {Rect} rect
 * @returns {Point}
 */
export function getCenter(rect) {
  return { x: (rect.left + rect.right) / 2, y: (rect.top + rect.bottom) / 2 };
}

/**
 * Returns the intersection. On an axis where the rectangles are disjoint, its edges are inverted and its size is 0.
 * @param {Rect} first
 * @param {Rect} second
 * @returns {Rect}
 */
export function intersectRects(first, second) {
  return {
    left: Math.max(first.left, second.left),
    top: Math.max(first.top, second.top),
    right: Math.min(first.right, second.right),
    bottom: Math.min(first.bottom, second.bottom),
  };
}

/**
 * Returns the bounding rectangle.
 * @param {Rect[]} rects not empty
 * @returns {Rect}
 */
export function unionRects(rects) {
  return rects.reduce((union, rect) => ({
    left: Math.min(union.left, rect.left),
    top: Math.min(union.top, rect.top),
    right: Math.max(union.right, rect.right),
    bottom: Math.max(union.bottom, rect.bottom),
  }));
}

/**
 * Returns the rectangle with the left and right edges of `horizontal`, and the top and bottom edges of `vertical`.
 * @param {Rect} horizontal
 * @param {Rect} vertical
 * @returns {Rect}
 */
export function combineAxes(horizontal, vertical) {
  return { left: horizontal.left, top: vertical.top, right: horizontal.right, bottom: vertical.bottom };
}

/**
 * Returns the shortest distance between two rectangles, which is 0 if they touch or overlap.
 * @param {Rect} first
 * @param {Rect} second
 */
export function getDistance(first, second) {
  const { left, top, right, bottom } = intersectRects(first, second);
  return Math.hypot(Math.max(0, left - right), Math.max(0, top - bottom));
}
