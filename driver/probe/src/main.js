// The probe's entry point. The driver injects its bundle into every document, before the app's own scripts.

import { findCrossOriginFrames } from "./actions/frames.js";
import { writeGuard } from "./actions/write-guard.js";
import { checkContext } from "./context.js";
import { invalidateCaches } from "./dom/cache.js";
import { overrideWindowSize } from "./dom/window-size.js";
import { parseJson, serializeJson } from "./json.js";
import { activityMonitor } from "./monitors/activity.js";
import { getPageTime } from "./monitors/frame-scheduler.js";
import { paintMonitor } from "./monitors/paints.js";
import { OPERATIONS } from "./operations.js";
import { livePageState } from "./wait/page-state.js";
import { Waiter } from "./wait/waiter.js";

/** @import { Operations, ProbeContext, ProbeFailureKind, ProbeResponse, ProbeResult, WaitOptions } from "./protocol.js" */
/** @import { AssertionResult } from "./types.js" */

/** @typedef {{ operation: keyof Operations, argument: never, context: ProbeContext, wait: WaitOptions }} ProbeRequest */

const waiter = new Waiter(livePageState);

/**
 * @param {AssertionResult} result
 * @returns {ProbeFailureKind}
 */
function getFailureKind({ isInconclusive, isMissing, missingText }) {
  if (isInconclusive) return "inconclusive";
  if (missingText) return "missingText";
  return isMissing ? "missing" : "mismatch";
}

/**
 * @param {AssertionResult} result
 * @returns {ProbeResult<unknown>}
 */
function encodeResult(result) {
  const { passed, expected, actual = "", rects = [], value = null } = result;
  if (passed) return { status: "passed", value };
  const failure = {
    kind: getFailureKind(result),
    expected,
    actual: typeof actual === "function" ? actual() : actual,
    rects: typeof rects === "function" ? rects() : rects,
  };
  return { status: "failed", failure, value };
}

/** @param {unknown} error */
function encodeError(error) {
  // A `SyntaxError` comes from a step's selector or pattern, so the probe's stack would not help.
  const cause = error instanceof Error && error.name !== "SyntaxError" ? error.stack : error;
  return encodeResult({
    passed: false,
    isInconclusive: true,
    expected: "the page to be readable",
    actual: String(cause),
  });
}

/** The page may have navigated by itself to a new document, which at first has no root element. */
async function waitUntilParsed() {
  if (document.readyState !== "loading") return;
  await new Promise((resolve) => document.addEventListener("readystatechange", resolve, { once: true }));
}

/**
 * @param {string} requestJson a `ProbeRequest`
 * @param {() => unknown} expression the compiled source of a `script` step
 * @returns {Promise<string>} a `ProbeResponse`
 */
async function handleRequest(requestJson, expression) {
  const startTime = getPageTime();
  /** @type {ProbeRequest} */
  const { operation, argument, context, wait } = parseJson(requestJson);
  checkContext.update(context);
  await waitUntilParsed();
  paintMonitor.start();
  let result;
  let idleMs = 0;
  try {
    const outcome = await waiter.waitUntil(OPERATIONS[operation](argument, expression), wait);
    result = encodeResult(outcome.result);
    idleMs = outcome.idleMs;
  } catch (error) {
    result = encodeError(error);
  }
  const clock = { timeOrigin: performance.timeOrigin, startMs: startTime, endMs: getPageTime() };
  /** @type {ProbeResponse<unknown>} */
  const response = { result, idleMs, clock, paints: paintMonitor.takeTimestamps() };
  return serializeJson(response);
}

async function handleFramesRequest() {
  await waitUntilParsed();
  invalidateCaches();
  return findCrossOriginFrames();
}

overrideWindowSize();
paintMonitor.install();
activityMonitor.install();
writeGuard.install(frameElement ? Reflect.get(parent, "__understudy")?.guardState : undefined);
Object.defineProperty(window, "__understudy", {
  value: {
    answer: handleRequest,
    frames: handleFramesRequest,
    guardState: writeGuard.state,
    // For bench/rows/page.mjs.
    paints: { painted: paintMonitor.paintedMarkers, stamps: paintMonitor.timestamps, cost: paintMonitor.cost },
  },
  configurable: true,
});
