// The steps about geometry: `measure` and `fits`.

import { getVisibleEditorElement } from "../aria/fields.js";
import { describeElement } from "../aria/name.js";
import { getClipContainers, getOnScreenRect } from "../dom/clipping.js";
import { getDistance, getHeight, getWidth } from "../dom/geometry.js";
import { getRect } from "../dom/layout.js";
import { BOX_SIDES, getStyle } from "../dom/style.js";
import { getPageIndex } from "../dom/text-index.js";
import { describeTarget } from "../locators/locate.js";
import {
  DEFAULT_MEASURE_TOLERANCE_PX,
  MIN_IN_VIEW_HEIGHT_PX,
  MIN_IN_VIEW_WIDTH_RATIO,
  ROUNDING_TOLERANCE_PX,
} from "../thresholds.js";
import { resolveTranscriptContainer } from "../transcript/container.js";
import { evaluateOnTarget, locateTarget } from "./target.js";

/** @import { MeasureAssertion, Rect, Target } from "../protocol.js" */
/** @import { AssertionResult } from "../types.js" */

/** @param {number} pixels */
function formatPixels(pixels) {
  return `${Math.round(pixels * 10) / 10} px`;
}

/**
 * Yields a result for each property of the element itself that `assertion` specifies.
 * @param {HTMLElement} element
 * @param {string} description
 * @param {MeasureAssertion} assertion
 * @returns {Generator<AssertionResult>}
 */
function* measureProperties(element, description, assertion) {
  const { tolerance = DEFAULT_MEASURE_TOLERANCE_PX, fontFamily } = assertion;
  const rect = getRect(element);
  const style = getStyle(element);
  /** @type {{ name: string, expected?: number, actual: number, format?: (value: number) => string }[]} */
  const quantities = [
    { name: "width", expected: assertion.width, actual: getWidth(rect) },
    { name: "height", expected: assertion.height, actual: getHeight(rect) },
    ...BOX_SIDES.map((side) => ({
      name: `${side} padding`,
      expected: assertion.padding,
      actual: parseFloat(style.getPropertyValue(`padding-${side}`)),
    })),
    { name: "font size", expected: assertion.fontSize, actual: parseFloat(style.fontSize) },
    { name: "font weight", expected: assertion.fontWeight, actual: Number(style.fontWeight), format: String },
  ];
  for (const { name, expected, actual, format = formatPixels } of quantities) {
    if (expected === undefined) continue;
    yield {
      passed: Math.abs(actual - expected) <= tolerance,
      expected: `${description} to have a ${name} of ${format(expected)}`,
      actual: `it is ${format(actual)}`,
    };
  }
  if (fontFamily) {
    const families = style.fontFamily.split(",").map((family) => family.replaceAll('"', "").trim().toLowerCase());
    yield {
      passed: families.includes(fontFamily.toLowerCase()),
      expected: `${description} to be set in ${fontFamily}`,
      actual: `its font family is ${style.fontFamily}`,
    };
  }
  if (assertion.inView) {
    const onScreen = getOnScreenRect(element);
    yield {
      passed:
        getWidth(onScreen) >= getWidth(rect) * MIN_IN_VIEW_WIDTH_RATIO &&
        getHeight(onScreen) >= Math.min(MIN_IN_VIEW_HEIGHT_PX, getHeight(rect)),
      expected: `${description} to be in view`,
      actual: `${formatPixels(getWidth(onScreen))} by ${formatPixels(getHeight(onScreen))} of it are on screen`,
    };
  }
}

/**
 * Yields a result for each relation to another element that `assertion` specifies.
 * @param {Rect} rect
 * @param {string} description
 * @param {MeasureAssertion} assertion
 * @returns {Generator<AssertionResult>}
 */
function* measureRelations(rect, description, assertion) {
  const { tolerance = DEFAULT_MEASURE_TOLERANCE_PX, sameWidth: sameWidth, inside, aligned, within } = assertion;
  /**
   * @param {Target} target
   * @param {string} relation
   * @param {(other: Rect) => { passed: boolean, actual: string }} compare
   * @returns {AssertionResult}
   */
  const compareWith = (target, relation, compare) => {
    const located = locateTarget(target);
    if ("failure" in located) return located.failure;
    const other = getRect(getVisibleEditorElement(located.element));
    return {
      ...compare(other),
      expected: `${description} ${relation} ${describeTarget(target)}`,
      rects: [rect, other],
    };
  };
  if (sameWidth) {
    yield compareWith(sameWidth, "to be as wide as", (other) => ({
      passed: Math.abs(getWidth(rect) - getWidth(other)) <= tolerance,
      actual: `they are ${formatPixels(getWidth(rect))} and ${formatPixels(getWidth(other))} wide`,
    }));
  }
  if (inside) {
    yield compareWith(inside, "to lie inside", ({ left, top, right, bottom }) => {
      const overflow = Math.max(left - rect.left, top - rect.top, rect.right - right, rect.bottom - bottom);
      return { passed: overflow <= tolerance, actual: `it overflows by ${formatPixels(overflow)}` };
    });
  }
  if (aligned) {
    for (const edge of aligned.edges) {
      yield compareWith(aligned.with, `to have its ${edge} edge in line with`, (other) => {
        const offset = Math.abs(rect[edge] - other[edge]);
        return { passed: offset <= tolerance, actual: `they are ${formatPixels(offset)} apart` };
      });
    }
  }
  if (within) {
    yield compareWith(within.of, `to lie within ${formatPixels(within.px)} of`, (other) => {
      const distance = getDistance(rect, other);
      return { passed: distance <= within.px, actual: `they are ${formatPixels(distance)} apart` };
    });
  }
}

/** @param {MeasureAssertion} assertion */
export function evaluateMeasure(assertion) {
  return evaluateOnTarget(assertion.of, (located, description) => {
    const element = getVisibleEditorElement(located);
    const results = [
      ...measureProperties(element, description, assertion),
      ...measureRelations(getRect(element), description, assertion),
    ];
    const failure = results.find(({ passed }) => !passed);
    return failure ?? { passed: true, expected: results.map(({ expected }) => expected).join(", and ") };
  });
}

/**
 * Passes if neither the page nor the whole transcript scrolls horizontally. A table or a code block may.
 * @returns {AssertionResult}
 */
export function evaluateFits() {
  const expected = "no horizontal overflow";
  const containers = [...getClipContainers(document.documentElement), resolveTranscriptContainer()];
  const overflowing = containers.find((container) => container?.scrolls.x);
  if (!overflowing) return { passed: true, expected };
  const { element: scroller, rect } = overflowing;
  const cause = getPageIndex().elements.findLast(
    (element) =>
      getRect(element).right > rect.right + ROUNDING_TOLERANCE_PX &&
      getClipContainers(element).find(({ clips }) => clips.x)?.element === scroller,
  );
  const subject = scroller === document.scrollingElement ? "the page" : "the conversation";
  const widths = `${formatPixels(scroller.scrollWidth)} wide in a view of ${formatPixels(scroller.clientWidth)}`;
  return {
    passed: false,
    expected,
    actual: `${subject} is ${widths}${cause ? `, because of ${describeElement(cause)}` : ""}`,
    rects: cause ? [getRect(cause)] : [],
  };
}

/**
 * Passes once the top-level viewport is `expectedWidth` pixels wide.
 * @param {number} expectedWidth
 * @returns {AssertionResult}
 */
export function evaluateViewportWidth(expectedWidth) {
  return {
    passed: window !== top || innerWidth === expectedWidth,
    expected: `a viewport of ${expectedWidth} px`,
    actual: `it is ${innerWidth} px wide`,
  };
}
