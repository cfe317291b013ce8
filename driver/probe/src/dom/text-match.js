// Matches in a text index, with their positions on screen.

import { createTextPattern } from "../strings.js";
import { LINE_CONTEXT_CHARS, MAX_TEXT_MATCHES, MIN_GLYPH_WIDTH_PX, SAME_LINE_OVERLAP_RATIO } from "../thresholds.js";
import { getHeight, getWidth, hasArea, intersectRects, unionRects } from "./geometry.js";
import { toProbeViewport } from "./layout.js";
import { getPageIndex } from "./text-index.js";
import { getUnreadableReason } from "./visibility.js";

/** @import { Rect } from "../protocol.js" */
/** @import { TextIndex, TextSegment } from "./text-index.js" */

/**
 * @typedef {object} TextMatch
 * @property {string} text
 * @property {TextIndex} index
 * @property {number} start
 * @property {number} end
 * @property {Text} node the first text node
 * @property {HTMLElement} element the parent of `node`
 * @property {Rect} rect
 * @property {Rect[]} lineRects
 * @property {string | null} unreadableReason
 */

/** All measurements share one range: the browser updates every live range on each DOM mutation until it is collected. */
const sharedRange = new Range();

/**
 * Returns the array index of the segment that contains `offset`.
 * @param {TextSegment[]} segments
 * @param {number} offset
 */
function findSegmentIndex(segments, offset) {
  let low = 0;
  let high = segments.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (segments[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * Measures the part of `segment` between the offsets `start` and `end`. Returns null if that part is blank.
 * @param {TextSegment} segment
 * @param {number} start
 * @param {number} end
 */
function measureSegment({ node, element, start: segmentStart }, start, end) {
  const from = Math.max(0, start - segmentStart);
  const to = Math.min(node.length, end - segmentStart);
  if (from >= to || !/[^\s\p{Default_Ignorable_Code_Point}]/u.test(node.data.slice(from, to))) return null;
  sharedRange.setStart(node, from);
  sharedRange.setEnd(node, to);
  const lineRects = [...sharedRange.getClientRects()].map((rect) => toProbeViewport(node, rect)).filter(hasArea);
  const rect =
    lineRects.length > 0 ? unionRects(lineRects) : toProbeViewport(node, sharedRange.getBoundingClientRect());
  return { node, element, lineRects, rect };
}

/**
 * Keeps a single narrow letter in its own span from counting as "without size".
 * @param {Rect} rect
 */
function widenNarrowGlyph(rect) {
  return getWidth(rect) > 0 ? { ...rect, right: Math.max(rect.right, rect.left + MIN_GLYPH_WIDTH_PX) } : rect;
}

/**
 * Measures the text between the offsets `start` and `end`. Returns null if it is blank.
 * @param {TextIndex} index
 * @param {number} start
 * @param {number} end
 * @returns {TextMatch | null}
 */
export function createTextMatch(index, start, end) {
  const { segments } = index;
  const parts = segments
    .slice(findSegmentIndex(segments, start), findSegmentIndex(segments, end - 1) + 1)
    .flatMap((segment) => measureSegment(segment, start, end) ?? []);
  if (parts.length === 0) return null;
  /** @type {string | null} */
  let unreadableReason = null;
  // The first, middle and last parts are a sample: streamed text can have one span for each letter.
  for (const part of new Set([parts[0], parts[parts.length >> 1], parts[parts.length - 1]]))
    unreadableReason ??= getUnreadableReason(part.element, widenNarrowGlyph(part.rect));
  return {
    text: index.text.slice(start, end),
    index,
    start,
    end,
    node: parts[0].node,
    element: parts[0].element,
    rect: unionRects(parts.map((part) => part.rect)),
    lineRects: parts.flatMap((part) => part.lineRects),
    unreadableReason,
  };
}

/**
 * Yields the page's last `MAX_TEXT_MATCHES` matches, readable or not, in reverse order. Each is measured lazily.
 * @param {RegExp} pattern with the `g` flag
 */
export function* iterateMatchesInReverse(pattern) {
  const index = getPageIndex();
  const results = [...index.text.matchAll(pattern)].filter((result) => result[0].length > 0);
  for (const result of results.slice(-MAX_TEXT_MATCHES).reverse()) {
    const match = createTextMatch(index, result.index, result.index + result[0].length);
    if (match) yield match;
  }
}

/**
 * Returns the page's last `MAX_TEXT_MATCHES` matches, readable or not, in tree order.
 * @param {RegExp} pattern with the `g` flag
 */
export function findMatches(pattern) {
  return [...iterateMatchesInReverse(pattern)].reverse();
}

/**
 * Returns the readable matches of `text` anywhere in the page.
 * @param {string} text
 */
export function findReadableMatches(text) {
  return findMatches(createTextPattern(text)).filter((match) => !match.unreadableReason);
}

/**
 * Returns the text before and after `match`, up to a line break or `maxChars`, and the `line` that they form with it.
 * @param {TextMatch} match
 * @param {number} [maxChars]
 */
export function getLineContext({ index, text, start, end }, maxChars = LINE_CONTEXT_CHARS) {
  const preceding = index.text.slice(Math.max(0, start - maxChars), start);
  const before = preceding.slice(preceding.lastIndexOf("\n") + 1);
  const after = index.text.slice(end, end + maxChars).split("\n", 1)[0];
  return { before, after, line: before + text + after };
}

/**
 * Whether `first` comes before `second` in reading order. Positions decide, because a reversed list's nodes do not.
 * @param {TextMatch} first
 * @param {TextMatch} second
 */
export function precedesOnScreen(first, second) {
  const firstRect = first.lineRects[0] ?? first.rect;
  const secondRect = second.lineRects[0] ?? second.rect;
  const isSameLine = getHeight(intersectRects(firstRect, secondRect)) > getHeight(firstRect) * SAME_LINE_OVERLAP_RATIO;
  return isSameLine ? first.start < second.start : firstRect.top < secondRect.top;
}
