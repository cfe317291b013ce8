// Discovery of the control for a permission option, with the agent's label or with the UI's own.

import { findOptionIndex, getVisibleControls, isEnabled } from "../../aria/controls.js";
import { getCaptions, getIconKeywords } from "../../aria/name.js";
import { checkContext, findMarkers, hasMarker } from "../../context.js";
import { getRect } from "../../dom/layout.js";
import { getPageIndex } from "../../dom/text-index.js";
import { containsNode, filterInnermost, getCommonAncestor } from "../../dom/tree.js";
import { isElementVisible } from "../../dom/visibility.js";
import { MAX_CONTROLS_PER_CARD, MAX_OPTION_CAPTIONS_CHARS, MAX_OPTION_DISTANCE_PX } from "../../thresholds.js";
import { findShownText } from "../../transcript/search.js";
import { turnStartSnapshot } from "../../transcript/snapshot.js";
import { findExplicitTarget } from "../explicit.js";
import {
  filterByCaption,
  filterClosestInTree,
  filterInSameGroup,
  filterWithinDistance,
  selectFirstNonEmpty,
  shareSubtreeWithoutComposer,
} from "../filters.js";
import { CONTROL_CAPTIONS, KEYWORDS } from "./keywords.js";

/** @import { PermissionOption, PermissionRequest } from "../../protocol.js" */

/**
 * Returns the request and the option that a step refers to.
 * @param {string} choice an option's label, id or kind
 * @param {string} [near] text from the title of the request's tool call
 */
export function findPermissionOption(choice, near) {
  const requests = checkContext.permissionRequests.filter(
    ({ titleTexts }) => !near || titleTexts.some((text) => text.includes(near) || near.includes(text)),
  );
  for (const request of requests) {
    for (const key of /** @type {const} */ (["name", "id", "kind"])) {
      const option = request.options.find((candidate) => candidate[key] === choice);
      if (option) return { request, option };
    }
  }
  return null;
}

/** @param {PermissionRequest} request */
function findTitleElements(request) {
  return request.titleTexts.flatMap((text) => findShownText(text)).map(({ element }) => element);
}

/**
 * Returns the kind of option that the caption or icon of `control` stands for, or null.
 * @param {HTMLElement} control
 */
function inferOptionKind(control) {
  const captions = getCaptions(control).join(" ").replaceAll("_", " ");
  // A marker belongs to the agent's own text.
  if (captions.length > MAX_OPTION_CAPTIONS_CHARS || hasMarker(captions)) return null;
  const hasWordOrSymbol = /\p{L}{2}|[✓✔✕✗✘×👍👎]/u.test(captions);
  const text = hasWordOrSymbol ? captions : getIconKeywords(control).replace(/\b(x|xmark|close)\b/g, "no");
  const scope = KEYWORDS.always.test(text) ? "always" : "once";
  if (KEYWORDS.reject.test(text.replace(/(don['’]?t|do not|never) ask.*/i, ""))) return `reject_${scope}`;
  return KEYWORDS.allow.test(text) ? `allow_${scope}` : null;
}

/**
 * Pairs each of `controls` with the kind of option that it stands for.
 * @param {HTMLElement[]} controls
 */
function classifyControls(controls) {
  const classified = controls.map((control) => ({ control, kind: inferOptionKind(control) }));
  if (classified.some(({ kind }) => kind?.startsWith("reject"))) return classified;
  // Next to an allow control, and with no explicit reject control, "Cancel" rejects. Next to the composer it is Stop.
  const allowControls = classified.filter(({ kind }) => kind).map(({ control }) => control);
  return classified.map(({ control, kind }) => {
    const isCancel = getCaptions(control).some((caption) => CONTROL_CAPTIONS.dismiss.test(caption));
    return { control, kind: isCancel && filterInSameGroup(allowControls, control).length > 0 ? "reject_once" : kind };
  });
}

/**
 * Whether any control has one of the agent's labels for `request` or for another open request.
 * @param {PermissionRequest} request
 */
function showsAgentLabels(request) {
  return checkContext.permissionRequests
    .filter((other) => other.isOpen || other === request)
    .flatMap(({ options }) => options)
    .some(({ name }) => hasMarker(name) && filterByCaption(getVisibleControls(), name).length > 0);
}

/**
 * Returns the controls for `option` in a UI that replaces the agent's labels with its own.
 * @param {PermissionRequest} request
 * @param {PermissionOption} option
 */
function findRelabeledControls(request, option) {
  // A UI that shows the agent's labels, but not this one, has dropped the option.
  if (showsAgentLabels(request)) return [];
  const isAllow = option.kind.startsWith("allow");
  const configured = checkContext.configuredTargets[isAllow ? "allow" : "reject"];
  if (configured && option.kind.endsWith("_once")) return findExplicitTarget(configured);
  if (request.options.find(({ kind }) => kind === option.kind) !== option) return [];

  const controls = getVisibleControls();
  const titleElements = turnStartSnapshot.isCaptured ? [] : findTitleElements(request);
  const mayBelongToRequest = (/** @type {HTMLElement} */ control) =>
    turnStartSnapshot.isCaptured
      ? !turnStartSnapshot.hasControl(control)
      : titleElements.some((title) => shareSubtreeWithoutComposer(control, title));
  const classified = classifyControls(controls.filter(mayBelongToRequest));
  const candidates = classified.filter(({ kind }) => kind === option.kind).map(({ control }) => control);

  // A single "Run" or "Close" elsewhere in the app does not answer a request: its options are rendered together.
  const oppositePrefix = isAllow ? "reject" : "allow";
  if (!request.options.some(({ kind }) => kind.startsWith(oppositePrefix))) return candidates;
  const opposites = classified.filter(({ kind }) => kind?.startsWith(oppositePrefix)).map(({ control }) => control);
  return candidates.filter((candidate) =>
    filterWithinDistance(opposites, getRect(candidate), MAX_OPTION_DISTANCE_PX).some((opposite) => {
      const card = getCommonAncestor(candidate, opposite);
      return controls.filter((control) => containsNode(card, control)).length <= MAX_CONTROLS_PER_CARD;
    }),
  );
}

/**
 * Keeps the controls that are closest to the title of `request`, and not closer to that of another open request.
 * @param {HTMLElement[]} controls
 * @param {PermissionRequest} request
 */
function filterByRequest(controls, request) {
  const ownTitles = findTitleElements(request);
  const otherTitles = checkContext.permissionRequests
    .filter((other) => other.isOpen && other !== request && other.titleTexts[0] !== request.titleTexts[0])
    .flatMap(findTitleElements);
  const ownControls = controls.filter((control) => {
    const closestTitles = filterClosestInTree([...ownTitles, ...otherTitles], [control]);
    return closestTitles.length === 0 || ownTitles.some((title) => closestTitles.includes(title));
  });
  return filterClosestInTree(ownControls, ownTitles);
}

/**
 * Returns the controls that have the agent's label for `option`.
 * @param {PermissionRequest} request
 * @param {PermissionOption} option
 */
function findLabeledControls(request, option) {
  const [marker] = findMarkers(option.name);
  const controls = filterInnermost(filterByCaption(getVisibleControls(), marker ?? option.name));
  if (marker) return controls;
  // "Allow" also matches the control for "Allow always".
  const longerOptions = request.options.filter(({ name }) => name.length > option.name.length);
  return controls.filter(
    (control) =>
      !turnStartSnapshot.hasControl(control) &&
      !longerOptions.some(({ name }) => filterByCaption([control], name).length > 0),
  );
}

/**
 * @param {string} choice an option's label, id or kind
 * @param {string} [near] text from the title of the request's tool call
 * @returns {HTMLElement[]}
 */
export function discoverPermissionControls(choice, near) {
  const found = findPermissionOption(choice, near);
  if (!found) return [];
  const { request, option } = found;
  const [marker] = findMarkers(option.name);
  const selects = getPageIndex().elements.filter(
    (element) => findOptionIndex(element, option.name) >= 0 && isElementVisible(element),
  );
  const labeled = selectFirstNonEmpty(selects, findLabeledControls(request, option));
  const controls = labeled.length > 0 ? labeled : filterInnermost(findRelabeledControls(request, option));
  // A plain element may handle clicks without a role or a pointer cursor.
  if (controls.length === 0 && marker && request.isOpen)
    return filterInnermost(findShownText(marker).map(({ element }) => element));
  const candidates = selectFirstNonEmpty(controls.filter(isEnabled), controls);
  return marker && labeled.length > 0 ? candidates : filterByRequest(candidates, request);
}
