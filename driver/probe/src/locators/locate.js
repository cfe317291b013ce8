// Resolves a target to its candidate elements. Callers never choose between several candidates.

import { findEnclosingControl, isEnabled } from "../aria/controls.js";
import { checkContext } from "../context.js";
import { containsNode, getCommonAncestor } from "../dom/tree.js";
import { quoteTruncated } from "../strings.js";
import { resolveTranscriptContainer } from "../transcript/container.js";
import { findShownMarkers, findShownText } from "../transcript/search.js";
import { resolveComposers } from "./discovery/composer.js";
import { discoverFormFields } from "./discovery/form-field.js";
import { discoverJumpControls } from "./discovery/jump.js";
import { discoverConversationEntries, discoverNamedControls } from "./discovery/named.js";
import { discoverPermissionControls } from "./discovery/permission.js";
import { discoverSendControls } from "./discovery/send.js";
import { discoverStopControls } from "./discovery/stop.js";
import { findExplicitTarget } from "./explicit.js";
import { filterClosestToText, selectFirstNonEmpty } from "./filters.js";

/** @import { Target } from "../protocol.js" */

/**
 * The discovery strategy for each `ui` name. Any other name is a key of `CONTROL_CAPTIONS`.
 * @type {Record<string, (() => HTMLElement[]) | undefined>}
 */
const DISCOVERY_STRATEGIES = {
  root: () => [document.documentElement],
  send: discoverSendControls,
  stop: discoverStopControls,
  jump: discoverJumpControls,
  conversation: discoverConversationEntries,
  transcript: () => [resolveTranscriptContainer()?.element ?? []].flat(),
  allow: () => discoverPermissionControls("allow_once"),
  reject: () => discoverPermissionControls("reject_once"),
  reveal: () => [],
};

/** @param {string} name */
function findUiControls(name) {
  const configured = checkContext.configuredTargets[name];
  if (configured) return findExplicitTarget(configured).map((element) => findEnclosingControl(element) ?? element);
  return DISCOVERY_STRATEGIES[name]?.() ?? discoverNamedControls(name);
}

/**
 * Whether `control` shares a subtree with `text` that contains no other marker.
 * @param {HTMLElement} control
 * @param {string} text
 */
function belongsOnlyToText(control, text) {
  const otherMarkers = findShownMarkers().filter((match) => !text.includes(match.text));
  const subtrees = findShownText(text).map(({ element }) => getCommonAncestor(control, element));
  return subtrees.some((subtree) => !otherMarkers.some(({ element }) => containsNode(subtree, element)));
}

/**
 * @param {Target} target
 * @returns {HTMLElement[]}
 */
export function findCandidates(target) {
  const { ui, choice, field, near } = target;
  if (choice) return discoverPermissionControls(choice, near);
  if (ui === "composer") return resolveComposers();
  let candidates;
  if (field) candidates = discoverFormFields(field);
  else if (ui) candidates = findUiControls(ui);
  else candidates = findExplicitTarget(target);
  if (near) candidates = filterClosestToText(candidates, near);
  // A button that copies the whole message is not the code block's.
  if (near && ui === "copy") candidates = candidates.filter((control) => belongsOnlyToText(control, near));
  return candidates.length > 1 ? selectFirstNonEmpty(candidates.filter(isEnabled), candidates) : candidates;
}

/**
 * Formats `target` for a failure message.
 * @param {Target} target
 */
export function describeTarget({ ui, choice, field, css, text }) {
  if (choice) return `a control for the option ${quoteTruncated(choice)}`;
  if (field) return `the field ${quoteTruncated(field)}`;
  if (ui === "composer") return "the composer";
  if (ui === "jump") return "a control that returns to the newest text";
  if (ui) return `the ${ui.replace("_", " ")} control`;
  return [css && `\`${css}\``, text && quoteTruncated(text)].filter(Boolean).join(" with ");
}
