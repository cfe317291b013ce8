// Explains why a text is not shown.

import { findMarkers } from "../context.js";
import { getLineContext } from "../dom/text-match.js";
import { quoteTruncated } from "../strings.js";
import { MAX_QUOTE_CHARS, SHORT_CONTEXT_CHARS, TRANSCRIPT_END_CONTEXT_CHARS } from "../thresholds.js";
import { findShownMarkers, findShownText, findTextInDom, searchText } from "../transcript/search.js";

/** @import { Rect } from "../protocol.js" */

/**
 * Returns what the page has instead of `text`, and the rectangles to outline.
 * @param {string} text
 * @param {boolean} [exact]
 * @returns {{ actual: string, rects: Rect[] }}
 */
export function explainMissingText(text, exact = false) {
  const exclusionReason = searchText(text, exact).exclusionReasons.at(-1);
  if (exclusionReason) return { actual: `it is in the page, but ${exclusionReason}`, rects: [] };

  const markers = findMarkers(text);
  const partialMatch = markers.flatMap((marker) => findShownText(marker)).at(0);
  if (partialMatch) {
    const { index, start, rect } = partialMatch;
    const length = text.length + SHORT_CONTEXT_CHARS;
    const excerpt = index.text.slice(start - getLineContext(partialMatch).before.length, start + length);
    return { actual: `the page has ${quoteTruncated(excerpt, Math.min(MAX_QUOTE_CHARS, length))}`, rects: [rect] };
  }

  const location = findTextInDom(markers[0] ?? text);
  if (location?.attributeName) {
    const { attributeName, element } = location;
    return { actual: `it is only in the \`${attributeName}\` attribute of a <${element.localName}>`, rects: [] };
  }
  if (location) return { actual: "it is in the DOM, but hidden or collapsed", rects: [] };

  const [lastMarker] = findShownMarkers(1);
  if (!lastMarker) return { actual: "it is nowhere in the page", rects: [] };
  const { line } = getLineContext(lastMarker, TRANSCRIPT_END_CONTEXT_CHARS);
  return {
    actual: `it is nowhere in the page; the conversation ends with ${quoteTruncated(line)}`,
    rects: [lastMarker.rect],
  };
}
