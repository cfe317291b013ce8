// The chat region: the composer, the transcript, and whatever else is in their column.

import { getVisibleEditorElement } from "../aria/fields.js";
import { checkContext } from "../context.js";
import { getHeight, getWidth, unionRects } from "../dom/geometry.js";
import { getRect } from "../dom/layout.js";
import { getBlockAncestor } from "../dom/style.js";
import { getCommonAncestor } from "../dom/tree.js";
import { CHAT_COLUMN_MARGIN_PX, CHAT_REGION_SAMPLE_MARKERS, MIN_SIDEBAR_HEIGHT_RATIO } from "../thresholds.js";
import { resolveTranscriptContainer } from "../transcript/container.js";
import { findShownMarkers } from "../transcript/search.js";
import { resolveComposers } from "./discovery/composer.js";
import { findCandidates } from "./locate.js";

/** @import { Rect } from "../protocol.js" */

/**
 * @param {Rect} rect
 * @param {Rect} column
 */
function isSidebar(rect, column) {
  const isTall = getHeight(rect) > innerHeight * MIN_SIDEBAR_HEIGHT_RATIO;
  return isTall && (rect.right <= column.left || rect.left >= column.right);
}

/**
 * Returns the region's root, and a predicate that rejects the descendants of the root that are outside the column.
 * @returns {{ root: HTMLElement, includesElement: (element: HTMLElement) => boolean }}
 */
export function findChatRegion() {
  const anchors = [
    ...resolveComposers().map(getVisibleEditorElement),
    ...findShownMarkers(CHAT_REGION_SAMPLE_MARKERS).map(({ element }) => element),
  ];
  if (anchors.length === 0) return { root: document.body, includesElement: () => true };
  const container = resolveTranscriptContainer();
  const column = unionRects([
    ...anchors.map((anchor) => getRect(getBlockAncestor(anchor))),
    ...(container && container.element !== document.scrollingElement ? [container.rect] : []),
  ]);
  const [configuredRoot] = checkContext.configuredTargets.root ? findCandidates({ ui: "root" }) : [];
  const includesElement = (/** @type {HTMLElement} */ element) => {
    const rect = getRect(element);
    if (getWidth(rect) === 0) return true;
    const isNearColumn =
      rect.left < column.right + CHAT_COLUMN_MARGIN_PX && rect.right > column.left - CHAT_COLUMN_MARGIN_PX;
    return isNearColumn && !isSidebar(rect, column);
  };
  return { root: configuredRoot ?? anchors.reduce(getCommonAncestor), includesElement };
}
