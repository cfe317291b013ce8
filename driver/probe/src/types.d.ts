// Types that several directories share. Those that cross to the driver are generated, in protocol.d.ts.

import type { Rect } from "./protocol.js";

/** The result of evaluating an assertion, or the precondition of an action, once. */
export interface AssertionResult<Value = unknown> {
  passed: boolean;
  expected: string;
  /** A function if it is expensive to compute, because only the last result of a wait is reported. */
  actual?: string | (() => string);
  /** The rectangles to outline in a screenshot. A function if they are expensive to compute. */
  rects?: Rect[] | (() => Rect[]);
  /** Data for the driver or for a later step. */
  value?: Value;
  /** The text or element was not found. */
  isMissing?: boolean;
  /** A marker in the missing text has been painted. */
  isPartiallyRendered?: boolean;
  /** The missing text, which scrolling or expanding a disclosure may reveal. */
  missingText?: string;
  /** The probe cannot decide, which is not a defect of the UI. */
  isInconclusive?: boolean;
  /** Evaluate again on the next frame, even if the DOM does not change. */
  needsNextFrame?: boolean;
  /** Waiting longer cannot make it pass. */
  isFinal?: boolean;
}

/** Called on each frame of a wait. It may keep state between calls. */
export type Evaluator<Value = unknown> = () => AssertionResult<Value>;
