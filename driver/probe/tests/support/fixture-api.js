// The globals of a fixture's test script. Importing main.js installs the probe, as in a real run.

import "../../src/main.js";

import { DisclosureExpander } from "../../src/actions/disclosure.js";
import { FocusNavigator } from "../../src/actions/keyboard.js";
import { createClickTargetEvaluator } from "../../src/actions/pointer.js";
import { startTurn as captureTurnStart } from "../../src/actions/typing.js";
import { writeGuard } from "../../src/actions/write-guard.js";
import { captureAppearance } from "../../src/appearance/rows.js";
import { getVisibleControls } from "../../src/aria/controls.js";
import { getAccessibleName } from "../../src/aria/name.js";
import { ParityInspector } from "../../src/assertions/parity/inspector.js";
import { createAssertionCondition } from "../../src/assertions/steps.js";
import { checkContext } from "../../src/context.js";
import { invalidateCaches } from "../../src/dom/cache.js";
import { getPageIndex } from "../../src/dom/text-index.js";
import { DisclosureSearch } from "../../src/locators/discovery/disclosure.js";
import { findCandidates } from "../../src/locators/locate.js";
import { frameScheduler } from "../../src/monitors/frame-scheduler.js";
import { paintMonitor } from "../../src/monitors/paints.js";
import { searchText } from "../../src/transcript/search.js";
import { livePageState } from "../../src/wait/page-state.js";
import { Waiter } from "../../src/wait/waiter.js";
import { toAssertion } from "./assertion-shorthand.js";
import { createWaitOptions } from "./wait-options.js";

export { createFlushEvaluator } from "../../src/actions/settings.js";
export { hitTargetInterceptor } from "../../src/actions/hit-target-interceptor.js";
export { findSecretRects, findUnreadableRects, getTextsToScan } from "../../src/actions/screenshot-masks.js";
export { getFieldValue } from "../../src/aria/fields.js";
export { evaluateNoStaleContent } from "../../src/assertions/transcript.js";
export { activityMonitor } from "../../src/monitors/activity.js";
export { preScrollSnapshot } from "../../src/transcript/snapshot.js";
export { checkContext, invalidateCaches, paintMonitor, writeGuard };

/** With this nonce, `1111reply2222` is a marker. */
const NONCE = "11112222";
const IMMEDIATE = createWaitOptions({ timeoutMs: 0, graceMs: 0 });

const expectations = [];
const savedValues = { appearances: {} };
const waiter = new Waiter(livePageState);
const focusNavigator = new FocusNavigator();
const disclosureExpander = new DisclosureExpander();

export async function runFixture(script) {
  setContext({});
  await script();
  return expectations;
}

/** Records a comparison, which the test runner makes with `assert.deepEqual`. */
export function expectEqual(actual, expected) {
  expectations.push(structuredClone({ actual, expected }));
}

/** Sets some properties of the `ProbeContext`. */
export function setContext(state) {
  checkContext.update({ nonce: NONCE, ...state });
}

/** Adds an open permission request. `optionNames` maps each option's kind to the agent's label. */
export function addPermissionRequest(title, optionNames) {
  const options = Object.entries(optionNames).map(([kind, name]) => ({ id: kind, kind, name }));
  checkContext.permissionRequests.push({ titleTexts: [title], options, isOpen: true });
}

/** Starts a turn, and then replaces each `<template>` with its content, as if the turn had rendered it. */
export function startTurn() {
  invalidateCaches();
  captureTurnStart();
  renderTemplates();
}

export function renderTemplates() {
  for (const template of document.querySelectorAll("template")) template.replaceWith(template.content);
  invalidateCaches();
}

/** Returns the rendered element with `id`, also in a shadow root or a frame. */
export function getElement(id) {
  invalidateCaches();
  return getPageIndex().elements.find((element) => element.id === id);
}

export function getName(id) {
  return getAccessibleName(getElement(id));
}

export function getControlIds() {
  invalidateCaches();
  return getVisibleControls().map(({ id }) => id);
}

export function findIds(target) {
  invalidateCaches();
  return findCandidates(target).map(({ id }) => id);
}

/** Returns "shown", the reason why `text` does not count as shown, or "not rendered". */
export function getTextStatus(text) {
  invalidateCaches();
  const { shown, exclusionReasons } = searchText(text);
  return shown.length > 0 ? "shown" : (exclusionReasons.at(-1) ?? "not rendered");
}

/** Returns whether the rows of two texts have the same appearance signature. */
export function haveSameAppearance(firstText, secondText) {
  invalidateCaches();
  const [first, second] = [firstText, secondText].map((text) => captureAppearance([text]).signature);
  if (!first || !second) throw new Error(`"${firstText}" or "${secondText}" is not shown`);
  return first === second;
}

export async function waitForFrame() {
  paintMonitor.start();
  await frameScheduler.waitForFrame(true);
}

/** Evaluates `condition` until it is stable, and returns the value if it passes, or else the failure's `actual`. */
async function evaluateCondition(condition) {
  paintMonitor.start();
  const { result } = await waiter.waitUntil(condition, IMMEDIATE);
  if (result.passed) return { value: result.value };
  return { failure: (typeof result.actual === "function" ? result.actual() : result.actual) ?? result.expected };
}

/** Returns "passed", or the `actual` of the failure. */
export async function runStep(step) {
  const { value, failure } = await evaluateCondition(createAssertionCondition(toAssertion(step, savedValues)));
  if (step.look?.as) savedValues.appearances[step.look.as] = value.appearance;
  if (step.pin) savedValues.position = value.position;
  return failure ?? "passed";
}

/** Returns the `ClickTarget` of `target`, a `WheelInput` as `needsScroll`, or the `actual` of the failure. */
export async function getClickAction(target) {
  const evaluate = createClickTargetEvaluator(target, { isHover: false });
  const { value, failure } = await evaluateCondition({ evaluate });
  return failure ?? value.ready ?? value;
}

function createDisclosureQuery(text, query) {
  return { text, agentWords: [], excludedNames: [], ...query };
}

/** Returns the ids of the controls that a search for `text` would click, in order, with ` (trial)` after a trial. */
export function listDisclosures(text, query) {
  invalidateCaches();
  const search = new DisclosureSearch();
  const ids = [];
  for (let next; (next = search.findNext(createDisclosureQuery(text, query)));) {
    ids.push(next.control.id + (next.isTrial ? " (trial)" : ""));
    search.markClicked(next.control, getAccessibleName(next.control));
  }
  return ids;
}

/** Runs one round of a search for `text` as the driver does, and returns its `DisclosureStep` without the point. */
export async function runDisclosureRound(text, { isFirstRound, reviewsLastClick = !isFirstRound, mayClick = true }) {
  const evaluate = disclosureExpander.createEvaluator(createDisclosureQuery(text), {
    isFirstRound,
    reviewsLastClick,
    mayClick,
  });
  const action = (await evaluateCondition({ evaluate })).value.ready;
  if (action.kind !== "click") return action;
  await window.click(action.point);
  return { kind: "click", isTrial: action.isTrial, blockedWriteCount: disclosureExpander.finishClick() };
}

/** Presses keys as the driver does until `target` has the focus, and returns them. A failure's `actual` comes last. */
export async function moveFocusTo(target) {
  const keys = [];
  for (;;) {
    const { value, failure } = await evaluateCondition({ evaluate: () => focusNavigator.evaluateNextKey(target) });
    if (failure) return [...keys, failure];
    if (value.kind === "focused") return keys;
    keys.push(value.key);
    await window.pressKey(value.key);
    writeGuard.finishTrial();
  }
}

/** Returns the parity support level of an update that renders the page's `<template>` after `1111open12222`. */
export async function classifyUpdate(overrides) {
  const inspector = new ParityInspector();
  const markers = { openingMarker: "1111open12222", closingMarker: "1111close12222" };
  const query = { ...markers, protocolNames: [], texts: [], ignoredSignatures: [], ...overrides };
  for (const name of ["beforePrompt", "beforeUpdate"])
    await evaluateCondition({ evaluate: inspector.createBaselineEvaluator(name, query) });
  renderTemplates();
  return (await evaluateCondition({ evaluate: inspector.createClassificationEvaluator(query) })).value ?? "gap";
}

/** Sends a request through `window.__understudy`, and returns the `ProbeResponse`. */
export async function sendRequest(operation, argument, expression) {
  const context = { nonce: NONCE };
  // The replacer bypasses any `toJSON` that the fixture defines.
  const request = JSON.stringify({ operation, argument, context, wait: IMMEDIATE }, function (key) {
    return this[key];
  });
  return JSON.parse(await window.__understudy.answer(request, expression));
}
