// How far the page has processed the last event, and therefore whether it may still change.

import { MAX_CLOCK_TICK_MS, MAX_TEXT_ANIMATION_INTERVAL_MS, RENDER_DELAY_MS } from "../thresholds.js";

/** @import { LastEvent } from "../protocol.js" */
/** @import { PageState } from "./types.js" */

export class PageProgress {
  #page;
  #lastEvent;
  #startTime;
  #busyCheck = { isBusy: true, time: -Infinity, changedFrameCount: -1 };

  /**
   * @param {PageState} page
   * @param {LastEvent} lastEvent
   * @param {number} startTime when the wait started
   */
  constructor(page, lastEvent, startTime) {
    this.#page = page;
    this.#lastEvent = lastEvent;
    this.#startTime = startTime;
  }

  #getTimers() {
    return [...this.#page.activity.timers.values()];
  }

  #hasPaintedLastMarker() {
    return this.#lastEvent.markers.some((marker) => this.#page.paints.paintedMarkers.has(marker));
  }

  /** Whether the page awaits a response, or has deferred its reaction to a message with a timer. */
  hasDeferredWork() {
    return (
      this.#page.activity.pendingRequestCount > 0 ||
      this.#getTimers().some(({ isMessageReaction, repeats }) => isMessageReaction && !repeats)
    );
  }

  /** Whether a slow timer has not fired since the last marker was painted. It may poll for an earlier update. */
  hasPendingPoll() {
    const { lastMarkerPaintTime } = this.#page.paints;
    return this.#getTimers().some(
      ({ startTime, delayMs }) => delayMs > MAX_CLOCK_TICK_MS && startTime < lastMarkerPaintTime,
    );
  }

  /** Whether the text is changing continuously, as in a typewriter effect. */
  isAnimatingText() {
    const { lastTextChangeTime, previousTextChangeTime } = this.#page.paints;
    return (
      this.#page.getTime() - lastTextChangeTime < MAX_TEXT_ANIMATION_INTERVAL_MS &&
      lastTextChangeTime - previousTextChangeTime < MAX_TEXT_ANIMATION_INTERVAL_MS
    );
  }

  /** Whether any request, timer or animation could still render something. */
  hasPendingWork() {
    const { pendingRequestCount, lastFrameRequestTime } = this.#page.activity;
    return (
      pendingRequestCount > 0 ||
      this.#page.getTime() - lastFrameRequestTime < RENDER_DELAY_MS ||
      this.#getTimers().some(({ repeats }) => !repeats) ||
      this.isAnimatingText() ||
      this.#page.hasFiniteAnimation()
    );
  }

  /** Whether the agent's last message is a chunk that has not been painted. */
  isChunkPending() {
    return this.#lastEvent.isChunk && !this.#lastEvent.hasUserActed && !this.#hasPaintedLastMarker();
  }

  /** Messages arrive in order, so a page that has painted the last one has received them all. */
  hasPaintedLastMessage() {
    return !this.#lastEvent.hasUserActed && this.#hasPaintedLastMarker() && !this.isTurnEndPending();
  }

  /** Whether the page has received the last message, has sent nothing since, and has no pending work. */
  isQuiescent() {
    const { markerReceiveTimes, lastSendTime } = this.#page.activity;
    const receiveTime = Math.min(
      ...this.#lastEvent.markers.map((marker) => markerReceiveTimes.get(marker) ?? Infinity),
    );
    return (
      !this.#page.hasOtherFrames() &&
      receiveTime < Infinity &&
      lastSendTime < receiveTime &&
      !this.hasPendingWork() &&
      !this.isTurnEndPending()
    );
  }

  /** Whether every repeating timer has fired since the wait started, so that none is buffering a message. */
  haveAllTimersFired() {
    const since = Math.max(this.#startTime, this.#page.activity.lastReceiveTime);
    return this.#getTimers().every(({ startTime }) => startTime > since) && !this.isAnimatingText();
  }

  /** Whether the current state gives no reason to expect a change. A slow repeating timer may still cause one. */
  hasCaughtUp() {
    if (this.hasPaintedLastMessage())
      return !this.hasDeferredWork() && !this.isAnimatingText() && !this.hasPendingPoll();
    const { lastReceiveTime } = this.#page.activity;
    return (
      this.isQuiescent() &&
      this.#getTimers().every(({ startTime, delayMs }) => startTime > lastReceiveTime || delayMs <= MAX_CLOCK_TICK_MS)
    );
  }

  /** Whether the server may still respond to the user's last action. */
  isResponsePending() {
    const { markerReceiveTimes, lastSendTime, lastReceiveTime } = this.#page.activity;
    return this.#lastEvent.hasUserActed && (markerReceiveTimes.size === 0 || lastSendTime > lastReceiveTime);
  }

  /** Whether the turn has ended, but the page has shown a busy indicator throughout this wait. */
  isTurnEndPending() {
    if (!this.#lastEvent.endsTurn || !this.#busyCheck.isBusy) return false;
    const { changedFrameCount } = this.#page.paints;
    const isStale =
      changedFrameCount !== this.#busyCheck.changedFrameCount ||
      this.#page.getTime() - this.#busyCheck.time > RENDER_DELAY_MS;
    if (isStale)
      this.#busyCheck = { isBusy: this.#page.hasBusyIndicator(), time: this.#page.getTime(), changedFrameCount };
    return this.#busyCheck.isBusy;
  }

  /** Returns the milliseconds since the page's text last changed. */
  getTimeSinceTextChange() {
    return this.#page.getTime() - this.#page.paints.lastTextChangeTime;
  }
}
