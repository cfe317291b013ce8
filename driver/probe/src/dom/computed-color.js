// The colors of text and its background, after opacity and the ancestors' backgrounds are composited.

import { MIN_OPAQUE_ALPHA, MIN_VISIBLE_OPACITY } from "../thresholds.js";
import { memoizeByElement } from "./cache.js";
import { DARK_CANVAS_COLOR, LIGHT_CANVAS_COLOR, blendColors, getGradientStops } from "./color.js";
import { getStyle } from "./style.js";
import { getParent } from "./tree.js";

/** @import { Rgba } from "./color.js" */

/** Resolves colors through browser objects that are created on first use, so that they do not delay page load. */
class ColorResolver {
  /** @type {Map<string, Rgba>} */
  #parsedColors = new Map();
  /** @type {OffscreenCanvasRenderingContext2D | null} */
  #context = null;
  /** @type {MediaQueryList | undefined} */
  #darkSchemeQuery;

  /**
   * A computed color can be in any CSS color space, so a canvas converts it.
   * @param {string} cssColor
   * @returns {Rgba}
   */
  parse(cssColor) {
    const cached = this.#parsedColors.get(cssColor);
    if (cached) return cached;
    const context = (this.#context ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));
    if (!context) throw new Error("the page has no 2D canvas");
    context.clearRect(0, 0, 1, 1);
    context.fillStyle = cssColor;
    context.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
    /** @type {Rgba} */
    const color = [red, green, blue, alpha / 255];
    this.#parsedColors.set(cssColor, color);
    return color;
  }

  getCanvasColor() {
    const scheme = getStyle(document.documentElement).colorScheme;
    this.#darkSchemeQuery ??= matchMedia("(prefers-color-scheme: dark)");
    const isDark = scheme.includes("dark") && (!scheme.includes("light") || this.#darkSchemeQuery.matches);
    return isDark ? DARK_CANVAS_COLOR : LIGHT_CANVAS_COLOR;
  }
}

const colorResolver = new ColorResolver();

/** @param {string} cssColor */
export function getAlpha(cssColor) {
  return colorResolver.parse(cssColor)[3];
}

/**
 * Returns the product of the opacities of an element and its ancestors.
 * @type {(element: HTMLElement) => number}
 */
export const getEffectiveOpacity = memoizeByElement((element) => {
  const parent = getParent(element);
  return Number(getStyle(element).opacity) * (parent ? getEffectiveOpacity(parent) : 1);
});

/**
 * Returns what an element and its ancestors paint behind its text. `textClipColor` is the color of a background with
 * `background-clip: text`.
 * @type {(element: HTMLElement) => { color: Rgba, hasImage: boolean, textClipColor?: string }}
 */
const getBackground = memoizeByElement((element) => {
  const parent = getParent(element);
  const inherited = parent ? getBackground(parent) : { color: colorResolver.getCanvasColor(), hasImage: false };
  const { backgroundImage, backgroundColor, backgroundClip } = getStyle(element);
  const stops = getGradientStops(backgroundImage);
  if (backgroundClip.includes("text")) {
    const textClipColor =
      inherited.textClipColor ?? [...stops, backgroundColor].find((stop) => getAlpha(stop) > MIN_OPAQUE_ALPHA);
    return { ...inherited, textClipColor };
  }
  const ownColor = colorResolver.parse(backgroundColor);
  const opacity = getEffectiveOpacity(element);
  let color = blendColors(ownColor, inherited.color, opacity);
  if (stops.length > 0) color = blendColors(colorResolver.parse(stops[stops.length >> 1]), color, opacity);
  return { ...inherited, color, hasImage: backgroundImage.includes("url(") || (inherited.hasImage && ownColor[3] < 1) };
});

/**
 * Returns the colors of an element's text and background. A gradient counts as its middle stop.
 * @type {(element: HTMLElement) => {
 *   foreground: Rgba, background: Rgba, hasBackgroundImage: boolean, hasTransparentFill: boolean }}
 */
export const getTextColors = memoizeByElement((element) => {
  const { color: background, hasImage, textClipColor } = getBackground(element);
  const fill = colorResolver.parse(getStyle(element).webkitTextFillColor);
  const hasTransparentFill = fill[3] < MIN_VISIBLE_OPACITY;
  const textColor = textClipColor && hasTransparentFill ? colorResolver.parse(textClipColor) : fill;
  const foreground = blendColors(textColor, background, getEffectiveOpacity(element));
  return { foreground, background, hasBackgroundImage: hasImage, hasTransparentFill };
});
