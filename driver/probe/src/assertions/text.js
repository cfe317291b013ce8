// The steps about text: `see`, `not_see`, `order`, `selected` and `announced`.

import { isInDialog, isInLiveRegion } from "../aria/live-region.js";
import { findMarkers } from "../context.js";
import { getOnScreenRect } from "../dom/clipping.js";
import { getHeight, getWidth, hasArea, intersectRects } from "../dom/geometry.js";
import { getRect } from "../dom/layout.js";
import { findMatches, findReadableMatches, getLineContext, precedesOnScreen } from "../dom/text-match.js";
import { containsNode, getCommonAncestor } from "../dom/tree.js";
import { describeTarget, findCandidates } from "../locators/locate.js";
import { getPageTime } from "../monitors/frame-scheduler.js";
import { paintMonitor } from "../monitors/paints.js";
import { createTextPattern, quoteTruncated } from "../strings.js";
import {
  AUTO_SCROLL_LAG_PX,
  DEFAULT_QUOTE_CHARS,
  MAX_FRAME_DELTA_MS,
  MAX_LISTED_ANNOUNCEMENTS,
  MAX_QUOTE_CHARS,
  SHORT_CONTEXT_CHARS,
} from "../thresholds.js";
import { isPromptEcho, isShownInPage } from "../transcript/exclusion.js";
import { findShownText } from "../transcript/search.js";
import { turnStartSnapshot } from "../transcript/snapshot.js";
import { explainMissingText } from "./missing-text.js";

/** @import { TextMatch } from "../dom/text-match.js" */
/** @import { Target } from "../protocol.js" */
/** @import { AssertionResult, Evaluator } from "../types.js" */

/**
 * @typedef {Partial<import("../protocol.js").TextAssertion>} TextAssertion
 * @typedef {{ description: string, text?: string, find: () => TextMatch[] }} TextQuery
 */

/**
 * Returns the readable matches of `text` between two other texts, or all shown matches if one of those is missing.
 * @param {string} text
 * @param {string[]} bounds
 */
function findTextBetween(text, bounds) {
  const [above, below] = bounds.map((bound) => findShownText(bound)[0]);
  if (!above || !below) return findShownText(text);
  const column = getRect(getCommonAncestor(above.element, below.element));
  return findReadableMatches(text).filter(
    (match) =>
      precedesOnScreen(above, match) &&
      precedesOnScreen(match, below) &&
      getWidth(intersectRects(column, match.rect)) > 0,
  );
}

/**
 * Returns the matches of `pattern` in the text that was added during the turn, except in the prompt.
 * @param {string} pattern
 */
function findAddedText(pattern) {
  return findMatches(new RegExp(pattern, "giu")).filter(
    (match) =>
      isShownInPage(match) &&
      !turnStartSnapshot.hasText(match.node) &&
      !(/\p{L}/u.test(match.text) && isPromptEcho(match)),
  );
}

/**
 * Returns a query for each text of the assertion, and one for its pattern.
 * @param {TextAssertion} assertion
 * @returns {TextQuery[]}
 */
function createTextQueries({ text: texts = [], pattern, meaning, exact, inside, between }) {
  const regions = inside && findCandidates(inside);
  const filterInside = (/** @type {TextMatch[]} */ matches) =>
    matches.filter(({ element }) => !regions || regions.some((region) => containsNode(region, element)));
  const suffix = inside ? ` inside ${describeTarget(inside)}` : "";
  /** @type {TextQuery[]} */
  const queries = texts.map((text) => ({
    description: quoteTruncated(text, exact ? MAX_QUOTE_CHARS : DEFAULT_QUOTE_CHARS) + suffix,
    text,
    find: () => filterInside(between ? findTextBetween(text, between) : findShownText(text, exact)),
  }));
  if (pattern) {
    const description = (meaning ?? `text like /${pattern}/`) + suffix;
    queries.push({ description, find: () => filterInside(findAddedText(pattern)) });
  }
  return queries;
}

/** @param {TextMatch} match */
function isInView({ element, rect }) {
  return hasArea(getOnScreenRect(element, { ...rect, top: rect.top - AUTO_SCROLL_LAG_PX }));
}

/**
 * Returns the area of the screen through which vertical scrolling moves `match`.
 * @param {TextMatch} match
 */
function getScrollTrack({ element, rect }) {
  return getOnScreenRect(element, { ...rect, top: -Infinity, bottom: Infinity });
}

/** @param {number} durationMs */
function formatDuration(durationMs) {
  return durationMs % 1000 === 0 ? `${durationMs / 1000}s` : `${durationMs}ms`;
}

/** @param {number} count */
function formatTimes(count) {
  return count === 1 ? "once" : `${count} times`;
}

/**
 * @param {TextQuery} query
 * @param {TextAssertion} assertion
 * @returns {AssertionResult<never>}
 */
function createMissingTextFailure({ description, text }, { exact, inside }) {
  const explain = () => (text ? explainMissingText(text, exact) : { actual: "there is none", rects: [] });
  const isShownElsewhere = text && inside && findShownText(text, exact).length > 0;
  return {
    passed: false,
    isMissing: true,
    isPartiallyRendered: findMarkers(text ?? "").some(
      (marker) => marker !== text && paintMonitor.paintedMarkers.has(marker),
    ),
    missingText: text,
    expected: `${description} to be shown`,
    actual: () => (isShownElsewhere ? "it is shown elsewhere" : explain().actual),
    rects: () => explain().rects,
  };
}

/**
 * @param {TextQuery} query
 * @param {TextMatch} match
 * @returns {AssertionResult<never>}
 */
function createOutOfViewFailure({ description }, match) {
  const track = getScrollTrack(match);
  const offset =
    match.rect.top > track.bottom
      ? `${Math.round(match.rect.top - track.bottom)} px below`
      : `${Math.round(track.top - match.rect.bottom)} px above`;
  return {
    passed: false,
    expected: `${description} to be in view`,
    actual: `it lies ${offset} the visible part`,
    rects: [track],
  };
}

/**
 * @param {TextAssertion} assertion
 * @returns {AssertionResult<never>}
 */
export function evaluateSee(assertion) {
  const { count } = assertion;
  const queries = createTextQueries(assertion);
  const allRects = [];
  for (const query of queries) {
    const matches = query.find();
    const rects = matches.map(({ rect }) => rect);
    if (matches.length === 0 && count !== 0) return createMissingTextFailure(query, assertion);
    if (count !== undefined && matches.length !== count) {
      return {
        passed: false,
        expected: `${query.description} to be shown ${formatTimes(count)}`,
        actual: `it is shown ${formatTimes(matches.length)}`,
        rects,
      };
    }
    if (assertion.inView && !matches.some(isInView)) return createOutOfViewFailure(query, matches[matches.length - 1]);
    allRects.push(...rects);
  }
  const descriptions = queries.map(({ description }) => description);
  return { passed: true, expected: `${descriptions.join(", ")} to be shown`, rects: allRects };
}

/**
 * With `keepsUpMs`, the text must scroll into view within that time, not only once the stream pauses.
 * @param {TextAssertion} assertion
 * @returns {Evaluator}
 */
export function createSeeEvaluator(assertion) {
  const { keepsUpMs: maxLagMs, text: texts = [] } = assertion;
  if (maxLagMs === undefined) return () => evaluateSee(assertion);
  let lagMs = 0;
  /** @type {number | undefined} */
  let previousTime;
  return () => {
    const result = evaluateSee({ ...assertion, inView: true });
    if (result.passed || result.isMissing) return result;
    const hasScrolledPast = texts
      .flatMap((text) => findShownText(text))
      .every((match) => match.rect.top < getScrollTrack(match).top);
    const time = getPageTime();
    lagMs += Math.min(time - (previousTime ?? time), MAX_FRAME_DELTA_MS);
    previousTime = time;
    const expected = `${result.expected} within ${formatDuration(maxLagMs)} of being rendered, while streaming continues`;
    return { ...result, passed: hasScrolledPast, expected, needsNextFrame: true, isFinal: lagMs > maxLagMs };
  };
}

/**
 * @param {TextAssertion} assertion
 * @returns {AssertionResult}
 */
export function evaluateNotSee(assertion) {
  for (const { description, find } of createTextQueries(assertion)) {
    const match = find().find(
      ({ element, rect }) => !assertion.inView || getHeight(getOnScreenRect(element, rect)) > 0,
    );
    if (!match) continue;
    return {
      passed: false,
      expected: `${description} not to be shown`,
      actual: `the page has ${quoteTruncated(getLineContext(match, SHORT_CONTEXT_CHARS).line)}`,
      rects: [match.rect],
    };
  }
  return { passed: true, expected: "" };
}

/**
 * @param {string[]} texts
 * @returns {AssertionResult}
 */
export function evaluateOrder(texts) {
  const presence = evaluateSee({ text: texts });
  if (!presence.passed) return presence;
  /** @type {TextMatch | undefined} */
  let previous;
  for (const [index, text] of texts.entries()) {
    const matches = findShownText(text);
    const lowerBound = previous;
    const [next] = matches
      .filter((match) => !lowerBound || precedesOnScreen(lowerBound, match))
      .sort((first, second) => (precedesOnScreen(first, second) ? -1 : 1));
    if (!next && lowerBound) {
      return {
        passed: false,
        expected: `${quoteTruncated(text)} to come after ${quoteTruncated(texts[index - 1])}`,
        actual: "it comes before",
        rects: [lowerBound.rect, matches[0].rect],
      };
    }
    previous = next;
  }
  return { passed: true, expected: `${texts.map((text) => quoteTruncated(text)).join(", ")} in that order` };
}

/**
 * @param {string} text
 * @returns {AssertionResult}
 */
export function evaluateSelected(text) {
  const matches = findShownText(text);
  const documents = [document, ...matches.map(({ element }) => element.ownerDocument)];
  const selection = documents.map((owner) => owner.getSelection()?.toString() ?? "").find(Boolean) ?? "";
  return {
    passed: createTextPattern(text).test(selection),
    expected: `${quoteTruncated(text)} to be selected`,
    actual: selection ? `${quoteTruncated(selection)} is selected` : "nothing is selected",
    rects: matches.map(({ rect }) => rect),
  };
}

/**
 * @param {TextAssertion} assertion
 * @returns {AssertionResult}
 */
export function evaluateAnnounced({ text: texts = [], pattern, meaning }) {
  const announcements = [...paintMonitor.announcements];
  const isAnnounced = (/** @type {RegExp} */ expected) =>
    announcements.some((announcement) => announcement.search(expected) >= 0) ||
    findMatches(expected).some(
      ({ element, node }) =>
        !turnStartSnapshot.hasText(node) &&
        (isInLiveRegion(element) || (isInDialog(element) && !turnStartSnapshot.hasElement(element))),
    );
  return {
    passed:
      (texts.length > 0 && texts.every((text) => isAnnounced(createTextPattern(text)))) ||
      (pattern !== undefined && isAnnounced(new RegExp(pattern, "giu"))),
    expected: `${meaning ?? quoteTruncated(texts[0] ?? pattern ?? "")} to reach a live region or a dialog`,
    actual:
      announcements.length > 0
        ? `live regions said only ${quoteTruncated(announcements.slice(-MAX_LISTED_ANNOUNCEMENTS).join(" "))}`
        : "nothing reached a live region or a dialog",
    rects: texts.flatMap((text) => findShownText(text).map(({ rect }) => rect)),
  };
}
