// Assertions on the transcript as a whole, which the driver makes between steps.

import { hasMarker } from "../context.js";
import { getPageIndex } from "../dom/text-index.js";
import { createTextMatch } from "../dom/text-match.js";
import { ANY_MARKER, couldBeHexadecimalId, isPromptOrTitleMarker } from "../markers.js";
import { paintMonitor } from "../monitors/paints.js";
import { MAX_TEXT_MATCHES } from "../thresholds.js";
import { isShownInTranscript } from "../transcript/exclusion.js";
import { findShownText } from "../transcript/search.js";

/** @import { AssertionResult, Evaluator } from "../types.js" */

/**
 * Passes unless the transcript, as opposed to a list of conversations, shows content from another check.
 * @returns {AssertionResult}
 */
export function evaluateNoStaleContent() {
  const index = getPageIndex();
  const staleMarkers = [...index.text.matchAll(ANY_MARKER)].filter(
    ([marker]) => !couldBeHexadecimalId(marker) && !hasMarker(marker) && !isPromptOrTitleMarker(marker),
  );
  const isShown = (/** @type {RegExpExecArray} */ { index: start, 0: marker }) => {
    const match = createTextMatch(index, start, start + marker.length);
    return match !== null && isShownInTranscript(match);
  };
  return { passed: !staleMarkers.slice(-MAX_TEXT_MATCHES).some(isShown), expected: "an empty conversation" };
}

/** Whether a marker that was painted is no longer shown, as in a virtualized list. */
export function hasUnmountedMarkers() {
  return [...paintMonitor.paintedMarkers].some((marker) => findShownText(marker).length === 0);
}

/**
 * Passes on the next frame, which paints a chunk that has just arrived.
 * @returns {Evaluator}
 */
export function createNextFrameEvaluator() {
  let frameCount = 0;
  return () => ({ passed: frameCount++ > 0, needsNextFrame: true, expected: "a frame" });
}
