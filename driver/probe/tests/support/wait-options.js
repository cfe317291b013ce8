/** Returns `WaitOptions` with a different value for each duration, so that a test shows which one applied. */
export function createWaitOptions({ lastEvent, ...overrides } = {}) {
  return {
    timeoutMs: 10_000,
    graceMs: 500,
    mismatchGraceMs: 400,
    missingGraceMs: 900,
    activityId: 0,
    confirmedAbsenceMs: 60,
    unconfirmedAbsenceMs: 200,
    isOptional: false,
    lastEvent: { markers: [], isChunk: false, endsTurn: false, hasUserActed: false, ...lastEvent },
    ...overrides,
  };
}
