// The row of a text: the elements that render the same message, tool call or plan entry.

import { findMarkers } from "../context.js";
import { getHeight, intersectRects } from "../dom/geometry.js";
import { getRect } from "../dom/layout.js";
import { getStyle } from "../dom/style.js";
import { getRenderedText } from "../dom/text-index.js";
import { findMatches, getLineContext } from "../dom/text-match.js";
import { getAncestors, getChildElements, getParent } from "../dom/tree.js";
import { findChatRegion } from "../locators/chat-region.js";
import { resolveComposers } from "../locators/discovery/composer.js";
import { ANY_MARKER } from "../markers.js";
import { MIN_ROW_OVERLAP_PX } from "../thresholds.js";
import { isShownInPage } from "../transcript/exclusion.js";
import { findShownText } from "../transcript/search.js";
import { getAppearanceSignature } from "./signature.js";
import { maskVolatileText } from "./volatile-text.js";

/** @import { TextMatch } from "../dom/text-match.js" */

/**
 * Returns the elements that contain the composer, or a marker that is not in `texts`.
 * @param {string[]} texts
 */
function findSharedContainers(texts) {
  const ownMarkers = texts.flatMap(findMarkers);
  const otherMatches = findMatches(ANY_MARKER).filter(
    (match) => !ownMarkers.includes(match.text.toLowerCase()) && isShownInPage(match),
  );
  return new Set([...otherMatches.map(({ element }) => element), ...resolveComposers()].flatMap(getAncestors));
}

/**
 * @param {HTMLElement} first
 * @param {HTMLElement} second
 */
function overlapVertically(first, second) {
  return getHeight(intersectRects(getRect(first), getRect(second))) > MIN_ROW_OVERLAP_PX;
}

/**
 * Returns the largest ancestor of `match` that is not shared, with the unmarked siblings that belong to it. The result
 * is empty if the match's own element is shared.
 * @param {TextMatch} match
 * @param {Set<HTMLElement>} sharedContainers
 * @returns {HTMLElement[]}
 */
function collectRowElements(match, sharedContainers) {
  const row = getAncestors(match.element).findLast(
    (ancestor) => !sharedContainers.has(ancestor) && ancestor !== document.body && getParent(ancestor),
  );
  const parent = row && getParent(row);
  if (!row || !parent) return [];
  const siblings = getChildElements(parent);
  const rowIndex = siblings.indexOf(row);
  const previousIndex = siblings.findLastIndex((sibling, index) => index < rowIndex && sharedContainers.has(sibling));
  const nextIndex = siblings.findIndex((sibling, index) => index > rowIndex && sharedContainers.has(sibling));
  const before = siblings.slice(previousIndex + 1, rowIndex).filter((sibling) => overlapVertically(sibling, row));
  const after = siblings
    .slice(rowIndex + 1, nextIndex < 0 ? undefined : nextIndex)
    .filter(
      (sibling) => overlapVertically(sibling, row) || nextIndex < 0 || !overlapVertically(sibling, siblings[nextIndex]),
    );
  return [...before, row, ...after];
}

/** @param {TextMatch} match */
export function findRowElements(match) {
  return collectRowElements(match, findSharedContainers([match.text]));
}

/**
 * Returns the signature, elements and text of the rows of `texts`, or of the whole chat region if `texts` is empty.
 * @param {string[]} texts
 */
export function captureAppearance(texts) {
  if (texts.length === 0) {
    const { root, includesElement } = findChatRegion();
    return { signature: getAppearanceSignature([root], includesElement), elements: [root], text: "" };
  }
  const sharedContainers = findSharedContainers(texts);
  const rows = texts
    .flatMap((text) => findShownText(text))
    .map((match) => {
      const elements = collectRowElements(match, sharedContainers);
      const signature = getAppearanceSignature(elements);
      if (elements.some((element) => getStyle(element).display !== "inline"))
        return { elements, signature, text: elements.map(getRenderedText).join(" ") };
      // Entries that share one block of text are distinguished by the rest of their line.
      const { line } = getLineContext(match);
      return { elements, signature: maskVolatileText(line) + getStyle(match.element).color + signature, text: line };
    });
  return {
    // Identical copies count once: some UIs leave every earlier version of a plan in the transcript.
    signature: [...new Set(rows.map((row) => row.signature))].sort().join("\n\n"),
    elements: rows.flatMap((row) => row.elements),
    text: rows.at(-1)?.text ?? "",
  };
}
