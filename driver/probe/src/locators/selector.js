// CSS selectors to suggest for the configuration when a target is ambiguous.

import { getPageIndex } from "../dom/text-index.js";
import { getAncestors } from "../dom/tree.js";
import { MAX_DESCENDANT_SELECTORS } from "../thresholds.js";

/** Matches ids that frameworks generate, such as React's `:r1:` and `«r1»`. */
const GENERATED_ID = /\d{3}|[:«]/;

/** @param {HTMLElement} element */
function getSimpleSelectors(element) {
  const { id, localName, classList } = element;
  return [
    ...(id && !GENERATED_ID.test(id) ? [`#${CSS.escape(id)}`] : []),
    ...["data-testid", "name", "aria-label", "placeholder"].flatMap((name) => {
      const value = element.getAttribute(name);
      return value ? [`${localName}[${name}=${JSON.stringify(value)}]`] : [];
    }),
    ...[...classList].map((name) => `${localName}.${CSS.escape(name)}`),
  ];
}

/** @param {HTMLElement} element */
function getNthChildSelector(element) {
  return `${element.localName}:nth-child(${[...(element.parentNode?.children ?? [])].indexOf(element) + 1})`;
}

/** @param {string} selector */
function isUniqueSelector(selector) {
  return getPageIndex().elements.filter((element) => element.matches(selector)).length === 1;
}

/**
 * Returns a selector that matches `element` and no other rendered element.
 * @param {HTMLElement} element
 */
export function generateSelector(element) {
  const ownSelectors = getSimpleSelectors(element);
  const ancestors = getAncestors(element).filter((ancestor) => ancestor.getRootNode() === element.getRootNode());
  const descendantSelectors = ancestors
    .slice(1)
    .flatMap(getSimpleSelectors)
    .flatMap((outer) => [...ownSelectors, element.localName].map((inner) => `${outer} ${inner}`));
  return (
    [...ownSelectors, ...descendantSelectors.slice(0, MAX_DESCENDANT_SELECTORS)].find(isUniqueSelector) ??
    ancestors.reverse().map(getNthChildSelector).join(" > ")
  );
}
