// Readable text that is not part of the transcript: the draft, protocol logs, previews and echoes of the prompt.

import { isControl } from "../aria/controls.js";
import { checkContext, findMarkers } from "../context.js";
import { memoizeByElement } from "../dom/cache.js";
import { getWidth, intersectRects } from "../dom/geometry.js";
import { getRect } from "../dom/layout.js";
import { getLineContext } from "../dom/text-match.js";
import { containsNode, getAncestors } from "../dom/tree.js";
import { JSON_KEY_LOOKBEHIND_CHARS, MAX_PROTOCOL_LOG_ANCESTORS } from "../thresholds.js";
import { knownComposer } from "./known-elements.js";

/** @import { TextMatch } from "../dom/text-match.js" */

export const PROTOCOL_KEYWORD =
  /sessionUpdate|jsonrpc|agent_(message|thought)_chunk|tool_call_update|session\/(update|prompt|request_permission)/;

/** Matches text that ends inside the string value of a JSON property. */
const OPEN_JSON_STRING = /\w"?\s*:\s*["'][^"]*$/;

/** @param {TextMatch} match */
function isInProtocolLog(match) {
  const { before, after } = getLineContext(match);
  const preceding = match.index.text.slice(Math.max(0, match.start - JSON_KEY_LOOKBEHIND_CHARS), match.start);
  if (!OPEN_JSON_STRING.test(preceding)) return /^[^{}]*$/.test(before) && PROTOCOL_KEYWORD.test(before);
  if (PROTOCOL_KEYWORD.test(before + after)) return true;
  // A pretty-printed message has its envelope on other lines of the same block.
  const composer = knownComposer.get();
  for (const ancestor of getAncestors(match.element).slice(0, MAX_PROTOCOL_LOG_ANCESTORS)) {
    if (containsNode(ancestor, composer)) break;
    if (PROTOCOL_KEYWORD.test(ancestor.textContent ?? "")) return true;
  }
  return false;
}

/** @param {string} text */
function toAlphanumeric(text) {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/**
 * Whether `match` is in a prompt, shown as a message or truncated as a title.
 * @param {TextMatch} match
 */
export function isPromptEcho(match) {
  const line = toAlphanumeric(getLineContext(match).line);
  const matchText = toAlphanumeric(match.text);
  return checkContext.prompts.some((prompt) => {
    const promptText = toAlphanumeric(prompt);
    if (!promptText.includes(matchText)) return false;
    if (findMarkers(prompt).some((marker) => line.includes(marker))) return true;
    return promptText.includes(line) && line.length > matchText.length;
  });
}

const getAncestorSetAndRect = memoizeByElement((element) => ({
  ancestors: new Set(getAncestors(element)),
  rect: getRect(element),
}));

/**
 * Whether `match` is a preview in a list of conversations.
 * @param {TextMatch} match
 */
function isInPreview(match) {
  const composer = knownComposer.get();
  if (!composer) return false;
  const { ancestors: composerAncestors, rect: composerRect } = getAncestorSetAndRect(composer);
  const branch = getAncestors(match.element).filter((ancestor) => !composerAncestors.has(ancestor));
  const branchRoot = branch.at(-1);
  if (!branchRoot || getWidth(intersectRects(getRect(branchRoot), composerRect)) > 0) return false;
  return branch.some(
    (ancestor) => ancestor.matches("nav, aside, [role=navigation], [role=complementary]") || isControl(ancestor),
  );
}

/**
 * Returns why `match` does not count as shown, or null if it does.
 * @param {TextMatch} match
 * @param {{ allowPreview: boolean }} options whether a match in a list of conversations counts
 */
export function getExclusionReason(match, { allowPreview }) {
  if (match.unreadableReason) return match.unreadableReason;
  const composer = knownComposer.get();
  if (composer && containsNode(composer, match.element)) return "only in the composer";
  if (isInProtocolLog(match)) return "only in a dump of protocol frames";
  return !allowPreview && isInPreview(match) ? "only in a preview beside the conversation" : null;
}

/**
 * Whether `match` is readable, and outside the composer and any protocol log.
 * @param {TextMatch} match
 */
export function isShownInPage(match) {
  return getExclusionReason(match, { allowPreview: true }) === null;
}

/**
 * Like `isShownInPage`, but a preview in a list of conversations does not count.
 * @param {TextMatch} match
 */
export function isShownInTranscript(match) {
  return getExclusionReason(match, { allowPreview: false }) === null;
}
