// Pure string functions.

import { DEFAULT_QUOTE_CHARS, QUOTE_SCAN_FACTOR } from "./thresholds.js";

/** Zero-width space, soft hyphen and word joiner, which UIs insert to control line breaks. */
const INVISIBLE_CHARACTERS = "\\u200b\\u00ad\\u2060";

/** @param {string} text */
export function normalizeWhitespace(text) {
  return text.replace(/\s+/g, " ").trim();
}

/**
 * Formats `text` for a failure message: quoted, on one line, and truncated at a word boundary.
 * @param {string} text
 * @param {number} [maxLength]
 */
export function quoteTruncated(text, maxLength = DEFAULT_QUOTE_CHARS) {
  const line = normalizeWhitespace(text.slice(0, maxLength * QUOTE_SCAN_FACTOR));
  const truncated = line.length > maxLength ? `${line.slice(0, maxLength).replace(/ \S*$/, " ")}…` : line;
  return `"${truncated}"`.toWellFormed();
}

/**
 * Returns a global pattern for `text`. Unless `exact` is set, it ignores case and whitespace, which CSS may change.
 * @param {string} text
 * @param {boolean} [exact]
 */
export function createTextPattern(text, exact = false) {
  const words = text
    .trim()
    .split(/\s+/)
    .map((word) => [...word].map((character) => character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&")));
  if (exact) return new RegExp(words.map((word) => word.join(`[${INVISIBLE_CHARACTERS}]*`)).join("\\s+"), "gu");
  return new RegExp(words.flat().join(`[\\s${INVISIBLE_CHARACTERS}]*`), "giu");
}

/** @param {string} text */
export function hasLetterOrDigit(text) {
  return /[\p{L}\p{N}]/u.test(text);
}
