// The steps about fonts and colors: `styled`, `contrast` and `link`.

import { hasDistinguishingTrait } from "../appearance/traits.js";
import { findEnclosingControl } from "../aria/controls.js";
import { formatRgb, getContrastRatio } from "../dom/color.js";
import { getTextColors } from "../dom/computed-color.js";
import { getStyle } from "../dom/style.js";
import { getLineContext } from "../dom/text-match.js";
import { quoteTruncated } from "../strings.js";
import {
  BOLD_FONT_WEIGHT,
  LARGE_BOLD_TEXT_PX,
  LARGE_TEXT_PX,
  MIN_CONTRAST_RATIO,
  MIN_LARGE_TEXT_CONTRAST_RATIO,
  STYLED_CONTEXT_CHARS,
} from "../thresholds.js";
import { findShownText } from "../transcript/search.js";
import { evaluateSee } from "./text.js";

/** @import { StyleTrait } from "../appearance/traits.js" */
/** @import { AssertionResult } from "../types.js" */

/**
 * For each value of `as`, the traits of which a text needs at least one.
 * @type {Record<string, { description: string, traits: StyleTrait[] }>}
 */
const TEXT_STYLES = {
  heading: { description: "a heading", traits: ["larger", "bolder", "letterCase"] },
  bold: { description: "bold text", traits: ["bolder"] },
  italic: { description: "italic text", traits: ["fontStyle"] },
  struck: { description: "struck-out text", traits: ["lineThrough"] },
  list: { description: "a list item", traits: ["bullet", "indent"] },
  quote: { description: "a quotation", traits: ["box", "indent", "fontStyle", "foreground", "background", "bullet"] },
  code: { description: "code", traits: ["fontFamily", "background", "box", "foreground"] },
  link: { description: "a link", traits: ["underline", "foreground", "box"] },
  nested: { description: "something nested", traits: ["indent"] },
  apart: {
    description: "something set apart",
    traits: [
      "smaller",
      "fontStyle",
      "fontFamily",
      "foreground",
      "background",
      "box",
      "lineThrough",
      "indent",
      "bullet",
      "thoughtLabel",
    ],
  },
};

/**
 * @param {{ text: string, style: import("../protocol.js").Style, beside: string }} assertion
 * @returns {AssertionResult}
 */
export function evaluateStyled({ text, style: styleName, beside: baselineText }) {
  const presence = evaluateSee({ text: [text, baselineText] });
  if (!presence.passed) return presence;
  const { description, traits } = TEXT_STYLES[styleName];
  const matches = findShownText(text);
  const [baseline] = findShownText(baselineText);
  const { line } = getLineContext(matches[0], STYLED_CONTEXT_CHARS);
  const { fontWeight, fontSize } = getStyle(matches[0].element);
  return {
    passed: matches.some((match) => hasDistinguishingTrait(match, baseline, traits)),
    expected: `${quoteTruncated(text)} to look like ${description}`,
    actual: `${quoteTruncated(line)} is styled like ${quoteTruncated(baselineText)} (${fontSize}, weight ${fontWeight})`,
    rects: [matches[0].rect],
  };
}

/** @param {CSSStyleDeclaration} style */
function getMinContrastRatio({ fontSize, fontWeight }) {
  const largeSizePx = Number(fontWeight) >= BOLD_FONT_WEIGHT ? LARGE_BOLD_TEXT_PX : LARGE_TEXT_PX;
  return parseFloat(fontSize) >= largeSizePx ? MIN_LARGE_TEXT_CONTRAST_RATIO : MIN_CONTRAST_RATIO;
}

/**
 * @param {string[]} texts
 * @returns {AssertionResult}
 */
export function evaluateContrast(texts) {
  const presence = evaluateSee({ text: texts });
  if (!presence.passed) return presence;
  for (const { element, rect, text } of texts.flatMap((text) => findShownText(text))) {
    const { foreground, background, hasBackgroundImage } = getTextColors(element);
    const minRatio = getMinContrastRatio(getStyle(element));
    const ratio = getContrastRatio(foreground, background);
    if (ratio >= minRatio) continue;
    // Rounded down, so that a failing ratio is never displayed as the minimum.
    const displayedRatio = (Math.floor(ratio * 100) / 100).toFixed(2);
    return {
      passed: false,
      isInconclusive: hasBackgroundImage,
      expected: `${quoteTruncated(text)} to have a contrast of ${minRatio} to 1`,
      actual: hasBackgroundImage
        ? "it is on an image, whose colours are unknown"
        : `it has ${displayedRatio} to 1: ${formatRgb(foreground)} on ${formatRgb(background)}`,
      rects: [rect],
    };
  }
  return { passed: true, expected: "enough contrast" };
}

/**
 * @param {{ text: string, to: string }} step
 * @returns {AssertionResult}
 */
export function evaluateLink({ text, to: urlPrefix }) {
  const matches = findShownText(text);
  const urls = matches
    .map(({ element }) => /** @type {HTMLAnchorElement | null} */ (findEnclosingControl(element))?.href)
    .filter(Boolean)
    .map(String);
  const absence = matches.length > 0 ? "it is not a link" : "it is not shown";
  return {
    passed: urls.some((url) => url.toLowerCase().startsWith(urlPrefix.toLowerCase())),
    expected: `${quoteTruncated(text)} to be a link to ${quoteTruncated(urlPrefix)}`,
    actual: urls.length > 0 ? `it leads to ${quoteTruncated(urls[0])}` : absence,
    rects: matches.map(({ rect }) => rect),
  };
}
