// The regions whose changes a screen reader announces.

import { findAncestor } from "../dom/tree.js";

const LIVE_SELECTOR = "[aria-live=polite], [aria-live=assertive], [role=log], [role=status], [role=alert], output";
const SILENCED_SELECTOR = "[aria-live=off], [aria-hidden=true], [hidden]";
const LIVE_OR_SILENCED_SELECTOR = `${LIVE_SELECTOR}, ${SILENCED_SELECTOR}`;

/** @param {HTMLElement} element */
export function isInLiveRegion(element) {
  const region = findAncestor(element, (ancestor) => ancestor.matches(LIVE_OR_SILENCED_SELECTOR));
  return region !== null && !region.matches(SILENCED_SELECTOR);
}

/** @param {HTMLElement} element */
export function isInDialog(element) {
  const dialog = findAncestor(element, (ancestor) =>
    ancestor.matches("dialog[open], [role=dialog], [role=alertdialog]"),
  );
  return dialog !== null;
}
