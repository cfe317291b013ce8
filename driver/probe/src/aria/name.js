// Accessible names, and the other text that identifies a control.

import { computeAccessibleName } from "dom-accessibility-api";

import { memoizeByElement } from "../dom/cache.js";
import { getStyle } from "../dom/style.js";
import { getRenderedText } from "../dom/text-index.js";
import { normalizeWhitespace, quoteTruncated } from "../strings.js";
import { ELEMENT_NAME_QUOTE_CHARS } from "../thresholds.js";

/** Generated content is excluded: it is mostly icon glyphs and spinners, and costs two style reads for each element. */
const NAME_OPTIONS = { getComputedStyle: getStyle, computedStyleSupportsPseudoElements: false };

/**
 * @param {Element | null | undefined} element
 * @param {string} name
 */
function getNormalizedAttribute(element, name) {
  return normalizeWhitespace(element?.getAttribute(name) ?? "");
}

/**
 * Returns the name that the content of `element` gives it where the standard computation reads no content: for a
 * `<label>`, a clickable element without a role, a shadow host, and content under `aria-hidden`.
 * @param {HTMLElement} element
 */
function getNameFromContent(element) {
  return (
    getRenderedText(element) ||
    getNormalizedAttribute(element.querySelector("img[alt]"), "alt") ||
    normalizeWhitespace(element.querySelector("svg title")?.textContent ?? "") ||
    getNormalizedAttribute(element.querySelector("[aria-label]"), "aria-label")
  );
}

/**
 * Returns the accessible name (https://www.w3.org/TR/accname-1.2/). If that is empty or only the tooltip, the content
 * comes first, except in a field, whose last fallback is its placeholder.
 * @type {(element: HTMLElement) => string}
 */
export const getAccessibleName = memoizeByElement((element) => {
  const name = normalizeWhitespace(computeAccessibleName(element, NAME_OPTIONS));
  const tooltip = getNormalizedAttribute(element, "title");
  if (name && name !== tooltip) return name;
  const isField = element.matches("input, textarea, select, [role=textbox]") || element.isContentEditable;
  return (
    getNormalizedAttribute(element, "aria-label") ||
    (isField ? "" : getNameFromContent(element)) ||
    tooltip ||
    getNormalizedAttribute(element, "placeholder") ||
    getNormalizedAttribute(element, "aria-placeholder")
  );
});

/**
 * Whether the accessible name has no letter, as for an icon button without a label.
 * @param {HTMLElement} element
 */
export function isUnnamed(element) {
  return !/\p{L}/u.test(getAccessibleName(element));
}

/**
 * Returns every text that labels an element: its name, its rendered text, and its own and its shadow host's tooltip.
 * @type {(element: HTMLElement) => string[]}
 */
export const getCaptions = memoizeByElement((element) => {
  const host = /** @type {Partial<ShadowRoot>} */ (element.getRootNode()).host;
  const attributes = [element, host].flatMap((owner) => [
    owner?.getAttribute("title"),
    owner?.getAttribute("aria-label"),
  ]);
  return [getAccessibleName(element), getRenderedText(element), ...attributes].flatMap((caption) => caption || []);
});

/**
 * Returns the words in the ids, classes and similar attributes of `element` and its icon, which often name the icon.
 * @param {HTMLElement} element
 */
export function getIconKeywords(element) {
  const parts = [element, ...element.querySelectorAll("svg, use, i, img, span")];
  const values = parts.flatMap((part) =>
    ["id", "class", "name", "href", "data-icon", "data-testid"].map((name) => part.getAttribute(name)),
  );
  return values
    .join(" ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^a-z]+/gi, " ");
}

/**
 * Formats `element` for a failure message.
 * @param {HTMLElement} element
 */
export function describeElement(element) {
  const name = getAccessibleName(element);
  return `<${element.localName}>${name ? ` ${quoteTruncated(name, ELEMENT_NAME_QUOTE_CHARS)}` : ""}`;
}
