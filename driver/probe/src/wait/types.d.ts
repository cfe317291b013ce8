// The inputs of the wait policy. It reads the page and the clock only through `PageState`, so tests can replace both.

import type { ActivityMonitor } from "../monitors/activity.js";
import type { PaintMonitor } from "../monitors/paints.js";

export interface PageState {
  activity: Pick<
    ActivityMonitor,
    | "markerReceiveTimes"
    | "lastReceiveTime"
    | "lastSendTime"
    | "lastFrameRequestTime"
    | "pendingRequestCount"
    | "loadedAssetCount"
    | "timers"
  >;
  paints: Pick<
    PaintMonitor,
    "paintedMarkers" | "lastMarkerPaintTime" | "changedFrameCount" | "lastTextChangeTime" | "previousTextChangeTime"
  >;
  /** Returns the time on the page's clock, in milliseconds. */
  getTime(): number;
  /** Resolves with the time of the next rendered frame. `immediate` requests it even if the page is idle. */
  waitForFrame(immediate: boolean): Promise<number>;
  invalidateCaches(): void;
  /** Expensive: it reads the whole page. */
  hasBusyIndicator(): boolean;
  hasFiniteAnimation(): boolean;
  /** Whether the window has a parent or child frames, whose traffic and timers `activity` does not include. */
  hasOtherFrames(): boolean;
}
