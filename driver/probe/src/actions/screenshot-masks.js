// The parts of a screenshot to mask: secrets, and text that differs between equivalent runs.

import { NUMBER_OR_TIME } from "../appearance/volatile-text.js";
import { getFieldValue, getVisibleEditorElement } from "../aria/fields.js";
import { getOnScreenRect } from "../dom/clipping.js";
import { hasArea } from "../dom/geometry.js";
import { getRect } from "../dom/layout.js";
import { getPageIndex } from "../dom/text-index.js";
import { createTextMatch } from "../dom/text-match.js";
import { findCandidates } from "../locators/locate.js";
import { ANY_MARKER } from "../markers.js";
import { MAX_FULL_SECRET_SCAN_CHARS, MAX_MASKED_MATCHES, SECRET_CONTEXT_CHARS } from "../thresholds.js";

/** @import { Target } from "../protocol.js" */

/** Returns the page's text. For a long page, returns only the parts in and around the viewport. */
function getPageTexts() {
  const { text, segments } = getPageIndex();
  if (text.length <= MAX_FULL_SECRET_SCAN_CHARS) return [text];
  /** @type {{ start: number, end: number }[]} */
  const ranges = [];
  for (const { node, element, start } of segments) {
    const rect = getRect(element);
    if (rect.bottom <= 0 || rect.top >= innerHeight) continue;
    const end = start + node.length + SECRET_CONTEXT_CHARS;
    const previous = ranges.at(-1);
    if (previous && start - SECRET_CONTEXT_CHARS <= previous.end) previous.end = end;
    else ranges.push({ start: Math.max(0, start - SECRET_CONTEXT_CHARS), end });
  }
  return ranges.map(({ start, end }) => text.slice(start, end));
}

/** Returns the elements that render text without text nodes: field values, placeholders and option labels. */
function getFieldTexts() {
  return getPageIndex().elements.flatMap((element) => {
    const texts = ["placeholder", "data-placeholder"].map((name) => element.getAttribute(name));
    if (element.matches("input, textarea")) texts.push(getFieldValue(element));
    if (element.localName === "select")
      texts.push(...[...element.querySelectorAll("option")].map(({ label }) => label));
    const text = texts.filter(Boolean).join("\n").toWellFormed();
    return text ? [{ element, text }] : [];
  });
}

/**
 * Returns the on-screen line rectangles of regular expression results in the page's text.
 * @param {RegExpExecArray[]} results
 */
function getOnScreenLineRects(results) {
  return results.flatMap(({ index: start, 0: text }) => {
    const match = createTextMatch(getPageIndex(), start, start + text.length);
    return match ? match.lineRects.map((rect) => getOnScreenRect(match.element, rect)).filter(hasArea) : [];
  });
}

/** Returns the texts in which the driver searches for secrets. */
export function getTextsToScan() {
  return [...getPageTexts(), ...getFieldTexts().map(({ text }) => text)].map((text) => text.toWellFormed());
}

/** @param {string[]} secrets substrings of an earlier result of `getTextsToScan` */
export function findSecretRects(secrets) {
  if (secrets.length === 0) return [];
  const pageText = getPageIndex().text.toWellFormed();
  const results = secrets.flatMap((secret) => [...pageText.matchAll(new RegExp(secret.replace(/\W/g, "\\$&"), "g"))]);
  const fields = getFieldTexts().filter(({ text }) => secrets.some((secret) => text.includes(secret)));
  return [
    ...getOnScreenLineRects(results),
    ...fields.map(({ element }) => getOnScreenRect(getVisibleEditorElement(element))),
  ];
}

/** @param {HTMLElement} element */
function isUnreadable(element) {
  if (element.localName === "iframe") return !(/** @type {HTMLIFrameElement} */ (element).contentDocument);
  // A custom element without any content has a closed shadow root, if it shows anything.
  const mayBeClosedHost = element.localName.includes("-") && !element.shadowRoot && !element.hasChildNodes();
  return element.localName === "canvas" || mayBeClosedHost;
}

/** Returns the on-screen rectangles of the elements whose text cannot be searched for secrets. */
export function findUnreadableRects() {
  const elements = getPageIndex().elements.filter(isUnreadable);
  return elements.map((element) => getOnScreenRect(element)).filter(hasArea);
}

/**
 * Returns the rectangles of markers, numbers, times, and `maskedTargets`.
 * @param {Target[]} maskedTargets
 */
export function findVolatileRects(maskedTargets) {
  const { text } = getPageIndex();
  const results = [ANY_MARKER, NUMBER_OR_TIME].flatMap((pattern) =>
    [...text.matchAll(pattern)].slice(-MAX_MASKED_MATCHES),
  );
  const maskedElements = maskedTargets.flatMap(findCandidates).map(getVisibleEditorElement);
  return [...getOnScreenLineRects(results), ...maskedElements.map(getRect)];
}
