// Evaluated after each navigation that the driver starts. It is bundled separately from the probe.

import { UNLOAD_POLL_INTERVAL_MS } from "../thresholds.js";

function getNavigationTiming() {
  return /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0]);
}

/**
 * Waits until a new document has run its own scripts.
 * @param {number | null} previousTimeOrigin the `timeOrigin` of the document that is being unloaded
 * @returns {Promise<number | null>} the HTTP status, or null if this is still the previous document
 */
export async function waitForDocument(previousTimeOrigin) {
  if (performance.timeOrigin === previousTimeOrigin)
    return new Promise((resolve) => setTimeout(resolve, UNLOAD_POLL_INTERVAL_MS, null));
  if (document.readyState !== "complete" && !getNavigationTiming()?.domContentLoadedEventStart) {
    await new Promise((resolve) => {
      addEventListener("DOMContentLoaded", resolve, { capture: true });
      // `DOMContentLoaded` never fires if the page stops its own load.
      document.addEventListener("readystatechange", (event) => document.readyState === "complete" && resolve(event));
    });
  }
  return getNavigationTiming()?.responseStatus || 200;
}
