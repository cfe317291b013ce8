// Discovery of the composer: the field that takes prompts.

import { getVisibleControls, isEnabled } from "../../aria/controls.js";
import { getVisibleEditorElement, getVisibleFields } from "../../aria/fields.js";
import { getCaptions, getIconKeywords } from "../../aria/name.js";
import { checkContext } from "../../context.js";
import { getRect } from "../../dom/layout.js";
import { containsNode, filterInnermost } from "../../dom/tree.js";
import { isElementVisible } from "../../dom/visibility.js";
import {
  MAX_COMPOSER_CONTROL_DISTANCE_PX,
  MAX_SEND_BUTTON_DISTANCE_PX,
  STRONG_COMPOSER_SCORE,
  WEAK_COMPOSER_SCORE,
} from "../../thresholds.js";
import { knownComposer } from "../../transcript/known-elements.js";
import { filterInsideRoot, findExplicitTarget } from "../explicit.js";
import { filterClosestInTree, filterWithinDistance, selectFirstNonEmpty } from "../filters.js";
import { KEYWORDS } from "./keywords.js";

/** @import { Target } from "../../protocol.js" */

/** Whether the page has a password field, and no multi-line field. */
export function isLoginPage() {
  const fields = getVisibleFields();
  return (
    fields.some((field) => field.matches("input[type=password]")) &&
    fields.every((field) => field.localName === "input")
  );
}

/**
 * Returns the strength of the evidence that `field` takes prompts, or null if it is another kind of field.
 * @param {HTMLElement} field
 * @param {HTMLElement[]} sendButtons
 */
function scoreComposer(field, sendButtons) {
  const placeholders = [field, ...field.querySelectorAll("[data-placeholder]")].flatMap((element) =>
    ["placeholder", "aria-placeholder", "data-placeholder"].map((name) => element.getAttribute(name)),
  );
  const captions = [...getCaptions(field), ...placeholders].join(" ");
  const isSingleLine = field.localName === "input";
  if (isSingleLine && /** @type {HTMLInputElement} */ (field).type !== "text") return null;
  if (field.matches("[role=searchbox], input[readonly], [role=search] *, search *")) return null;
  const hasComposerCaption = KEYWORDS.composer.test(captions);
  if (KEYWORDS.notComposer.test(captions) && (isSingleLine || !hasComposerCaption)) return null;
  const rect = getRect(getVisibleEditorElement(field));
  let score = isSingleLine ? 0 : WEAK_COMPOSER_SCORE;
  if (hasComposerCaption || KEYWORDS.composerClass.test(getIconKeywords(field))) score += STRONG_COMPOSER_SCORE;
  if (filterWithinDistance(sendButtons, rect, MAX_SEND_BUTTON_DISTANCE_PX).length > 0) score += STRONG_COMPOSER_SCORE;
  return score;
}

/** @returns {HTMLElement[]} */
function discoverComposers() {
  if (isLoginPage()) return [];
  const fields = filterInnermost(filterInsideRoot(getVisibleFields())).filter(
    (field) => field.isContentEditable || !field.matches("[role=textbox][contenteditable=false], [aria-readonly=true]"),
  );
  // Send buttons only rank several fields, and reading every control is most of the cost.
  const controls = fields.length > 1 ? getVisibleControls() : [];
  const sendButtons = controls.filter((control) => getCaptions(control).some((caption) => KEYWORDS.send.test(caption)));
  const scored = fields.flatMap((field) => {
    const score = scoreComposer(field, sendButtons);
    return score === null ? [] : [{ field, score }];
  });
  const maxScore = Math.max(...scored.map(({ score }) => score));
  const candidates = scored.filter(({ score }) => score >= maxScore - WEAK_COMPOSER_SCORE).map(({ field }) => field);
  return maxScore >= STRONG_COMPOSER_SCORE ? selectFirstNonEmpty(candidates.filter(isEnabled), candidates) : candidates;
}

/** @param {Target} target the value of `ui.composer` */
function findConfiguredComposers(target) {
  const containers = findExplicitTarget(target);
  const fields = getVisibleFields().filter((field) => containers.some((container) => containsNode(container, field)));
  return filterInnermost(filterInsideRoot(fields));
}

/** Returns every field that may be the composer. A single candidate is saved in `knownComposer`. */
export function resolveComposers() {
  const known = knownComposer.get();
  // Once a prompt has been sent from it, a question's text field cannot replace it.
  if (known && checkContext.prompts.length > 0 && isElementVisible(getVisibleEditorElement(known))) return [known];
  const configured = checkContext.configuredTargets.composer;
  const candidates = configured ? findConfiguredComposers(configured) : discoverComposers();
  if (candidates.length === 1) knownComposer.set(candidates[0]);
  return candidates;
}

/** Returns the visible element of the first candidate for the composer. */
export function findComposerElement() {
  const [composer] = resolveComposers();
  return composer ? getVisibleEditorElement(composer) : null;
}

/** @param {HTMLElement[]} candidates */
export function filterClosestToComposer(candidates) {
  const composer = findComposerElement();
  return composer ? filterClosestInTree(candidates, [composer]) : candidates;
}

export function findControlsNearComposer() {
  const composer = findComposerElement();
  if (!composer) return [];
  return filterWithinDistance(getVisibleControls(), getRect(composer), MAX_COMPOSER_CONTROL_DISTANCE_PX);
}
