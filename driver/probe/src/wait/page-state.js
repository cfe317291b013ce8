// The state of the real page, for the wait policy.

import { findBusyIndicator } from "../appearance/busy-indicator.js";
import { invalidateCaches } from "../dom/cache.js";
import { isFiniteAnimationRunning } from "../dom/style.js";
import { activityMonitor } from "../monitors/activity.js";
import { frameScheduler, getPageTime } from "../monitors/frame-scheduler.js";
import { paintMonitor } from "../monitors/paints.js";

/** @import { PageState } from "./types.js" */

/** @type {PageState} */
export const livePageState = {
  activity: activityMonitor,
  paints: paintMonitor,
  getTime: getPageTime,
  waitForFrame: (immediate) => frameScheduler.waitForFrame(immediate),
  invalidateCaches,
  hasBusyIndicator: () => findBusyIndicator() !== null,
  hasFiniteAnimation: () => document.getAnimations().some((animation) => isFiniteAnimationRunning(animation, Infinity)),
  hasOtherFrames: () => window !== top || window.length > 0 || paintMonitor.hasSameOriginFrames,
};
