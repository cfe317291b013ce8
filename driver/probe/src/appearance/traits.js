// The ways in which a text is styled differently from plain text. Computed styles decide, never tag names.

import { getChannelDifference } from "../dom/color.js";
import { getTextColors } from "../dom/computed-color.js";
import { getHeight, getWidth, intersectRects } from "../dom/geometry.js";
import { getRect } from "../dom/layout.js";
import { PSEUDO_ELEMENTS, getBlockAncestor, getStyle } from "../dom/style.js";
import { getRenderedText } from "../dom/text-index.js";
import { getLineContext } from "../dom/text-match.js";
import { containsNode, getAncestors, getChildElements } from "../dom/tree.js";
import {
  MIN_BACKGROUND_CHANNEL_DIFFERENCE,
  MIN_FONT_SIZE_CHANGE_RATIO,
  MIN_FONT_WEIGHT_STEP,
  MIN_FOREGROUND_CHANNEL_DIFFERENCE,
  MIN_INDENT_PX,
  ROUNDING_TOLERANCE_PX,
} from "../thresholds.js";
import { findRowElements } from "./rows.js";
import { getBoxSignature } from "./signature.js";

/** @import { TextMatch } from "../dom/text-match.js" */

const BULLET_GLYPH = /[•◦▪‣·●○■□–—▸›]/;
const ONLY_BULLET_GLYPH = new RegExp(`^${BULLET_GLYPH.source}$`);
const THOUGHT_LABEL = /\b(think|thought|reason|sub-?agent)/i;

/** @typedef {keyof ReturnType<typeof getStyleTraits>} StyleTrait */

/**
 * Returns the ancestors of `match` that do not contain `other`.
 * @param {TextMatch} match
 * @param {TextMatch} other
 */
function getExclusiveAncestors(match, other) {
  return getAncestors(match.element).filter((ancestor) => !containsNode(ancestor, other.element));
}

/** @param {TextMatch} match */
function getContentLeft({ element }) {
  const block = getBlockAncestor(element);
  return getRect(block).left + block.clientLeft + parseFloat(getStyle(block).paddingLeft);
}

/**
 * Whether `element` is a bullet or a bar to the left of `match`.
 * @param {HTMLElement} element
 * @param {TextMatch} match
 */
function isBulletElement(element, match) {
  const rect = getRect(element);
  const isToTheLeft =
    rect.right <= match.rect.left + ROUNDING_TOLERANCE_PX &&
    getWidth(rect) > 0 &&
    getHeight(intersectRects(rect, match.rect)) > 0;
  return (
    isToTheLeft &&
    (getBoxSignature(getStyle(element)) !== "" ||
      element.matches("svg, img") ||
      ONLY_BULLET_GLYPH.test(getRenderedText(element)))
  );
}

/**
 * @param {TextMatch} match
 * @param {HTMLElement[]} ancestors its exclusive ancestors
 */
function hasBullet(match, ancestors) {
  const rendersBullet = (/** @type {HTMLElement} */ ancestor) =>
    (getStyle(ancestor).display === "list-item" && getStyle(ancestor).listStyleType !== "none") ||
    PSEUDO_ELEMENTS.some((pseudoElement) => getStyle(ancestor, pseudoElement).content !== "none") ||
    getChildElements(ancestor).some((child) => isBulletElement(child, match));
  return ancestors.some(rendersBullet) || BULLET_GLYPH.test(getLineContext(match).before);
}

/**
 * Whether the row of `match`, outside its own line, labels it as a thought or a subagent's text.
 * @param {TextMatch} match
 */
function hasThoughtLabel(match) {
  const rowText = findRowElements(match).map(getRenderedText).join(" ");
  return THOUGHT_LABEL.test(rowText.replace(getLineContext(match).line, ""));
}

/**
 * @param {TextMatch} match
 * @param {TextMatch} baseline plain text to compare with
 */
function getStyleTraits(match, baseline) {
  const style = getStyle(match.element);
  const baselineStyle = getStyle(baseline.element);
  const colors = getTextColors(match.element);
  const baselineColors = getTextColors(baseline.element);
  const ancestors = getExclusiveAncestors(match, baseline);
  const baselineBoxes = new Set([
    "",
    ...getExclusiveAncestors(baseline, match).map((ancestor) => getBoxSignature(getStyle(ancestor))),
  ]);
  const hasDecoration = (/** @type {string} */ line) =>
    ancestors.some((ancestor) => getStyle(ancestor).textDecorationLine.includes(line));
  const sizeRatio = parseFloat(style.fontSize) / parseFloat(baselineStyle.fontSize);
  return {
    larger: sizeRatio > 1 + MIN_FONT_SIZE_CHANGE_RATIO,
    smaller: sizeRatio < 1 - MIN_FONT_SIZE_CHANGE_RATIO,
    bolder:
      Number(style.fontWeight) >= Number(baselineStyle.fontWeight) + MIN_FONT_WEIGHT_STEP ||
      style.webkitTextStrokeWidth !== baselineStyle.webkitTextStrokeWidth,
    fontStyle: style.fontStyle !== baselineStyle.fontStyle,
    letterCase:
      style.textTransform !== baselineStyle.textTransform || style.fontVariantCaps !== baselineStyle.fontVariantCaps,
    fontFamily: style.fontFamily !== baselineStyle.fontFamily,
    foreground: getChannelDifference(colors.foreground, baselineColors.foreground) >= MIN_FOREGROUND_CHANNEL_DIFFERENCE,
    background: getChannelDifference(colors.background, baselineColors.background) >= MIN_BACKGROUND_CHANNEL_DIFFERENCE,
    box: ancestors.some((ancestor) => !baselineBoxes.has(getBoxSignature(getStyle(ancestor)))),
    underline: hasDecoration("underline"),
    lineThrough: hasDecoration("line-through"),
    indent: getContentLeft(match) > getContentLeft(baseline) + MIN_INDENT_PX,
    bullet: hasBullet(match, ancestors),
    thoughtLabel: hasThoughtLabel(match),
  };
}

/**
 * These traits are not comparisons, so they distinguish nothing if the baseline has them too.
 * @type {Set<StyleTrait>}
 */
const ABSOLUTE_TRAITS = new Set(["underline", "lineThrough", "bullet", "thoughtLabel"]);

/**
 * Whether any of `traits` distinguishes `match` from `baseline`.
 * @param {TextMatch} match
 * @param {TextMatch} baseline
 * @param {StyleTrait[]} traits
 */
export function hasDistinguishingTrait(match, baseline, traits) {
  const ownTraits = getStyleTraits(match, baseline);
  const baselineTraits = getStyleTraits(baseline, match);
  return traits.some((trait) => ownTraits[trait] && !(ABSOLUTE_TRAITS.has(trait) && baselineTraits[trait]));
}
