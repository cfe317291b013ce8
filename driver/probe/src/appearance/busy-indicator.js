// The elements by which a UI shows that a turn is in progress.

import { isEnabled } from "../aria/controls.js";
import { getEffectiveOpacity } from "../dom/computed-color.js";
import { PSEUDO_ELEMENTS, getStyle, hasInfiniteAnimation } from "../dom/style.js";
import { getPageIndex } from "../dom/text-index.js";
import { findMatches } from "../dom/text-match.js";
import { containsNode, getAncestors, getParent } from "../dom/tree.js";
import { isElementVisible } from "../dom/visibility.js";
import { findChatRegion } from "../locators/chat-region.js";
import { resolveComposers } from "../locators/discovery/composer.js";
import { findCandidates } from "../locators/locate.js";
import { MIN_VISIBLE_OPACITY } from "../thresholds.js";
import { isShownInTranscript } from "../transcript/exclusion.js";
import { turnStartSnapshot } from "../transcript/snapshot.js";
import { SPINNER_GLYPHS } from "./volatile-text.js";

/** @import { TextMatch } from "../dom/text-match.js" */

/**
 * @typedef {{ kind: "stop" | "animation", element: HTMLElement } | { kind: "text", match: TextMatch }} BusyIndicator
 */

const BUSY_TEXT = new RegExp(
  `${SPINNER_GLYPHS.source}|\\b(working|thinking|generating|responding|typing|writing)\\s*(…|\\.\\.\\.)`,
  "giu",
);

/** @param {HTMLElement} element */
function hasVisibleInfiniteAnimation(element) {
  const hasAnimatedPseudoElement = PSEUDO_ELEMENTS.some(
    (name) => getStyle(element, name).content !== "none" && hasInfiniteAnimation(element, name),
  );
  if (!hasAnimatedPseudoElement && !hasInfiniteAnimation(element)) return false;
  // The animation may change the element's own size or opacity, so its parent decides.
  const parent = getParent(element) ?? element;
  return (
    getStyle(element).visibility === "visible" &&
    getEffectiveOpacity(parent) > MIN_VISIBLE_OPACITY &&
    isElementVisible(parent)
  );
}

/**
 * Returns a Stop control, spinner or status text that has appeared since the turn started, or null.
 * @returns {BusyIndicator | null}
 */
export function findBusyIndicator() {
  const stopControl = findCandidates({ ui: "stop" }).find(
    (control) => isEnabled(control) && !turnStartSnapshot.hasControl(control),
  );
  if (stopControl) return { kind: "stop", element: stopControl };

  const { root, includesElement } = findChatRegion();
  const isInChatRegion = (/** @type {HTMLElement} */ element) =>
    containsNode(root, element) &&
    getAncestors(element).every((ancestor) => !containsNode(root, ancestor) || includesElement(ancestor));
  // An editor may render its own blinking caret next to the field.
  const [editor] = resolveComposers().map((field) => getParent(field) ?? field);
  const animated = getPageIndex().elements.find(
    (element) =>
      !turnStartSnapshot.hasElement(element) &&
      hasVisibleInfiniteAnimation(element) &&
      isInChatRegion(element) &&
      !(editor && containsNode(editor, element)),
  );
  if (animated) return { kind: "animation", element: animated };

  const match = findMatches(BUSY_TEXT).find(
    (match) => isShownInTranscript(match) && !turnStartSnapshot.hasText(match.node) && isInChatRegion(match.element),
  );
  return match ? { kind: "text", match } : null;
}
