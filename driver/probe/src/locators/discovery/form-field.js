// Discovery of a form field by its label.

import { getVisibleControls } from "../../aria/controls.js";
import { getVisibleFields, isTextField } from "../../aria/fields.js";
import { findReadableMatches } from "../../dom/text-match.js";
import { filterInnermost } from "../../dom/tree.js";
import { turnStartSnapshot } from "../../transcript/snapshot.js";
import { filterByCaption, filterClosestInTree, selectFirstNonEmpty, shareSubtreeWithoutComposer } from "../filters.js";
import { resolveComposers } from "./composer.js";

/**
 * Returns the fields labeled `label`, or else the new fields that share the smallest subtree with that text.
 * @param {string} label
 */
export function discoverFormFields(label) {
  const composer = resolveComposers().at(0) ?? null;
  const fields = [
    ...getVisibleFields(),
    ...getVisibleControls().filter((control) =>
      control.matches("select, label, input, [role=checkbox], [role=switch]"),
    ),
  ].filter((field) => field !== composer);
  const labelElements = findReadableMatches(label).map(({ element }) => element);
  const addedFields = fields.filter((field) => !turnStartSnapshot.hasElement(field));
  const adjacentFields = filterClosestInTree(addedFields, labelElements).filter((field) =>
    labelElements.some((element) => shareSubtreeWithoutComposer(field, element, composer)),
  );
  const candidates = filterInnermost(selectFirstNonEmpty(filterByCaption(fields, label), adjacentFields));
  // An option labeled "Other" often has a text field with the same label.
  return selectFirstNonEmpty(candidates.filter(isTextField), candidates);
}
