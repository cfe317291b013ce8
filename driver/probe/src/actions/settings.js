// The app's settings that a click can change, so that the teardown can restore them.

import { getSettingState } from "../aria/controls.js";
import { activityMonitor } from "../monitors/activity.js";
import { FLUSH_STABLE_SAMPLES } from "../thresholds.js";
import { turnStartSnapshot } from "../transcript/snapshot.js";
import { StabilityTracker } from "../wait/stability.js";

/** @import { SettingState } from "../aria/controls.js" */
/** @import { Target } from "../protocol.js" */
/** @import { Evaluator } from "../types.js" */

/**
 * Returns the setting that a click on `element` changes, or null. Controls added during the turn belong to its requests.
 * @param {HTMLElement} element
 * @param {Target} target
 * @returns {{ state: SettingState } | null}
 */
export function getAffectedSetting(element, target) {
  const state = getSettingState(element);
  if (target.ui === "auto_approve") return { state };
  const belongsToTurn =
    Boolean(target.choice) || (turnStartSnapshot.isCaptured && !turnStartSnapshot.hasElement(element));
  return state === null || belongsToTurn ? null : { state };
}

/**
 * Passes once the timers that are pending now have fired, and the requests made since the last input have their
 * responses. An app saves a draft or a setting after a debounce, which leaving the page would cancel.
 * @returns {Evaluator}
 */
export function createFlushEvaluator() {
  const { timers } = activityMonitor;
  const timerIds = [...timers].filter(([, timer]) => !timer.repeats).map(([id]) => id);
  const longPollCount = Math.min(activityMonitor.requestCountBeforeInput, activityMonitor.pendingRequestCount);
  const stability = new StabilityTracker({ requiredSamples: FLUSH_STABLE_SAMPLES });
  return () => {
    const isFlushed = activityMonitor.pendingRequestCount <= longPollCount && !timerIds.some((id) => timers.has(id));
    const passed = stability.addSample(isFlushed) && isFlushed;
    return { passed, needsNextFrame: true, expected: "the page to save its state" };
  };
}
