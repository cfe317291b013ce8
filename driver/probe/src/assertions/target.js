// Assertions need exactly one element. This turns no candidate, or several, into a failure.

import { getVisibleControls } from "../aria/controls.js";
import { getVisibleEditorElement } from "../aria/fields.js";
import { describeElement, getAccessibleName } from "../aria/name.js";
import { checkContext } from "../context.js";
import { getRect } from "../dom/layout.js";
import { getPageIndex } from "../dom/text-index.js";
import { isLoginPage } from "../locators/discovery/composer.js";
import { describeTarget, findCandidates } from "../locators/locate.js";
import { generateSelector } from "../locators/selector.js";
import { quoteTruncated } from "../strings.js";
import { CONTROL_LIST_QUOTE_CHARS, MAX_LISTED_CANDIDATES, MAX_LISTED_CONTROLS } from "../thresholds.js";
import { turnStartSnapshot } from "../transcript/snapshot.js";

/** @import { Target } from "../protocol.js" */
/** @import { AssertionResult } from "../types.js" */

/** @param {Target} target */
function explainMissingTarget(target) {
  if (target.ui === "composer" && isLoginPage()) {
    return "the page is a login page; log in with `app.cookies`, `app.storage`, a token in `app.url`, or steps under `open`";
  }
  const configured = target.ui && checkContext.configuredTargets[target.ui];
  if (configured) return `nothing shown matches \`ui.${target.ui}\`, ${describeTarget(configured)}`;
  if (target.ui === "composer") {
    const { text } = getPageIndex();
    const content = text.trim() ? `reads ${quoteTruncated(text)}` : "is blank";
    return `the page has no composer, and ${content}; add the steps that lead to it under \`open\`, or name it as \`ui.composer\``;
  }
  const isDiscovered = Boolean(target.choice || target.ui);
  const names = getVisibleControls()
    .filter((control) => !isDiscovered || !turnStartSnapshot.hasControl(control))
    .map(getAccessibleName)
    .filter(Boolean)
    .map((name) => quoteTruncated(name, CONTROL_LIST_QUOTE_CHARS));
  if (names.length === 0) return "there is none";
  const subject = isDiscovered ? "the controls added during the turn" : "the page's controls";
  return `there is none; ${subject} are ${[...new Set(names)].slice(-MAX_LISTED_CONTROLS).join(", ")}`;
}

/**
 * @param {Target} target
 * @param {HTMLElement[]} candidates
 */
function explainAmbiguousTarget(target, candidates) {
  const permissionKey = target.choice?.startsWith("allow") ? "allow" : "reject";
  const key = target.choice ? permissionKey : target.ui;
  const lines = candidates.slice(0, MAX_LISTED_CANDIDATES).map((element, index) => {
    const selector = `{ css: ${JSON.stringify(generateSelector(element))} }`;
    return `\n  ${index + 1}. ${describeElement(element)}: ${key ? `ui: { ${key}: ${selector} }` : selector}`;
  });
  return `${candidates.length} candidates, numbered in the screenshot; select one with one of these lines:${lines.join("")}`;
}

/**
 * Returns the one element for `target`, or a failure that says why there is not exactly one.
 * @param {Target} target
 * @returns {{ element: HTMLElement } | { failure: AssertionResult<never> }}
 */
export function locateTarget(target) {
  const candidates = findCandidates(target);
  if (candidates.length === 1) return { element: candidates[0] };
  const expected = describeTarget(target);
  if (candidates.length === 0)
    return { failure: { passed: false, isMissing: true, expected, actual: () => explainMissingTarget(target) } };
  return {
    failure: {
      passed: false,
      isInconclusive: true,
      expected,
      actual: () => explainAmbiguousTarget(target, candidates),
      rects: candidates.slice(0, MAX_LISTED_CANDIDATES).map((element) => getRect(getVisibleEditorElement(element))),
    },
  };
}

/**
 * Calls `evaluate` with the one element for `target`. By default the result outlines that element.
 * @template Value
 * @param {Target} target
 * @param {(element: HTMLElement, description: string) => AssertionResult<Value>} evaluate
 * @returns {AssertionResult<Value>}
 */
export function evaluateOnTarget(target, evaluate) {
  const located = locateTarget(target);
  if ("failure" in located) return located.failure;
  return { rects: [getRect(located.element)], ...evaluate(located.element, describeTarget(target)) };
}

/**
 * Returns a passing result that only carries `value`.
 * @template Value
 * @param {Value} value
 * @returns {AssertionResult<Value>}
 */
export function createSuccess(value) {
  return { passed: true, expected: "", value };
}

/**
 * Returns an evaluator whose value, if there is one, is converted by `convert`.
 * @template Input, Output
 * @param {() => AssertionResult<Input>} evaluate
 * @param {(value: Input) => Output} convert
 * @returns {() => AssertionResult<Output>}
 */
export function mapValue(evaluate, convert) {
  return () => {
    const { value, ...result } = evaluate();
    return value === undefined ? result : { ...result, value: convert(value) };
  };
}
