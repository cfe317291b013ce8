// Whether a real agent's tool calls are shown by name. They have no markers, so occurrences are counted.

import { hasMarker } from "../context.js";
import { findMatches, getLineContext } from "../dom/text-match.js";
import { createTextPattern } from "../strings.js";
import { isPromptEcho, isShownInTranscript } from "../transcript/exclusion.js";
import { turnStartSnapshot } from "../transcript/snapshot.js";

/** @import { FindToolNames, ToolName, ToolNameStatus } from "../protocol.js" */
/** @import { AssertionResult } from "../types.js" */

/**
 * @param {ToolName} name
 * @param {FindToolNames} query
 * @returns {ToolNameStatus}
 */
function getToolNameStatus({ text, otherUseCount }, { shownText, possiblyShownText }) {
  // Whole words only, or "Ready" would count as the name of a call to `read`.
  const pattern = new RegExp(`(?<![a-z\\d])${createTextPattern(text).source}(?![a-z\\d])`, "giu");
  const matches = findMatches(pattern).filter((match) => {
    const { before, after } = getLineContext(match);
    const isInPrompt = isPromptEcho(match) && hasMarker(before + after);
    return isShownInTranscript(match) && !turnStartSnapshot.hasText(match.node) && !isInPrompt;
  });
  const minOtherCount = shownText.match(pattern)?.length ?? 0;
  const maxOtherCount = minOtherCount + (possiblyShownText.match(pattern)?.length ?? 0) + otherUseCount;
  if (matches.filter((match) => !isPromptEcho(match)).length > maxOtherCount) return "shown";
  return matches.length > minOtherCount ? "ambiguous" : "missing";
}

/**
 * Passes if each tool call is shown under one of its names.
 * @param {FindToolNames} query
 * @returns {AssertionResult<ToolNameStatus[]>}
 */
export function evaluateToolNames(query) {
  const value = query.toolCalls.map((names) => {
    const statuses = names.map((name) => getToolNameStatus(name, query));
    return /** @type {const} */ (["shown", "ambiguous"]).find((status) => statuses.includes(status)) ?? "missing";
  });
  return { passed: value.every((status) => status === "shown"), expected: "each to be named", value };
}
