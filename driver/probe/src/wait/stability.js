// Detects when a value that is sampled on each frame has stopped changing.

import { serializeJson } from "../json.js";
import { DEFAULT_STABLE_SAMPLES } from "../thresholds.js";

export class StabilityTracker {
  #requiredSamples;
  #maxSamples;
  #maxUnstableSamples;
  /** @type {string | undefined} */
  #lastSample;
  #equalCount = 0;
  #sampleCount = 0;
  #unstableCount = 0;

  /**
   * @param {object} [options]
   * @param {number} [options.requiredSamples] how many consecutive samples must be equal
   * @param {number} [options.maxSamples] after this many samples, every sample counts as stable
   * @param {number} [options.maxUnstableSamples] the same, counting only the samples that were unstable
   */
  constructor({ requiredSamples = DEFAULT_STABLE_SAMPLES, maxSamples = Infinity, maxUnstableSamples = Infinity } = {}) {
    this.#requiredSamples = requiredSamples;
    this.#maxSamples = maxSamples;
    this.#maxUnstableSamples = maxUnstableSamples;
  }

  /**
   * Adds `value`, compared as JSON, and returns whether it is stable.
   * @param {unknown} value
   * @param {() => boolean} [isAnimating] called only for an unchanged value; true makes it unstable
   */
  addSample(value, isAnimating = () => false) {
    const sample = typeof value === "string" ? value : serializeJson(value);
    this.#equalCount = sample === this.#lastSample ? this.#equalCount + 1 : 1;
    this.#lastSample = sample;
    this.#sampleCount++;
    if (this.#sampleCount > this.#maxSamples || this.#unstableCount >= this.#maxUnstableSamples) return true;
    if (this.#equalCount >= this.#requiredSamples && !isAnimating()) return true;
    this.#unstableCount++;
    return false;
  }
}
