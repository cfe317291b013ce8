import assert from "node:assert/strict";
import { test } from "node:test";

import { StabilityTracker } from "../../src/wait/stability.js";

function addSamples(options, samples) {
  const tracker = new StabilityTracker(options);
  return samples.map((sample) => tracker.addSample(sample));
}

test("two equal samples are stable by default", () => {
  assert.deepEqual(addSamples({}, [{ top: 1 }, { top: 2 }, { top: 2 }, { top: 3 }]), [false, false, true, false]);
});

test("requiredSamples must be consecutive", () => {
  assert.deepEqual(addSamples({ requiredSamples: 3 }, [1, 1, 2, 1, 1, 1]), [false, false, false, false, false, true]);
});

test("every sample after maxSamples is stable", () => {
  assert.deepEqual(addSamples({ maxSamples: 2 }, [1, 1, 2, 3]), [false, true, true, true]);
});

test("maxUnstableSamples does not count stable samples", () => {
  assert.deepEqual(addSamples({ maxUnstableSamples: 2 }, [1, 1, 1, 2, 3]), [false, true, true, false, true]);
});

test("an unchanged value is unstable during an animation", () => {
  const tracker = new StabilityTracker();
  assert.deepEqual(
    [true, true, false].map((isAnimating) => tracker.addSample("same", () => isAnimating)),
    [false, false, true],
  );
});
