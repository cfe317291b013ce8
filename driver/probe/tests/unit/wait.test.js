import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { Waiter } from "../../src/wait/waiter.js";
import { createWaitOptions } from "../support/wait-options.js";

const MARKER = "1111last2222";
const LAST_CHUNK = { markers: [MARKER], isChunk: true };
const LAST_TOOL_CALL = { markers: [MARKER] };
const PASSING = { passed: true, expected: "text" };
const MISMATCH = { passed: false, expected: "text" };
const MISSING = { ...MISMATCH, isMissing: true };

/** A `PageState` whose clock advances by `frameMs` on each frame. */
class FakePage {
  time = 0;
  frameMs = 10;
  isBusy = false;
  isAnimating = false;
  isFramed = false;
  onFrame = () => {};
  activity = {
    markerReceiveTimes: new Map(),
    lastReceiveTime: -Infinity,
    lastSendTime: -Infinity,
    lastFrameRequestTime: -Infinity,
    pendingRequestCount: 0,
    loadedAssetCount: 0,
    timers: new Map(),
  };
  paints = {
    paintedMarkers: new Set(),
    lastMarkerPaintTime: -Infinity,
    changedFrameCount: 0,
    lastTextChangeTime: -Infinity,
    previousTextChangeTime: -Infinity,
  };
  #waiter = new Waiter(this);

  getTime = () => this.time;
  invalidateCaches = () => {};
  hasBusyIndicator = () => this.isBusy;
  hasFiniteAnimation = () => this.isAnimating;
  hasOtherFrames = () => this.isFramed;

  async waitForFrame() {
    this.time += this.frameMs;
    this.onFrame();
    return this.time;
  }

  runAt(time, action) {
    this.onFrame = () => this.time === time && action();
    return this;
  }

  paint(marker = MARKER) {
    this.paints.paintedMarkers.add(marker);
    this.paints.lastMarkerPaintTime = this.time;
    this.paints.changedFrameCount++;
    return this;
  }

  receive() {
    this.activity.markerReceiveTimes.set(MARKER, this.time);
    this.activity.lastReceiveTime = this.time;
    return this;
  }

  addTimer(overrides) {
    const timer = { startTime: -1, delayMs: 100, repeats: false, isMessageReaction: false, ...overrides };
    this.activity.timers.set(this.activity.timers.size, timer);
    return timer;
  }

  /** Returns the `WaitOutcome`, with the wait's `durationMs`. `result` is a result, or an evaluator. */
  async wait(result, options, { isNegative = false } = {}) {
    const startTime = this.time;
    const evaluate = typeof result === "function" ? result : () => result;
    const outcome = await this.#waiter.waitUntil({ evaluate, isNegative }, createWaitOptions(options));
    return { ...outcome, durationMs: this.time - startTime };
  }

  async measureWait(result, options) {
    return (await this.wait(result, options)).durationMs;
  }

  async measureAbsence(options) {
    return (await this.wait(PASSING, options, { isNegative: true })).durationMs;
  }
}

describe("evaluation", () => {
  test("returns a passing result without waiting for a frame", async () => {
    assert.deepEqual(await new FakePage().wait(PASSING), { result: PASSING, idleMs: 0, durationMs: 0 });
  });

  test("reevaluates on the frame in which the DOM changes", async () => {
    const page = new FakePage();
    page.runAt(20, () => page.paint());
    assert.equal(await page.measureWait(() => (page.time >= 20 ? PASSING : MISSING)), 20);
  });

  test("reevaluates an unchanged DOM at the poll interval", async () => {
    const page = new FakePage();
    assert.equal(await page.measureWait(() => (page.time >= 20 ? PASSING : MISSING)), 60);
  });

  test("pauses for twice the duration of an expensive evaluation", async () => {
    const page = new FakePage();
    const startTimes = [];
    const evaluate = () => {
      startTimes.push(page.time);
      page.time += 100;
      return MISSING;
    };
    await page.wait(evaluate, { timeoutMs: 700 });
    assert.deepEqual(startTimes, [0, 300, 600]);
  });

  test("lets a pending chunk be painted before the first evaluation", async () => {
    assert.equal(await new FakePage().measureWait(PASSING, { lastEvent: LAST_CHUNK }), 10);
  });

  test("returns a final failure at once", async () => {
    assert.equal(await new FakePage().measureWait({ ...MISMATCH, isFinal: true, needsNextFrame: true }), 0);
  });

  test("gives an unstable result a bounded number of frames after the timeout", async () => {
    assert.equal(await new FakePage().measureWait({ ...MISMATCH, needsNextFrame: true }, { timeoutMs: 0 }), 310);
  });

  test("waits for the whole timeout if nothing shows that the page has caught up", async () => {
    const { durationMs, idleMs } = await new FakePage().wait(MISSING);
    assert.deepEqual({ durationMs, idleMs }, { durationMs: 10_000, idleMs: 0 });
  });

  test("waits for the grace period on an inconclusive result", async () => {
    assert.equal(await new FakePage().measureWait({ ...MISMATCH, isInconclusive: true }), 500);
  });

  test("waits for the grace period on optional content", async () => {
    assert.equal(await new FakePage().measureWait(MISSING, { isOptional: true }), 500);
  });
});

describe("after the last message is painted", () => {
  const options = { lastEvent: LAST_CHUNK };

  test("a mismatch fails after mismatchGraceMs", async () => {
    const { durationMs, idleMs } = await new FakePage().paint().wait(MISMATCH, options);
    assert.deepEqual({ durationMs, idleMs }, { durationMs: 400, idleMs: 400 });
  });

  test("missing content fails after missingGraceMs", async () => {
    assert.equal(await new FakePage().paint().measureWait(MISSING, options), 900);
  });

  test("partially rendered text counts as a mismatch", async () => {
    assert.equal(await new FakePage().paint().measureWait({ ...MISSING, isPartiallyRendered: true }, options), 400);
  });

  test("long frames stretch the grace period", async () => {
    const page = Object.assign(new FakePage().paint(), { frameMs: 200 });
    assert.equal(await page.measureWait(MISMATCH, options), 1600);
  });

  test("a newly painted marker restarts the grace period", async () => {
    const page = new FakePage().paint();
    page.runAt(300, () => page.paint("1111other2222"));
    assert.equal(await page.measureWait(MISMATCH, options), 690);
  });

  test("a newly loaded asset restarts the grace period", async () => {
    const page = new FakePage().paint();
    page.runAt(300, () => page.activity.loadedAssetCount++);
    assert.equal(await page.measureWait(MISMATCH, options), 690);
  });

  test("a pending request slows the grace period after a chunk", async () => {
    const page = new FakePage().paint();
    page.activity.pendingRequestCount = 1;
    assert.equal(await page.measureWait(MISMATCH, options), 1600);
  });

  test("a deferred reaction stops the grace period after a tool call", async () => {
    const page = new FakePage().paint();
    page.addTimer({ isMessageReaction: true });
    assert.equal(await page.measureWait(MISMATCH, { lastEvent: LAST_TOOL_CALL }), 10_000);
  });

  test("the grace period starts only after a polling timer has fired", async () => {
    const page = new FakePage().paint();
    const timer = page.addTimer({ delayMs: 2000, repeats: true });
    page.runAt(2000, () => (timer.startTime = page.time));
    assert.equal(await page.measureWait(MISMATCH, options), 2390);
  });

  test("the grace period starts only after the busy indicator of an ended turn is gone", async () => {
    const page = Object.assign(new FakePage().paint(), { isBusy: true });
    page.runAt(1000, () => {
      page.isBusy = false;
      page.paints.changedFrameCount++;
    });
    assert.equal(await page.measureWait(MISMATCH, { lastEvent: { markers: [MARKER], endsTurn: true } }), 1390);
  });

  test("a late chunk extends the grace period by four times its delay", async () => {
    const page = new FakePage();
    page.runAt(120, () => page.paint());
    assert.equal(await page.measureWait(MISMATCH, options), 110 + 400 + 4 * 100);
  });

  test("a later action by the user restores the whole timeout", async () => {
    const lastEvent = { ...LAST_CHUNK, hasUserActed: true };
    assert.equal(await new FakePage().paint().measureWait(MISMATCH, { lastEvent }), 10_000);
  });

  test("consecutive failing waits share one grace period", async () => {
    const page = new FakePage().paint();
    await page.wait(MISMATCH, options);
    assert.equal(await page.measureWait(MISSING, options), 500);
  });

  test("an action between two waits gives the second its own grace period", async () => {
    const page = new FakePage().paint();
    await page.wait(MISMATCH, options);
    assert.equal(await page.measureWait(MISSING, { ...options, activityId: 1 }), 900);
  });

  test("the time between two waits does not shorten the second one", async () => {
    const measureSecondWait = async (gapMs) => {
      const page = new FakePage().paint();
      await page.wait(MISMATCH, options);
      page.time += gapMs;
      return page.measureWait(MISSING, options);
    };
    assert.equal(await measureSecondWait(3000), await measureSecondWait(0));
  });

  test("polling accumulates the idle time between waits, until the page has pending work", async () => {
    const page = new FakePage().paint();
    const poll = async () => {
      page.time += 75;
      return (await page.wait(MISMATCH, { ...options, timeoutMs: 0 })).idleMs;
    };
    assert.deepEqual([await poll(), await poll(), await poll()], [0, 75, 150]);
    page.activity.pendingRequestCount = 1;
    assert.equal(await poll(), 0);
    page.activity.pendingRequestCount = 0;
    assert.deepEqual([await poll(), await poll()], [0, 75]);
  });

  test("a marker that is painted between two waits gives the second its own grace period", async () => {
    const page = new FakePage().paint();
    await page.wait(MISMATCH, options);
    page.paint("1111other2222");
    assert.equal(await page.measureWait(MISSING, options), 900);
  });
});

describe("after the last message is received, but not painted", () => {
  const options = { lastEvent: LAST_TOOL_CALL };

  test("a quiescent page fails after missingGraceMs", async () => {
    assert.equal(await new FakePage().receive().measureWait(MISSING, options), 900);
  });

  test("a mismatch after an action by the user fails after mismatchGraceMs", async () => {
    const lastEvent = { ...LAST_TOOL_CALL, hasUserActed: true };
    assert.equal(await new FakePage().receive().measureWait(MISMATCH, { lastEvent }), 400);
  });

  test("each repeating timer must fire first", async () => {
    const page = new FakePage().receive();
    const timer = page.addTimer({ delayMs: 3000, repeats: true });
    page.runAt(3000, () => (timer.startTime = page.time));
    assert.equal(await page.measureWait(MISSING, options), 3000);
  });

  const pendingWork = {
    "a pending timer": (page) => page.addTimer(),
    "a pending request": (page) => page.activity.pendingRequestCount++,
    "a message that the page sent since": (page) => (page.activity.lastSendTime = 1),
    "a finite animation": (page) => (page.isAnimating = true),
    "another frame": (page) => (page.isFramed = true),
  };
  for (const [name, addWork] of Object.entries(pendingWork)) {
    test(`${name} restores the whole timeout`, async () => {
      const page = new FakePage().receive();
      addWork(page);
      assert.equal(await page.measureWait(MISSING, options), 10_000);
    });
  }
});

describe("a negative assertion", () => {
  test("must hold for confirmedAbsenceMs after the last chunk is painted", async () => {
    assert.equal(await new FakePage().paint().measureAbsence({ lastEvent: LAST_CHUNK }), 60);
  });

  test("must hold for unconfirmedAbsenceMs without a painted marker", async () => {
    assert.equal(await new FakePage().measureAbsence(), 200);
  });

  test("starts again when the page's text changes", async () => {
    const page = new FakePage();
    page.runAt(150, () => (page.paints.lastTextChangeTime = page.time));
    assert.equal(await page.measureAbsence(), 350);
  });

  test("must hold for graceMs while the user's action has no response", async () => {
    assert.equal(await new FakePage().measureAbsence({ lastEvent: { hasUserActed: true } }), 500);
  });

  test("must hold for twice graceMs while the last chunk is pending", async () => {
    assert.equal(await new FakePage().measureAbsence({ lastEvent: LAST_CHUNK }), 10 + 1000);
  });

  test("fails if the content appears before the absence is confirmed", async () => {
    const page = new FakePage();
    const { result } = await page.wait(() => (page.time < 100 ? PASSING : MISMATCH), {}, { isNegative: true });
    assert.equal(result, MISMATCH);
  });
});
