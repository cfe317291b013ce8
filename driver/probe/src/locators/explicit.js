// Elements that a scenario or the configuration identifies by text or CSS selector.

import { findEnclosingControl, findOptionIndex, getVisibleControls } from "../aria/controls.js";
import { getVisibleFields } from "../aria/fields.js";
import { checkContext } from "../context.js";
import { getPageIndex, getRenderedText } from "../dom/text-index.js";
import { findReadableMatches } from "../dom/text-match.js";
import { containsNode, filterInnermost, findAncestor, isElement } from "../dom/tree.js";
import { isElementVisible } from "../dom/visibility.js";
import { createTextPattern } from "../strings.js";
import { filterByCaption, normalizeCaption, selectFirstNonEmpty } from "./filters.js";

/** @import { Target } from "../protocol.js" */

/** @param {string} selector */
function findBySelector(selector) {
  const elements = getPageIndex().elements.filter((element) => element.matches(selector));
  const visible = elements.filter(isElementVisible);
  if (visible.length > 0) return visible;
  // A wrapper may have no box of its own.
  return elements.filter((element) => [...element.children].filter(isElement).some(isElementVisible));
}

/**
 * Returns the controls and fields labeled `text`, or else each `<select>` with such an option, or else any element.
 * @param {string} text
 */
function findByText(text) {
  const controls = filterInnermost(filterByCaption([...getVisibleControls(), ...getVisibleFields()], text));
  if (controls.length > 0) return controls;
  const selects = getVisibleControls().filter((control) => findOptionIndex(control, text) >= 0);
  if (selects.length > 0) return selects;
  const pattern = createTextPattern(text);
  const containers = findReadableMatches(text).map(
    ({ element }) =>
      findEnclosingControl(element) ??
      findAncestor(element, (ancestor) => getRenderedText(ancestor).search(pattern) >= 0) ??
      element,
  );
  const exactMatches = containers.filter(
    (container) => normalizeCaption(getRenderedText(container)) === normalizeCaption(text),
  );
  return filterInnermost(selectFirstNonEmpty(exactMatches, containers));
}

/**
 * @param {Target} target only `css` and `text` are used
 * @returns {HTMLElement[]}
 */
export function findExplicitTarget({ css, text }) {
  if (!css) return text ? findByText(text) : [];
  const elements = findBySelector(css);
  return text ? filterInnermost(filterByCaption(elements, text)) : elements;
}

/**
 * Keeps the elements inside `ui.root`, or all if it is not configured.
 * @param {HTMLElement[]} elements
 */
export function filterInsideRoot(elements) {
  const { root: rootTarget } = checkContext.configuredTargets;
  if (!rootTarget) return elements;
  const roots = findExplicitTarget(rootTarget);
  return elements.filter((element) => roots.some((root) => containsNode(root, element)));
}
