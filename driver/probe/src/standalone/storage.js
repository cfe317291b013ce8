// Runs once for each check, before the app's own scripts. It is bundled separately from the probe.

/**
 * Clears `sessionStorage`, and adds `entries` to the `localStorage` of `appOrigin`.
 * @param {string} appOrigin
 * @param {Record<string, string>} entries
 */
export function prepareStorage(appOrigin, entries) {
  // A same-origin frame shares its parent's storage, which may already be in use.
  if (frameElement || location.origin === "null") return;
  try {
    sessionStorage.clear();
    if (location.origin === appOrigin)
      for (const [key, value] of Object.entries(entries)) localStorage.setItem(key, value);
  } catch {
    // A sandboxed frame has no storage.
  }
}
