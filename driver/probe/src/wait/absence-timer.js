// Decides when a negative assertion has held for long enough to pass.

import { PENDING_CHUNK_GRACE_FACTOR } from "../thresholds.js";

/** @import { PageProgress } from "./progress.js" */
/** @import { WaitOptions } from "../protocol.js" */

export class AbsenceTimer {
  #options;
  #progress;
  /** How long the assertion has held. */
  #heldMs = 0;
  /** How long it has held with nothing pending that could break it. */
  #settledMs = 0;

  /**
   * @param {WaitOptions} options
   * @param {PageProgress} progress
   */
  constructor(options, progress) {
    this.#options = options;
    this.#progress = progress;
  }

  /**
   * Advances by one frame, and returns whether the absence is confirmed.
   * @param {number} deltaMs the time since the previous frame
   * @param {boolean} holds whether the assertion holds now
   */
  advance(deltaMs, holds) {
    const { graceMs, confirmedAbsenceMs, unconfirmedAbsenceMs, lastEvent } = this.#options;
    const progress = this.#progress;
    const hasPaintedLastChunk = holds && lastEvent.isChunk && progress.hasPaintedLastMessage();
    const isSettled =
      holds &&
      !progress.hasDeferredWork() &&
      (hasPaintedLastChunk ||
        (!progress.isChunkPending() && !progress.isResponsePending() && !progress.isTurnEndPending()));
    this.#heldMs = holds ? this.#heldMs + deltaMs : 0;
    this.#settledMs = isSettled ? this.#settledMs + deltaMs : 0;
    if (!hasPaintedLastChunk) this.#settledMs = Math.min(this.#settledMs, progress.getTimeSinceTextChange());
    const requiredSettledMs = isSettled && progress.hasPaintedLastMessage() ? confirmedAbsenceMs : unconfirmedAbsenceMs;
    const maxHeldMs = progress.isChunkPending() ? graceMs * PENDING_CHUNK_GRACE_FACTOR : graceMs;
    return this.#heldMs >= maxHeldMs || this.#settledMs >= requiredSettledMs;
  }
}
