// The elements that a user can click, and their state.

import { getRole } from "dom-accessibility-api";

import { memoizeByElement } from "../dom/cache.js";
import { getStyle } from "../dom/style.js";
import { getPageIndex } from "../dom/text-index.js";
import { containsNode, findAncestor, getFocusedElement } from "../dom/tree.js";
import { isElementVisible } from "../dom/visibility.js";

const CONTROL_ROLES = new Set([
  "button",
  "checkbox",
  "link",
  "menuitem",
  "menuitemcheckbox",
  "menuitemradio",
  "option",
  "radio",
  "switch",
  "tab",
]);

/** These take clicks whatever their `role` attribute says. */
const NATIVE_CONTROL_SELECTOR = [
  "button, a[href], summary, select, [onclick], label:has(input[type=radio], input[type=checkbox])",
  "input:is([type=button], [type=submit], [type=image], [type=radio], [type=checkbox])",
].join(", ");

/**
 * Returns the control of a `<label>`, and null for any other element.
 * @param {HTMLElement} element
 */
export function getLabeledControl(element) {
  return element.localName === "label" ? /** @type {HTMLLabelElement} */ (element).control : null;
}

/** @param {HTMLElement} element */
export function isControl(element) {
  return (
    element.matches(NATIVE_CONTROL_SELECTOR) ||
    (element.hasAttribute("role") && CONTROL_ROLES.has(getRole(element) ?? "")) ||
    getPageIndex().pointerCursorRoots.has(element) ||
    Boolean(getLabeledControl(element)?.matches("[type=radio], [type=checkbox]"))
  );
}

/**
 * Returns the control that is, or contains, `element`.
 * @param {HTMLElement} element
 */
export function findEnclosingControl(element) {
  return findAncestor(element, isControl);
}

const getCachedVisibleControls = memoizeByElement(() => {
  const controls = getPageIndex().elements.filter((element) => isControl(element) && isElementVisible(element));
  const visible = new Set(controls);
  const hasVisibleLabel = (/** @type {HTMLElement} */ control) =>
    Array.from(/** @type {HTMLInputElement} */ (control).labels ?? []).some((label) => visible.has(label));
  return controls.filter((control) => !hasVisibleLabel(control));
});

/**
 * Returns every visible control. A visible `<label>` replaces its radio button or checkbox. Do not modify the array.
 * @returns {HTMLElement[]}
 */
export function getVisibleControls() {
  return getCachedVisibleControls(document.documentElement);
}

/** @param {HTMLElement} element */
export function isEnabled(element) {
  if (element.matches(":disabled, input[readonly], textarea[readonly], [aria-readonly=true]")) return false;
  if (getLabeledControl(element)?.matches(":disabled")) return false;
  if (getStyle(element).pointerEvents === "none") return false;
  const modal = [...element.ownerDocument.querySelectorAll("dialog:modal")].at(-1);
  if (modal && !containsNode(modal, element)) return false;
  return !findAncestor(element, (ancestor) => ancestor.matches("[aria-disabled=true], [inert]"));
}

/**
 * Whether the focus is in `element`, or on the control that it labels.
 * @param {HTMLElement} element
 */
export function hasFocus(element) {
  const focused = getFocusedElement();
  return focused !== null && (containsNode(element, focused) || getLabeledControl(element) === focused);
}

/** @typedef {boolean | string | null} SettingState */

/**
 * Returns the state of a switch, checkbox or toggle button, or the selected label of a `<select>`. Otherwise null.
 * @param {HTMLElement} element
 * @returns {SettingState}
 */
export function getSettingState(element) {
  const control = getLabeledControl(element) ?? element;
  if (control.localName === "select")
    return /** @type {HTMLSelectElement} */ (control).selectedOptions[0]?.text ?? null;
  if (control.matches("input[type=checkbox]")) return /** @type {HTMLInputElement} */ (control).checked;
  if (control.matches("[role=radio], [role=menuitemradio]")) return null;
  const state = control.getAttribute("aria-checked") ?? control.getAttribute("aria-pressed");
  return state === null ? null : state === "true";
}

/**
 * Returns the index, among the enabled options of a `<select>`, of the first that contains `label`. Otherwise -1.
 * @param {HTMLElement} element
 * @param {string} label
 */
export function findOptionIndex(element, label) {
  if (element.localName !== "select") return -1;
  return [.../** @type {HTMLSelectElement} */ (element).options]
    .filter((option) => !option.disabled)
    .findIndex((option) => option.text.includes(label));
}
