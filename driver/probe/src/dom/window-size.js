// Chrome emulates the viewport and the screen, but not the size of the window.

/** Reports the window as large as the emulated screen. The real one may be tiny, and ignores a `viewport` step. */
export function overrideWindowSize() {
  Object.defineProperties(window, {
    outerWidth: { get: () => screen.width },
    outerHeight: { get: () => screen.height },
  });
}
