// The state of the composer and of other fields, before and after the driver types.

import { isEnabled } from "../aria/controls.js";
import { getFieldValue } from "../aria/fields.js";
import { describeElement } from "../aria/name.js";
import { evaluateOnTarget } from "../assertions/target.js";
import { containsNode, getFocusedElement } from "../dom/tree.js";
import { resolveComposers } from "../locators/discovery/composer.js";
import { findCandidates } from "../locators/locate.js";
import { quoteTruncated } from "../strings.js";
import { DRAFT_SUFFIX_CHARS } from "../thresholds.js";
import { turnStartSnapshot } from "../transcript/snapshot.js";

/** @import { FieldState, Target } from "../protocol.js" */

/**
 * @param {HTMLElement} field
 * @returns {FieldState}
 */
function getFieldState(field) {
  return {
    isFocused: containsNode(field, getFocusedElement()),
    draft: getFieldValue(field),
    description: describeElement(field),
  };
}

/**
 * Passes once the field is enabled.
 * @param {Target} target
 */
export function evaluateFieldState(target) {
  return evaluateOnTarget(target, (field, description) => ({
    passed: isEnabled(field),
    expected: `${description} to be enabled`,
    actual: `${describeElement(field)} is disabled`,
    value: getFieldState(field),
  }));
}

/** @param {string} text */
function removeWhitespace(text) {
  return text.replace(/\s/g, "");
}

/**
 * Passes once the composer contains `prompt`, and the send control, if there is exactly one, is enabled.
 * @param {string} prompt
 */
export function evaluateDraftState(prompt) {
  return evaluateOnTarget({ ui: "composer" }, (composer) => {
    const draft = getFieldValue(composer);
    const sendControls = findCandidates({ ui: "send" });
    const containsPrompt = removeWhitespace(draft).includes(removeWhitespace(prompt).slice(-DRAFT_SUFFIX_CHARS));
    return {
      passed: containsPrompt && (sendControls.length !== 1 || isEnabled(sendControls[0])),
      expected: "the composer to accept the prompt",
      actual: containsPrompt
        ? `${describeElement(sendControls[0] ?? composer)} stays disabled`
        : `the composer holds ${quoteTruncated(draft)}`,
      value: { draft, containsPrompt, isEnabled: isEnabled(composer) },
    };
  });
}

/** Captures `turnStartSnapshot`, and returns the state of the composer, or null if there is none. */
export function startTurn() {
  turnStartSnapshot.capture();
  const composer = resolveComposers().at(0);
  return composer ? getFieldState(composer) : null;
}
