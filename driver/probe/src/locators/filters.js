// Filters that narrow a list of candidate elements.

import { getCaptions, getIconKeywords, isUnnamed } from "../aria/name.js";
import { getDistance } from "../dom/geometry.js";
import { getRect } from "../dom/layout.js";
import { containsNode, filterInnermost, getCommonAncestor } from "../dom/tree.js";
import { createTextPattern, normalizeWhitespace } from "../strings.js";
import { MAX_KEYWORD_CAPTION_CHARS } from "../thresholds.js";
import { knownComposer } from "../transcript/known-elements.js";
import { findShownText } from "../transcript/search.js";

/** @import { Rect } from "../protocol.js" */

/**
 * Returns the first of `tiers` that is not empty.
 * @param {HTMLElement[][]} tiers candidates, from the strongest evidence to the weakest
 */
export function selectFirstNonEmpty(...tiers) {
  return tiers.find((tier) => tier.length > 0) ?? [];
}

/**
 * Keeps the candidates that share the smallest subtree with one of `anchors`. Without anchors, keeps all.
 * @param {HTMLElement[]} candidates
 * @param {HTMLElement[]} anchors
 */
export function filterClosestInTree(candidates, anchors) {
  if (anchors.length === 0) return candidates;
  const subtrees = candidates.map((candidate) =>
    anchors
      .map((anchor) => getCommonAncestor(candidate, anchor))
      .reduce((smallest, subtree) => (containsNode(smallest, subtree) ? subtree : smallest)),
  );
  return candidates.filter(
    (_, index) => !subtrees.some((other) => other !== subtrees[index] && containsNode(subtrees[index], other)),
  );
}

/**
 * Keeps the candidates that are closest in the tree to a shown match of `text`.
 * @param {HTMLElement[]} candidates
 * @param {string} text
 */
export function filterClosestToText(candidates, text) {
  const anchors = findShownText(text).map(({ element }) => element);
  return filterClosestInTree(candidates, anchors);
}

/**
 * @param {HTMLElement[]} candidates
 * @param {Rect} rect
 * @param {number} maxDistancePx
 */
export function filterWithinDistance(candidates, rect, maxDistancePx) {
  return candidates.filter((candidate) => getDistance(getRect(candidate), rect) <= maxDistancePx);
}

/** @param {string} text */
export function normalizeCaption(text) {
  return normalizeWhitespace(text).toLowerCase();
}

/**
 * Keeps the candidates with a caption that equals `text`, or else those with one that contains it as whole words.
 * @param {HTMLElement[]} candidates
 * @param {string} text
 */
export function filterByCaption(candidates, text) {
  const expected = normalizeCaption(text);
  const captions = candidates.map((candidate) => getCaptions(candidate).map(normalizeCaption));
  const exactMatches = candidates.filter((_, index) => captions[index].includes(expected));
  if (exactMatches.length > 0) return exactMatches;
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${createTextPattern(text).source}(?![\\p{L}\\p{N}])`, "iu");
  return candidates.filter((_, index) => captions[index].some((caption) => pattern.test(caption)));
}

/**
 * Whether `control` has a short caption that matches `keywords`.
 * @param {HTMLElement} control
 * @param {RegExp} keywords
 */
export function hasKeywordCaption(control, keywords) {
  return getCaptions(control).some((caption) => caption.length < MAX_KEYWORD_CAPTION_CHARS && keywords.test(caption));
}

/**
 * Keeps the innermost controls with a short caption that matches `keywords`.
 * @param {HTMLElement[]} controls
 * @param {RegExp} keywords
 */
export function filterByKeywords(controls, keywords) {
  return filterInnermost(controls.filter((control) => hasKeywordCaption(control, keywords)));
}

/**
 * Keeps the unnamed controls whose icon matches `keywords`.
 * @param {HTMLElement[]} controls
 * @param {RegExp} keywords
 */
export function filterByIcon(controls, keywords) {
  return controls.filter((control) => isUnnamed(control) && keywords.test(getIconKeywords(control)));
}

/**
 * Whether two elements share a subtree that does not contain the composer, such as a card or a dialog.
 * @param {HTMLElement} first
 * @param {HTMLElement} second
 * @param {HTMLElement | null} [composer]
 */
export function shareSubtreeWithoutComposer(first, second, composer = knownComposer.get()) {
  return !containsNode(getCommonAncestor(first, second), composer);
}

/**
 * Keeps the controls that are closest to `anchor` within its card or dialog.
 * @param {HTMLElement[]} controls
 * @param {HTMLElement} anchor
 */
export function filterInSameGroup(controls, anchor) {
  const siblings = controls.filter((control) => control !== anchor && shareSubtreeWithoutComposer(control, anchor));
  return filterClosestInTree(siblings, [anchor]);
}
