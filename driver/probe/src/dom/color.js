// Pure color arithmetic.

/** @typedef {[red: number, green: number, blue: number, alpha: number]} Rgba channels 0 to 255, alpha 0 to 1 */

/** @type {Rgba} */
export const LIGHT_CANVAS_COLOR = [255, 255, 255, 1];
/** @type {Rgba} Chrome's canvas color under `color-scheme: dark`. */
export const DARK_CANVAS_COLOR = [18, 18, 18, 1];

/**
 * Composites `source` over `backdrop`.
 * @param {Rgba} source
 * @param {Rgba} backdrop an opaque color
 * @param {number} [opacity] multiplies the alpha of `source`
 * @returns {Rgba}
 */
export function blendColors(source, backdrop, opacity = 1) {
  const alpha = source[3] * opacity;
  const blendChannel = (/** @type {number} */ index) => source[index] * alpha + backdrop[index] * (1 - alpha);
  return [blendChannel(0), blendChannel(1), blendChannel(2), 1];
}

/**
 * Returns the CSS colors of a gradient's stops, or none if `backgroundImage` is not a gradient.
 * @param {string} backgroundImage a computed value
 * @returns {string[]}
 */
export function getGradientStops(backgroundImage) {
  if (!backgroundImage.includes("gradient(")) return [];
  return backgroundImage.match(/\b(rgba?|(ok)?lab|(ok)?lch|color)\([^()]*\)/g) ?? [];
}

/**
 * https://www.w3.org/TR/WCAG22/#dfn-relative-luminance
 * @param {Rgba} color
 */
function getRelativeLuminance(color) {
  const [red, green, blue] = color.map((channel) => {
    const value = channel / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * Returns the WCAG contrast ratio, from 1 to 21.
 * @param {Rgba} first
 * @param {Rgba} second
 */
export function getContrastRatio(first, second) {
  const luminances = [first, second].map(getRelativeLuminance);
  return (Math.max(...luminances) + 0.05) / (Math.min(...luminances) + 0.05);
}

/**
 * Returns the largest difference in the red, green or blue channel.
 * @param {Rgba} first
 * @param {Rgba} second
 */
export function getChannelDifference(first, second) {
  return Math.max(Math.abs(first[0] - second[0]), Math.abs(first[1] - second[1]), Math.abs(first[2] - second[2]));
}

/** @param {Rgba} color */
export function formatRgb(color) {
  return `rgb(${color.slice(0, 3).map(Math.round).join(" ")})`;
}
