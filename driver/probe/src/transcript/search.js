// Text search that distinguishes the conversation from other copies of the same text.

import { checkContext, findMarkers } from "../context.js";
import { getWidth, intersectRects } from "../dom/geometry.js";
import { getRect } from "../dom/layout.js";
import { findMatches, iterateMatchesInReverse } from "../dom/text-match.js";
import { getChildNodes, isElement } from "../dom/tree.js";
import { createTextPattern } from "../strings.js";
import { COMPOSER_COLUMN_MARGIN_PX } from "../thresholds.js";
import { PROTOCOL_KEYWORD, getExclusionReason, isPromptEcho, isShownInTranscript } from "./exclusion.js";
import { knownComposer } from "./known-elements.js";
import { turnStartSnapshot } from "./snapshot.js";

/** @import { TextMatch } from "../dom/text-match.js" */

/** @param {TextMatch} match */
function isInComposerColumn(match) {
  const composer = knownComposer.get();
  if (!composer) return true;
  const { left, right } = getRect(composer);
  const column = { ...match.rect, left: left - COMPOSER_COLUMN_MARGIN_PX, right: right + COMPOSER_COLUMN_MARGIN_PX };
  return getWidth(intersectRects(column, getRect(match.element))) > 0;
}

/**
 * Returns the matches of `text` that count as shown, and the reason for each that does not.
 * @param {string} text
 * @param {boolean} [exact] whether case and word boundaries must match
 * @returns {{ shown: TextMatch[], exclusionReasons: string[] }}
 */
export function searchText(text, exact = false) {
  const markers = findMarkers(text);
  const isAgentText = checkContext.agentTexts.includes(text);
  const isReply = markers.some((marker) => checkContext.replyMarkers.includes(marker));
  const isPrompt = checkContext.prompts.some((prompt) =>
    markers.length > 0
      ? markers.some((marker) => prompt.includes(marker))
      : // The driver appends a marker to each prompt.
        !isAgentText && prompt.replace(/ \S+$/, "") === text,
  );
  const isMessage = isReply || isPrompt;
  const getReason = (/** @type {TextMatch} */ match) => {
    const reason = getExclusionReason(match, { allowPreview: !isMessage });
    if (reason || markers.length > 0) return reason;
    if (!isPrompt && isPromptEcho(match)) return "only in the echo of the prompt";
    if (isAgentText && turnStartSnapshot.hasText(match.node)) return "only in text that was there before the prompt";
    return null;
  };
  const shown = [];
  const exclusionReasons = [];
  for (const match of findMatches(createTextPattern(text, exact))) {
    const reason = getReason(match);
    if (reason) exclusionReasons.push(reason);
    else shown.push(match);
  }
  const inColumn = isMessage ? shown.filter(isInComposerColumn) : [];
  return { shown: inColumn.length > 0 ? inColumn : shown, exclusionReasons };
}

/**
 * Returns the matches of `text` that count as shown.
 * @param {string} text
 * @param {boolean} [exact]
 */
export function findShownText(text, exact = false) {
  return searchText(text, exact).shown;
}

/**
 * Returns the running check's last `maxCount` markers in the transcript, in tree order.
 * @param {number} [maxCount]
 */
export function findShownMarkers(maxCount = Infinity) {
  const { pattern } = checkContext.markers;
  const shown = [];
  for (const match of pattern ? iterateMatchesInReverse(pattern) : []) {
    if (isShownInTranscript(match)) shown.push(match);
    if (shown.length >= maxCount) break;
  }
  return shown.reverse();
}

/**
 * Returns the element whose own text, or else attribute, contains `text`, whether it is rendered or not.
 * @param {string} text
 * @returns {{ element: HTMLElement, attributeName?: string } | null}
 */
export function findTextInDom(text) {
  const lowerCaseText = text.toLowerCase();
  /** @type {{ element: HTMLElement, attributeName: string } | null} */
  let attributeMatch = null;
  const queue = [document.documentElement];
  for (const element of queue) {
    const attribute = [...element.attributes].find(({ value }) => value.toLowerCase().includes(lowerCaseText));
    if (attribute) attributeMatch ??= { element, attributeName: attribute.name };
    for (const child of getChildNodes(element)) {
      if (isElement(child)) queue.push(child);
      else if (child.nodeValue?.toLowerCase().includes(lowerCaseText) && !PROTOCOL_KEYWORD.test(child.nodeValue))
        return { element };
    }
  }
  return attributeMatch;
}
