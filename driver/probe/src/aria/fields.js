// The elements that a user can type into.

import { getWidth } from "../dom/geometry.js";
import { getRect } from "../dom/layout.js";
import { buildTextIndex, getPageIndex } from "../dom/text-index.js";
import { getAncestors, getParent } from "../dom/tree.js";
import { isElementVisible } from "../dom/visibility.js";
import {
  MAX_EDITOR_ANCESTORS,
  MAX_EDITOR_HEIGHT_PX,
  MAX_INPUT_PROXY_WIDTH_PX,
  MAX_INPUT_PROXY_WRAPPERS,
  MIN_EDITOR_WIDTH_PX,
} from "../thresholds.js";

/** @param {HTMLElement} element */
export function isTextField(element) {
  if (element.localName === "input")
    return /^(text|search|email|url|tel|number|password)$/.test(/** @type {HTMLInputElement} */ (element).type);
  const isEditingHost = element.isContentEditable && !getParent(element)?.isContentEditable;
  return isEditingHost || element.matches("textarea, [role=textbox]") || Boolean(Reflect.get(element, "editContext"));
}

/**
 * Returns the element that the user sees for `field`. Some code editors take input through a tiny hidden `<textarea>`
 * inside the editor's own element.
 * @param {HTMLElement} field
 */
export function getVisibleEditorElement(field) {
  if (isElementVisible(field) || field.matches("input, [aria-hidden=true]")) return field;
  const ancestors = getAncestors(field).slice(1);
  const isInputProxy =
    getWidth(getRect(field)) < MAX_INPUT_PROXY_WIDTH_PX ||
    ancestors.slice(0, MAX_INPUT_PROXY_WRAPPERS).some((wrapper) => wrapper.offsetWidth < MAX_INPUT_PROXY_WIDTH_PX);
  if (!isInputProxy) return field;
  const isEditor = (/** @type {HTMLElement} */ element) =>
    element.offsetWidth > MIN_EDITOR_WIDTH_PX &&
    element.offsetHeight < MAX_EDITOR_HEIGHT_PX &&
    isElementVisible(element);
  return ancestors.slice(0, MAX_EDITOR_ANCESTORS).find(isEditor) ?? field;
}

export function getVisibleFields() {
  return getPageIndex().elements.filter(
    (element) => isTextField(element) && isElementVisible(getVisibleEditorElement(element)),
  );
}

/** @param {HTMLElement} field */
export function getFieldValue(field) {
  if ("value" in field && typeof field.value === "string") return field.value;
  // Editors render their placeholder as text that is not editable.
  const hasTypedText = buildTextIndex(field).segments.some(
    ({ element, node }) => node.data.trim() && (element.isContentEditable || !field.isContentEditable),
  );
  return hasTypedText ? field.innerText.replace(/\u00a0/g, " ").replace(/[\u200b\ufeff]/g, "") : "";
}
