// The scroll container of the transcript.

import { getClipContainers, getScrollport, staysFixedOnScroll } from "../dom/clipping.js";
import { getHeight } from "../dom/geometry.js";
import { MIN_HIDDEN_OVERFLOW_PX, MIN_TRANSCRIPT_HEIGHT_PX, TRANSCRIPT_SAMPLE_MARKERS } from "../thresholds.js";
import { knownTranscriptScroller } from "./known-elements.js";
import { findShownMarkers } from "./search.js";

/** @import { ClipContainer } from "../dom/clipping.js" */
/** @import { TextMatch } from "../dom/text-match.js" */

/** @param {HTMLElement} element */
function findVerticalScroller(element) {
  const containers = getClipContainers(element).filter(({ rect }) => getHeight(rect) > MIN_TRANSCRIPT_HEIGHT_PX);
  return (
    containers.find(({ scrolls }) => scrolls.y) ??
    // Scrollbar libraries set `overflow: hidden` and scroll the element themselves.
    containers.find(({ element }) => element.scrollHeight > element.clientHeight + MIN_HIDDEN_OVERFLOW_PX)
  );
}

/** Returns the container that scrolls the largest number of the check's recent markers. */
function findMarkerScroller() {
  const containers = findShownMarkers(TRANSCRIPT_SAMPLE_MARKERS).flatMap(
    ({ element }) => findVerticalScroller(element) ?? [],
  );
  const groups = [...Map.groupBy(containers, ({ element }) => element).values()];
  return groups.sort((first, second) => second.length - first.length)[0]?.at(-1);
}

/**
 * Returns the transcript's scroll container, or undefined while its content fits. The result is saved in
 * `knownTranscriptScroller`, because a virtualized list may later render none of the check's markers.
 * @returns {ClipContainer | undefined}
 */
export function resolveTranscriptContainer() {
  const known = knownTranscriptScroller.get();
  const container =
    findMarkerScroller() ?? (known ? getClipContainers(known).find(({ element }) => element === known) : undefined);
  knownTranscriptScroller.set(container?.element ?? null);
  return container;
}

/** Returns the marker in the transcript that is nearest to the vertical center of its scrollport. */
export function findCenterMarker() {
  const container = resolveTranscriptContainer();
  if (!container) return undefined;
  const { top, bottom } = getScrollport(container);
  const getOffset = (/** @type {TextMatch} */ { rect }) => Math.abs(rect.top - (top + bottom) / 2);
  const inView = findShownMarkers().filter(
    ({ element, rect }) => rect.top >= top && rect.bottom <= bottom && !staysFixedOnScroll(element, container),
  );
  return inView.sort((first, second) => getOffset(first) - getOffset(second)).at(0);
}
