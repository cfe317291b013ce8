// Decides when a failing assertion can be reported before its timeout, because the page has no reason left to change.

import { BUSY_GRACE_RATE, CHUNK_DELAY_GRACE_FACTOR } from "../thresholds.js";

/** @import { AssertionResult } from "../types.js" */
/** @import { PageProgress } from "./progress.js" */
/** @import { WaitOptions } from "../protocol.js" */
/** @import { PageState } from "./types.js" */

/** Detects newly loaded assets and painted markers, also between one wait and the next. */
export class RenderWatermark {
  #page;
  #loadedAssetCount = -1;
  #paintedMarkerCount = -1;

  /** @param {PageState} page */
  constructor(page) {
    this.#page = page;
  }

  /** Whether the page has loaded an asset or painted a marker since the last `update`. */
  hasAdvanced() {
    return (
      this.#loadedAssetCount !== this.#page.activity.loadedAssetCount ||
      this.#paintedMarkerCount !== this.#page.paints.paintedMarkers.size
    );
  }

  update() {
    this.#loadedAssetCount = this.#page.activity.loadedAssetCount;
    this.#paintedMarkerCount = this.#page.paints.paintedMarkers.size;
  }
}

export class QuiescenceTimer {
  #page;
  #options;
  #watermark;
  /** How much of the grace period has elapsed. */
  #elapsedMs;
  /** How long the agent's last chunk took to be painted during this wait. */
  #chunkDelayMs = 0;
  /** Changes when the page makes progress toward passing. */
  #progressKey = "";
  /** The part of the elapsed time that the next wait may count too. */
  idleMs;
  /** The idle time between earlier waits. It is reported to the driver, and is no part of the grace period. */
  gapMs;

  /**
   * @param {PageState} page
   * @param {WaitOptions} options
   * @param {RenderWatermark} watermark shared by all waits on `page`
   * @param {{ idleMs: number, gapMs: number }} carried from earlier waits
   */
  constructor(page, options, watermark, carried) {
    this.#page = page;
    this.#options = options;
    this.#watermark = watermark;
    this.idleMs = watermark.hasAdvanced() ? 0 : carried.idleMs;
    this.gapMs = watermark.hasAdvanced() ? 0 : carried.gapMs;
    this.#elapsedMs = this.idleMs;
  }

  /**
   * Advances by one frame, and returns whether the grace period has expired.
   * @param {number} deltaMs the time since the previous frame
   * @param {AssertionResult} result the current, failing result
   * @param {PageProgress} progress
   */
  advance(deltaMs, result, progress) {
    const { graceMs, mismatchGraceMs, missingGraceMs, isOptional, lastEvent } = this.#options;
    this.#trackProgress(deltaMs, result, progress);
    const isMissing = result.isMissing && !result.isPartiallyRendered;
    if (result.isInconclusive || (isOptional && !progress.isChunkPending())) {
      this.#elapsedMs += isOptional && progress.hasDeferredWork() ? deltaMs * BUSY_GRACE_RATE : deltaMs;
    } else if (progress.hasPaintedLastMessage()) {
      if (progress.hasPendingPoll()) return false;
      if (!progress.hasDeferredWork() && !progress.isAnimatingText()) this.#elapsedMs += deltaMs;
      else if (lastEvent.isChunk) this.#elapsedMs += deltaMs * BUSY_GRACE_RATE;
    } else if (progress.isQuiescent()) {
      this.#elapsedMs += deltaMs;
      const limitMs = isMissing || !lastEvent.hasUserActed ? missingGraceMs : mismatchGraceMs;
      return this.#elapsedMs >= limitMs && progress.haveAllTimersFired();
    } else {
      return false;
    }
    const failureGraceMs = isMissing ? missingGraceMs : mismatchGraceMs;
    const limitMs = isOptional || result.isInconclusive ? graceMs : failureGraceMs;
    return this.#elapsedMs >= limitMs + this.#chunkDelayMs * CHUNK_DELAY_GRACE_FACTOR;
  }

  /**
   * Restarts the grace period if the page has loaded an asset, painted a marker, or satisfied part of the assertion.
   * @param {number} deltaMs
   * @param {AssertionResult} result
   * @param {PageProgress} progress
   */
  #trackProgress(deltaMs, result, progress) {
    const paintedCount = this.#options.isOptional ? 0 : this.#page.paints.paintedMarkers.size;
    const progressKey = `${this.#page.activity.loadedAssetCount} ${paintedCount} ${result.expected}`;
    if (this.#progressKey && progressKey !== this.#progressKey) {
      this.#elapsedMs = 0;
      this.idleMs = this.gapMs = 0;
    } else if (this.#watermark.hasAdvanced()) {
      this.idleMs = this.gapMs = 0;
    } else if (deltaMs > 0 && progress.hasCaughtUp()) {
      this.idleMs += deltaMs;
    }
    this.#progressKey = progressKey;
    this.#watermark.update();
    if (progress.isChunkPending()) this.#chunkDelayMs += deltaMs;
  }
}
