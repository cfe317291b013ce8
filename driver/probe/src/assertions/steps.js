// Maps each assertion of the protocol to its evaluator.

import { createLookEvaluator, evaluateIdle } from "./appearance.js";
import { createClipboardEvaluator, evaluateScript } from "./browser.js";
import { evaluateEnabled, evaluateFocus, evaluateNamed, evaluatePresent, evaluateValue } from "./element.js";
import { evaluateFits, evaluateMeasure } from "./layout.js";
import { createPinEvaluator, evaluateAnchored } from "./position.js";
import { evaluateContrast, evaluateLink, evaluateStyled } from "./text-style.js";
import { mapValue } from "./target.js";
import { createSeeEvaluator, evaluateAnnounced, evaluateNotSee, evaluateOrder, evaluateSelected } from "./text.js";

/** @import { Assertion, SavedValue } from "../protocol.js" */
/** @import { Evaluator } from "../types.js" */
/** @import { Condition } from "../wait/waiter.js" */

/** @param {string} expected */
function negateExpectation(expected) {
  const negated = expected.replace(/ to (?=(be|have|hold|look|reach|stay|lie)\b)/, " not to ");
  return negated === expected ? `the opposite of: ${expected}` : negated;
}

/**
 * @param {Assertion} assertion
 * @param {() => unknown} expression
 * @returns {Evaluator}
 */
function createNegatedEvaluator(assertion, expression) {
  const { evaluate } = createAssertionCondition(assertion, expression);
  return () => {
    const result = evaluate();
    if (result.isInconclusive || result.needsNextFrame) return { ...result, passed: false, value: undefined };
    const passed = !result.passed;
    if (assertion.type === "idle") return { passed, expected: "the turn to look busy", actual: "nothing does" };
    const { expected, actual = "it is so", rects } = result;
    return { passed, expected: negateExpectation(expected), actual, rects };
  };
}

/**
 * Returns the evaluator of an assertion that saves no value.
 * @param {Exclude<Assertion, { type: "look" | "pin" }>} assertion
 * @param {() => unknown} expression
 * @returns {Evaluator}
 */
function createEvaluator(assertion, expression) {
  switch (assertion.type) {
    case "see":
      return createSeeEvaluator(assertion);
    case "notSee":
      return () => evaluateNotSee(assertion);
    case "announced":
      return () => evaluateAnnounced(assertion);
    case "order":
      return () => evaluateOrder(assertion.texts);
    case "selected":
      return () => evaluateSelected(assertion.text);
    case "styled":
      return () => evaluateStyled(assertion);
    case "contrast":
      return () => evaluateContrast(assertion.texts);
    case "link":
      return () => evaluateLink(assertion);
    case "measure":
      return () => evaluateMeasure(assertion);
    case "fits":
      return evaluateFits;
    case "idle":
      return evaluateIdle;
    case "anchored":
      return () => evaluateAnchored(assertion);
    case "present":
      return () => evaluatePresent(assertion.target);
    case "enabled":
      return () => evaluateEnabled(assertion.target);
    case "named":
      return () => evaluateNamed(assertion.target);
    case "focus":
      return () => evaluateFocus(assertion.target);
    case "value":
      return () => evaluateValue(assertion);
    case "clipboard":
      return createClipboardEvaluator(assertion.text);
    case "script":
      return () => evaluateScript(assertion.source, expression);
    case "not":
      return createNegatedEvaluator(assertion.assertion, expression);
  }
}

/**
 * @param {Assertion} assertion
 * @param {() => unknown} expression the compiled source of a `script` step
 * @returns {Condition<SavedValue | null>}
 */
export function createAssertionCondition(assertion, expression) {
  if (assertion.type === "look")
    return { evaluate: mapValue(createLookEvaluator(assertion), (appearance) => ({ appearance })) };
  if (assertion.type === "pin")
    return { evaluate: mapValue(createPinEvaluator(assertion.target), (position) => ({ position })) };
  const isNegative =
    ["notSee", "anchored", "not"].includes(assertion.type) || (assertion.type === "see" && assertion.count === 0);
  return { evaluate: mapValue(createEvaluator(assertion, expression), () => null), isNegative };
}
