import assert from "node:assert/strict";
import { test } from "node:test";

import {
  blendColors,
  formatRgb,
  getChannelDifference,
  getContrastRatio,
  getGradientStops,
} from "../../src/dom/color.js";

const BLACK = [0, 0, 0, 1];
const WHITE = [255, 255, 255, 1];

test("black on white has a contrast ratio of 21, in either order", () => {
  assert.deepEqual([getContrastRatio(BLACK, WHITE), getContrastRatio(WHITE, BLACK)], [21, 21]);
});

test("#767676 is the lightest gray with a ratio of 4.5 on white", () => {
  const ratios = [0x76, 0x77].map((gray) => getContrastRatio([gray, gray, gray, 1], WHITE).toFixed(2));
  assert.deepEqual(ratios, ["4.54", "4.48"]);
});

test("the channels have the WCAG luminance weights", () => {
  const primaries = [
    [255, 0, 0, 1],
    [0, 255, 0, 1],
    [0, 0, 255, 1],
  ];
  assert.deepEqual(
    primaries.map((color) => getContrastRatio(color, WHITE).toFixed(2)),
    ["4.00", "1.37", "8.59"],
  );
});

test("blendColors multiplies alpha and opacity", () => {
  assert.deepEqual(blendColors([0, 100, 200, 0.5], [200, 200, 200, 1], 0.5), [150, 175, 200, 1]);
});

test("getChannelDifference returns the largest difference, and ignores alpha", () => {
  assert.equal(getChannelDifference([10, 50, 30, 0], [15, 20, 31, 1]), 30);
});

test("getGradientStops reads several color spaces", () => {
  const gradient = "linear-gradient(90deg, rgba(1, 2, 3, 0.5) 0%, oklch(0.5 0.1 20), color(srgb 1 0 0))";
  assert.deepEqual(getGradientStops(gradient), ["rgba(1, 2, 3, 0.5)", "oklch(0.5 0.1 20)", "color(srgb 1 0 0)"]);
});

test("getGradientStops ignores a color in an image's URL", () => {
  assert.deepEqual(getGradientStops('url("rgb(1, 2, 3).png")'), []);
});

test("formatRgb rounds, and omits alpha", () => {
  assert.equal(formatRgb([1.4, 2.5, 255, 1]), "rgb(1 3 255)");
});
