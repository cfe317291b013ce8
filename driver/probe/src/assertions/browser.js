// The steps that read browser state outside the DOM: `script` and `clipboard`.

import { quoteTruncated } from "../strings.js";
import { CLIPBOARD_QUOTE_CHARS } from "../thresholds.js";

/** @import { AssertionResult, Evaluator } from "../types.js" */

/**
 * @param {string} source
 * @param {() => unknown} expression `source`, compiled by the driver, because a page's CSP may forbid `eval`
 * @returns {AssertionResult}
 */
export function evaluateScript(source, expression) {
  const expected = `\`${source}\` to be true`;
  try {
    const value = expression();
    if (value instanceof Promise) {
      const actual = "it returns a promise; write a synchronous expression";
      return { passed: false, isInconclusive: true, expected, actual };
    }
    return { passed: Boolean(value), expected, actual: `it is ${quoteTruncated(String(value))}` };
  } catch (error) {
    return { passed: false, isInconclusive: true, expected, actual: `it throws ${quoteTruncated(String(error))}` };
  }
}

/**
 * The clipboard can only be read asynchronously, so each evaluation starts a read and returns the previous one's result.
 * @param {string} expectedText
 * @returns {Evaluator}
 */
export function createClipboardEvaluator(expectedText) {
  const expected = `the clipboard to hold exactly ${JSON.stringify(expectedText)}`;
  /** @type {AssertionResult} */
  let result = { passed: false, needsNextFrame: true, isInconclusive: true, expected, actual: "it has not been read" };
  const readClipboard = async () => {
    const text = await navigator.clipboard.readText();
    return {
      passed: text.replace(/\n$/, "") === expectedText.replace(/\n$/, ""),
      expected,
      actual: `it holds ${JSON.stringify(text.slice(0, CLIPBOARD_QUOTE_CHARS).toWellFormed())}`,
    };
  };
  return () => {
    readClipboard().then(
      (latest) => (result = latest),
      (error) => (result = { passed: false, isInconclusive: true, expected, actual: `it cannot be read: ${error}` }),
    );
    return result;
  };
}
