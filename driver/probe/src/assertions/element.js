// The steps about the state of one element: `present`, `enabled`, `named`, `focus` and `value`.

import { hasFocus, isEnabled } from "../aria/controls.js";
import { getFieldValue } from "../aria/fields.js";
import { describeElement, getAccessibleName } from "../aria/name.js";
import { getFocusedElement } from "../dom/tree.js";
import { hasLetterOrDigit, quoteTruncated } from "../strings.js";
import { evaluateOnTarget } from "./target.js";

/** @import { Target, ValueAssertion } from "../protocol.js" */

/** @param {Target} target */
export function evaluatePresent(target) {
  return evaluateOnTarget(target, (element, description) => ({
    passed: true,
    expected: `${description} to be shown`,
    actual: `there is ${describeElement(element)}`,
  }));
}

/** @param {Target} target */
export function evaluateEnabled(target) {
  return evaluateOnTarget(target, (element, description) => {
    const passed = isEnabled(element);
    return {
      passed,
      expected: `${description} to be enabled`,
      actual: `${describeElement(element)} is ${passed ? "enabled" : "disabled"}`,
    };
  });
}

/** @param {Target} target */
export function evaluateNamed(target) {
  return evaluateOnTarget(target, (element, description) => ({
    passed: hasLetterOrDigit(getAccessibleName(element)),
    expected: `${description} to have an accessible name`,
    actual: `it is ${describeElement(element)}`,
  }));
}

/** @param {Target} target */
export function evaluateFocus(target) {
  return evaluateOnTarget(target, (element, description) => {
    const focused = getFocusedElement();
    return {
      passed: hasFocus(element),
      expected: `${description} to have the focus`,
      actual: focused && focused.localName !== "body" ? `a <${focused.localName}> has it` : "nothing has it",
    };
  });
}

/** @param {ValueAssertion} assertion */
export function evaluateValue({ of: target, is: exactText, contains }) {
  return evaluateOnTarget(target, (field, description) => {
    const value = getFieldValue(field);
    const trimmed = value.trim();
    return {
      passed:
        (exactText === undefined || trimmed === exactText.trim()) &&
        (contains === undefined || trimmed.includes(contains)),
      value,
      expected: `${description} to hold ${quoteTruncated(exactText ?? contains ?? "")}`,
      actual: trimmed ? `it holds ${quoteTruncated(trimmed)}` : "it is empty",
    };
  });
}
