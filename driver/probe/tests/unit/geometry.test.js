import assert from "node:assert/strict";
import { test } from "node:test";

import {
  combineAxes,
  getCenter,
  getDistance,
  getHeight,
  getWidth,
  hasArea,
  intersectRects,
  unionRects,
} from "../../src/dom/geometry.js";

const createRect = (left, top, right, bottom) => ({ left, top, right, bottom });
const SQUARE = createRect(0, 0, 10, 10);

test("intersectRects returns the shared area", () => {
  assert.deepEqual(intersectRects(SQUARE, createRect(5, -5, 20, 8)), createRect(5, 0, 10, 8));
});

test("rectangles that are side by side share height, but no width or area", () => {
  const intersection = intersectRects(SQUARE, createRect(20, 4, 30, 30));
  assert.deepEqual([getWidth(intersection), getHeight(intersection), hasArea(intersection)], [0, 6, false]);
});

test("unionRects returns the bounding rectangle", () => {
  assert.deepEqual(unionRects([SQUARE, createRect(-5, 2, 1, 3), createRect(4, 4, 6, 40)]), createRect(-5, 0, 10, 40));
});

test("combineAxes takes each axis from one rectangle", () => {
  assert.deepEqual(combineAxes(createRect(1, 2, 3, 4), createRect(5, 6, 7, 8)), createRect(1, 6, 3, 8));
});

test("getCenter returns the midpoint", () => {
  assert.deepEqual(getCenter(createRect(-10, 10, 20, 15)), { x: 5, y: 12.5 });
});

test("the distance is 0 between rectangles that touch or overlap", () => {
  assert.deepEqual(
    [createRect(10, 0, 20, 10), createRect(2, 2, 4, 4)].map((rect) => getDistance(SQUARE, rect)),
    [0, 0],
  );
});

test("the distance is measured between the nearest edges or corners", () => {
  assert.deepEqual(
    [createRect(0, 17, 5, 20), createRect(13, 14, 20, 20)].map((rect) => getDistance(SQUARE, rect)),
    [7, 5],
  );
});
