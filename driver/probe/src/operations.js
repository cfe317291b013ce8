// The operations that the driver can request. Their types are generated from driver/src/probe/protocol/.

import { DisclosureExpander } from "./actions/disclosure.js";
import { hitTargetInterceptor } from "./actions/hit-target-interceptor.js";
import { FocusNavigator } from "./actions/keyboard.js";
import { OutlineOverlay } from "./actions/outline-overlay.js";
import { createClickTargetEvaluator, evaluateTextDrag } from "./actions/pointer.js";
import { findSecretRects, findUnreadableRects, findVolatileRects, getTextsToScan } from "./actions/screenshot-masks.js";
import { createScrollStateEvaluator } from "./actions/scroll.js";
import { createFlushEvaluator } from "./actions/settings.js";
import { evaluateDraftState, evaluateFieldState, startTurn } from "./actions/typing.js";
import { writeGuard } from "./actions/write-guard.js";
import { getSettingState } from "./aria/controls.js";
import { createLookEvaluator } from "./assertions/appearance.js";
import { evaluateViewportWidth } from "./assertions/layout.js";
import { ParityInspector } from "./assertions/parity/inspector.js";
import { createAssertionCondition } from "./assertions/steps.js";
import { createSuccess, evaluateOnTarget, mapValue } from "./assertions/target.js";
import { evaluateToolNames } from "./assertions/tool-names.js";
import { createNextFrameEvaluator, evaluateNoStaleContent, hasUnmountedMarkers } from "./assertions/transcript.js";
import { paintedTextLog } from "./monitors/text-log.js";

/** @import { Operations } from "./protocol.js" */
/** @import { Condition } from "./wait/waiter.js" */

const disclosureExpander = new DisclosureExpander();
const focusNavigator = new FocusNavigator();
const parityInspector = new ParityInspector();
const outlineOverlay = new OutlineOverlay();

/**
 * Returns a condition that passes at once, with the result of `run` as its value.
 * @template Value
 * @param {() => Value} run
 * @returns {Condition<Value>}
 */
function runOnce(run) {
  return { evaluate: () => createSuccess(run()) };
}

/**
 * Returns a condition without a value.
 * @param {() => import("./types.js").AssertionResult} evaluate
 * @returns {Condition<null>}
 */
function waitFor(evaluate) {
  return { evaluate: mapValue(evaluate, () => null) };
}

/**
 * @type {{
 *   [Name in keyof Operations]: (argument: Operations[Name]["argument"], expression: () => unknown) =>
 *     Condition<Operations[Name]["value"]>
 * }}
 */
export const OPERATIONS = {
  Assert: ({ assertion }, expression) => createAssertionCondition(assertion, expression),
  AssertNoStaleContent: () => waitFor(evaluateNoStaleContent),
  MeasureIdleTime: () => waitFor(() => ({ passed: false, expected: "nothing" })),
  WaitForFrame: () => waitFor(createNextFrameEvaluator()),
  WaitForStableAppearance: () => waitFor(createLookEvaluator({})),
  WaitForViewportWidth: ({ width }) => waitFor(() => evaluateViewportWidth(width)),
  WaitForFlush: () => waitFor(createFlushEvaluator()),

  GetFieldState: ({ target }) => ({ evaluate: () => evaluateFieldState(target) }),
  WaitForDraft: ({ text }) => ({ evaluate: () => evaluateDraftState(text) }),
  BeginTurn: () => runOnce(startTurn),
  WatchEnterKey: () => waitFor(() => createSuccess(hitTargetInterceptor.interceptEnter())),

  LocateClickTarget: ({ target, willClick }) => ({
    evaluate: createClickTargetEvaluator(target, { isHover: !willClick }),
  }),
  TakeMissedTarget: () => runOnce(() => hitTargetInterceptor.stop()),
  LocateTextRange: ({ text }) => ({ evaluate: () => evaluateTextDrag(text) }),
  GetSettingState: ({ target }) => ({
    evaluate: () => evaluateOnTarget(target, (element) => createSuccess(getSettingState(element))),
  }),
  GetNextTabKey: ({ target }) => ({ evaluate: () => focusNavigator.evaluateNextKey(target) }),
  FinishTrial: () => runOnce(() => writeGuard.finishTrial()),

  LocateDisclosure: ({ isFirstRound, reviewsLastClick, mayClick, ...query }) => ({
    evaluate: disclosureExpander.createEvaluator(query, { isFirstRound, reviewsLastClick, mayClick }),
  }),
  FinishDisclosureClick: () => runOnce(() => disclosureExpander.finishClick()),

  GetScrollState: ({ capturesControls }) => ({
    evaluate: createScrollStateEvaluator({ capturesSnapshot: capturesControls }),
  }),
  HasDroppedMarkers: () => runOnce(hasUnmountedMarkers),

  PrepareScreenshot: ({ numberedRects, secrets, maskedTargets }) =>
    runOnce(() => {
      const texts = secrets.length > 0 ? [] : getTextsToScan();
      const masks = { secretRects: findSecretRects(secrets), volatileRects: findVolatileRects(maskedTargets), texts };
      outlineOverlay.setOutlines(numberedRects);
      return { ...masks, unreadableRects: findUnreadableRects() };
    }),

  StartTextJournal: () => waitFor(() => createSuccess(paintedTextLog.start())),
  ReportEndingPaints: ({ endings }) => waitFor(() => createSuccess(paintedTextLog.recordPaintTimes(endings))),
  FindToolNames: (query) => ({ evaluate: () => evaluateToolNames(query) }),

  CaptureParityBaseline: ({ query, baseline }) => waitFor(parityInspector.createBaselineEvaluator(baseline, query)),
  CollectSignatures: ({ query }) => ({ evaluate: parityInspector.createCalibrationEvaluator(query) }),
  ClassifyRendering: ({ query }) => ({ evaluate: parityInspector.createClassificationEvaluator(query) }),
  LocateParityCrop: ({ query }) => runOnce(() => parityInspector.scrollToCropRect(query) ?? null),
};
