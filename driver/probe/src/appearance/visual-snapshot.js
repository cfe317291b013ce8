// Everything that the chat renders, as a list of items that can be counted and compared.

import { checkContext } from "../context.js";
import { getHeight, getWidth } from "../dom/geometry.js";
import { getRect } from "../dom/layout.js";
import { getStyle, hasInfiniteAnimation } from "../dom/style.js";
import { getPageIndex, getRenderedText } from "../dom/text-index.js";
import { findMatches } from "../dom/text-match.js";
import { containsNode, getAncestors, getChildNodes, getCommonAncestor, getParent, isTextNode } from "../dom/tree.js";
import { isElementVisible } from "../dom/visibility.js";
import { findChatRegion } from "../locators/chat-region.js";
import { findCandidates } from "../locators/locate.js";
import { createMarkerSeriesPattern } from "../markers.js";
import { hasLetterOrDigit } from "../strings.js";
import { CHAT_PANEL_PADDING_PX, MAX_FLOATING_CONTROL_ANCESTORS, MAX_JUMP_CAPTION_CHARS } from "../thresholds.js";
import { PROTOCOL_KEYWORD, isShownInPage, isShownInTranscript } from "../transcript/exclusion.js";
import { knownComposer } from "../transcript/known-elements.js";
import { getAppearanceSignature, getFontSignature } from "./signature.js";
import { maskVolatileText, removeTimes } from "./volatile-text.js";

/** @import { TextMatch } from "../dom/text-match.js" */

/**
 * @typedef {object} VisualItem one thing that an element renders itself: its text, its box or an icon
 * @property {HTMLElement} element
 * @property {string} text empty unless the item is text
 * @property {string} signature equal for items that differ only in markers and numbers
 * @property {string} exactSignature equal for items that differ only in times
 */

/**
 * Returns the text of the direct children of `element`. For a `<select>`, returns its selected option.
 * @param {HTMLElement} element
 */
function getOwnText(element) {
  if (element.localName === "select") return /** @type {HTMLSelectElement} */ (element).selectedOptions[0]?.label ?? "";
  return [...getChildNodes(element)]
    .filter(isTextNode)
    .map((node) => node.data)
    .join("");
}

/**
 * Returns the roots of the protocol logs, in which even a plain reply appears as a payload.
 * @param {TextMatch[]} openings the matches of each turn's opening marker
 */
function findProtocolLogs(openings) {
  const readable = openings.filter((match) => !match.unreadableReason);
  const shown = readable.filter(isShownInPage);
  const chatAncestors = new Set([knownComposer.get(), ...shown.map(({ element }) => element)].flatMap(getAncestors));
  return readable
    .filter((match) => !shown.includes(match))
    .map(({ element }) => getAncestors(element).findLast((ancestor) => !chatAncestors.has(ancestor)));
}

/**
 * Returns a predicate for the elements above the last finished turn. Skipping them keeps a snapshot's cost constant.
 * @param {TextMatch[]} openings the matches of the finished turns' opening markers
 * @returns {(element: HTMLElement) => boolean}
 */
function createOldTurnPredicate(openings) {
  const shown = openings.filter(isShownInTranscript).sort((first, second) => first.rect.top - second.rect.top);
  if (shown.length < 2) return () => false;
  const last = shown[shown.length - 1];
  const transcript = getCommonAncestor(shown[0].element, last.element);
  return (element) => {
    const rect = getRect(element);
    const isAbove = getHeight(rect) > 0 && rect.bottom <= last.rect.top;
    return isAbove && !/sticky|fixed/.test(getStyle(element).position) && containsNode(transcript, element);
  };
}

/** Returns the jump controls that float over the transcript, which appear and disappear as it grows. */
function findFloatingJumpControls() {
  const isFloating = (/** @type {HTMLElement} */ element) => /absolute|fixed|sticky/.test(getStyle(element).position);
  return findCandidates({ ui: "jump" }).filter(
    (control) =>
      getRenderedText(control).length < MAX_JUMP_CAPTION_CHARS &&
      getAncestors(control).slice(0, MAX_FLOATING_CONTROL_ANCESTORS).some(isFloating),
  );
}

/**
 * Returns the elements of the chat region, and of the toolbars above and below it.
 * @param {string} openingMarker
 */
function findChatElements(openingMarker) {
  const { root, includesElement } = findChatRegion();
  const maxWidth = getWidth(getRect(root)) + CHAT_PANEL_PADDING_PX;
  const panel = checkContext.configuredTargets.root
    ? root
    : (getAncestors(root).findLast((ancestor) => getWidth(getRect(ancestor)) <= maxWidth) ?? root);
  const openings = findMatches(createMarkerSeriesPattern(openingMarker));
  const excluded = new Set([...findProtocolLogs(openings), ...findFloatingJumpControls(), knownComposer.get()]);
  const isInOldTurn = createOldTurnPredicate(openings.filter(({ text }) => text !== openingMarker));
  const included = new Set([panel]);
  for (const element of getPageIndex().elements) {
    const parent = getParent(element);
    if (!parent || !included.has(parent) || excluded.has(element)) continue;
    // The content of a spinner changes on every frame.
    if (!isInOldTurn(element) && !hasInfiniteAnimation(parent) && includesElement(element)) included.add(element);
  }
  return [...included];
}

/**
 * @param {HTMLElement} element
 * @returns {VisualItem[]}
 */
function getVisualItems(element) {
  const text = getOwnText(element).trim();
  const exactText = hasLetterOrDigit(text) && !hasInfiniteAnimation(element) ? removeTimes(text) : "";
  const signatures = getAppearanceSignature([element], (other) => other === element)
    .split("\n")
    .filter(Boolean);
  const items = signatures.map((signature) => {
    const isText = signature.includes(` ${getFontSignature(getStyle(element))} `);
    return { element, signature, text: isText ? text : "", exactSignature: isText ? signature + exactText : signature };
  });
  // An appearance signature omits protocol payloads, and the widgets that the browser renders itself.
  const isNativeWidget = element.matches("audio, video, meter, progress, select, object, embed");
  if ((isNativeWidget || PROTOCOL_KEYWORD.test(text)) && isElementVisible(element)) {
    const signature = element.localName + maskVolatileText(text);
    const exactSignature = [signature, exactText, Reflect.get(element, "value")].join();
    items.push({ element, signature, text, exactSignature });
  }
  return items;
}

/** @param {string} openingMarker the marker that the running turn starts with */
export function captureVisualSnapshot(openingMarker) {
  return findChatElements(openingMarker).flatMap(getVisualItems);
}

/**
 * Returns the multiset difference: the items of `snapshot` that `baseline` has fewer of.
 * @param {VisualItem[]} snapshot
 * @param {VisualItem[]} baseline
 */
export function diffSnapshots(snapshot, baseline) {
  const groups = Map.groupBy(snapshot, (item) => item.exactSignature);
  const baselineGroups = Map.groupBy(baseline, (item) => item.exactSignature);
  return [...groups].flatMap(([exactSignature, items]) => {
    const baselineItems = baselineGroups.get(exactSignature) ?? [];
    const addedCount = items.length - baselineItems.length;
    if (addedCount <= 0) return [];
    const baselineElements = new Set(baselineItems.map(({ element }) => element));
    return items.filter(({ element }) => !baselineElements.has(element)).slice(-addedCount);
  });
}
