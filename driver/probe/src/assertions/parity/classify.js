// Classifies how an update is rendered: in a dedicated form, as plain text or a raw payload, or not at all.

import { findRowElements } from "../../appearance/rows.js";
import { getBoxSignature, getFontSignature } from "../../appearance/signature.js";
import { getRect } from "../../dom/layout.js";
import { getStyle } from "../../dom/style.js";
import { getLineContext } from "../../dom/text-match.js";
import { containsNode, getAncestors } from "../../dom/tree.js";
import { PROTOCOL_KEYWORD } from "../../transcript/exclusion.js";
import { findShownText } from "../../transcript/search.js";

/** @import { VisualItem } from "../../appearance/visual-snapshot.js" */
/** @import { TextMatch } from "../../dom/text-match.js" */
/** @import { ParityQuery, SupportLevel } from "../../protocol.js" */

/**
 * @typedef {{ support: SupportLevel, elements: HTMLElement[] }} Classification
 */

const RAW_PAYLOAD = /["']\w+["']\s*:\s*["'{[\d]|\[object Object\]|[A-Za-z\d+/]{60}/;
const UNSUPPORTED_NOTICE = /\b(unsupported|unknown|unhandled|unrecogni[sz]ed|not (yet )?(supported|implemented))\b/i;

/**
 * Whether `element` has the font of the plain reply, and no background or border that the reply lacks.
 * @param {HTMLElement} element
 * @param {TextMatch | undefined} reply
 */
function isStyledLikeReply(element, reply) {
  if (!reply || getFontSignature(getStyle(element)) !== getFontSignature(getStyle(reply.element))) return false;
  const getBoxSignatures = (/** @type {HTMLElement} */ inner) =>
    getAncestors(inner).map((ancestor) => getBoxSignature(getStyle(ancestor)));
  const replySignatures = new Set(["", ...getBoxSignatures(reply.element)]);
  return getBoxSignatures(element).every((signature) => replySignatures.has(signature));
}

/**
 * Whether the row of `match` has a label, icon or border that the plain reply's row lacks, as a user message may.
 * @param {TextMatch} match
 * @param {TextMatch | undefined} reply
 * @param {VisualItem[]} snapshot
 */
function hasDistinctDecoration(match, reply, snapshot) {
  const getRowItems = (/** @type {TextMatch} */ rowMatch) => {
    const row = findRowElements(rowMatch);
    return snapshot.filter(({ element }) => row.some((part) => containsNode(part, element)));
  };
  const replySignatures = new Set(reply ? getRowItems(reply).map(({ signature }) => signature) : []);
  return getRowItems(match).some(
    ({ element, text, signature }) =>
      !(text && isStyledLikeReply(element, reply)) &&
      getRect(element).top < match.rect.bottom &&
      !replySignatures.has(signature),
  );
}

/**
 * Whether `text` only repeats a protocol identifier, or says that the update is not supported.
 * @param {string} text
 * @param {string[]} protocolNames
 */
function isPlaceholderText(text, protocolNames) {
  const identifier = text.replace(/^.*[:([]|[^\w/]/gs, "");
  const isRepeated = (/** @type {string} */ name) => identifier === name || (/[_/]/.test(name) && text.includes(name));
  return protocolNames.some(isRepeated) || UNSUPPORTED_NOTICE.test(text);
}

/**
 * @param {VisualItem[]} addedItems
 * @param {ParityQuery} query
 */
function summarizeItems(addedItems, { protocolNames, openingMarker }) {
  const reply = findShownText(openingMarker).at(0);
  const allText = addedItems.map(({ text }) => text).join("");
  return {
    reply,
    elements: addedItems.map(({ element }) => element),
    payload: RAW_PAYLOAD.test(allText) || PROTOCOL_KEYWORD.test(allText) ? allText : "",
    placeholders: addedItems.filter(({ text }) => isPlaceholderText(text, protocolNames)),
    isAllPlainText: addedItems.every(({ element, text }) => text && isStyledLikeReply(element, reply)),
  };
}

/**
 * Classifies an update that has no text by the items that it added.
 * @param {VisualItem[]} addedItems
 * @param {ParityQuery} query
 * @returns {Classification}
 */
export function classifyTextlessUpdate(addedItems, query) {
  if (addedItems.length === 0) return { support: "gap", elements: [] };
  const { elements, payload, placeholders, isAllPlainText } = summarizeItems(addedItems, query);
  const hasIcon = elements.some((element) => element.matches("svg *, img, audio, meter, progress, canvas"));
  const hasPlaceholder = placeholders.some(
    ({ text }) => !hasIcon || text.includes("_") || UNSUPPORTED_NOTICE.test(text),
  );
  return { support: payload || hasPlaceholder || isAllPlainText ? "fallback" : "native", elements };
}

/**
 * Classifies an update by where its texts are shown, and how they are styled.
 * @param {VisualItem[]} addedItems
 * @param {ParityQuery} query
 * @param {{ baseline: VisualItem[], snapshot: VisualItem[] }} snapshots before and after the update
 * @returns {Classification}
 */
export function classifyTextUpdate(addedItems, query, { baseline, snapshot }) {
  const { reply, elements, payload, placeholders, isAllPlainText } = summarizeItems(addedItems, query);
  const containsUpdateText = (/** @type {string} */ text) => query.texts.some((part) => text.includes(part));
  const matches = query.texts.flatMap((text) => findShownText(text));
  const formatted = matches.filter((match) => !RAW_PAYLOAD.test(getLineContext(match).line));
  const selects = addedItems.filter(({ element, text }) => element.localName === "select" && containsUpdateText(text));
  const textElements = [...formatted, ...selects].map(({ element }) => element);
  // A list of modes shows every name from the start, so something must also have changed.
  const wasShownBefore = (/** @type {HTMLElement} */ element) =>
    baseline.some((item) => item.element === element && containsUpdateText(item.text));
  if (textElements.length > 0 && (addedItems.length > 0 || !textElements.every(wasShownBefore))) {
    const isUnstyled = isAllPlainText && textElements.every((element) => isStyledLikeReply(element, reply));
    const isNative =
      query.isPlainText || !isUnstyled || formatted.some((match) => hasDistinctDecoration(match, reply, snapshot));
    return { support: isNative ? "native" : "fallback", elements: [...textElements, ...elements] };
  }
  if (containsUpdateText(document.title)) return { support: "native", elements };
  if (matches.length === formatted.length && !containsUpdateText(payload) && placeholders.length === 0)
    return { support: "gap", elements: [] };
  return { support: "fallback", elements: [...matches.map(({ element }) => element), ...elements] };
}
