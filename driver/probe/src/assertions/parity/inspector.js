// Compares snapshots of the chat before and after an update, for `understudy parity`.

import { captureVisualSnapshot, diffSnapshots } from "../../appearance/visual-snapshot.js";
import { getOnScreenRect } from "../../dom/clipping.js";
import { getDistance, getHeight, intersectRects, unionRects } from "../../dom/geometry.js";
import { getRect, getViewportRect } from "../../dom/layout.js";
import { hasRunningTransition } from "../../dom/style.js";
import { containsNode } from "../../dom/tree.js";
import { CROP_PADDING_PX, MAX_CROP_GAP_PX, MAX_SNAPSHOT_SAMPLES, MIN_CROP_WIDTH_PX } from "../../thresholds.js";
import { findShownText } from "../../transcript/search.js";
import { StabilityTracker } from "../../wait/stability.js";
import { classifyTextUpdate, classifyTextlessUpdate } from "./classify.js";

/** @import { VisualItem } from "../../appearance/visual-snapshot.js" */
/** @import { ParityBaseline, ParityQuery, Rect, SupportLevel } from "../../protocol.js" */
/** @import { Evaluator } from "../../types.js" */

/**
 * Returns an evaluator that captures a snapshot on each frame, and passes it to `conclude` once it is stable.
 * @template Value
 * @param {ParityQuery} query
 * @param {(snapshot: VisualItem[]) => { passed: boolean, value?: Value }} conclude
 * @returns {Evaluator<Value>}
 */
function createStableSnapshotEvaluator({ openingMarker }, conclude) {
  const stability = new StabilityTracker({ maxSamples: MAX_SNAPSHOT_SAMPLES });
  let isFirstCall = true;
  return () => {
    // The waiter delays the second evaluation in proportion to the cost of the first.
    if (isFirstCall) {
      isFirstCall = false;
      return { passed: false, needsNextFrame: true, expected: "a frame" };
    }
    const snapshot = captureVisualSnapshot(openingMarker);
    const signatures = snapshot.map(({ signature }) => signature).join("\n");
    const isStable = stability.addSample(signatures, () => hasRunningTransition(document.documentElement));
    const expected = "the update to be rendered";
    return isStable ? { expected, ...conclude(snapshot) } : { expected, passed: false, needsNextFrame: true };
  };
}

export class ParityInspector {
  /** @type {{ beforePrompt: VisualItem[], beforeUpdate: VisualItem[] }} */
  #baselines = { beforePrompt: [], beforeUpdate: [] };
  /** @type {HTMLElement[]} The elements of the last classification. */
  #classifiedElements = [];

  /**
   * @param {ParityBaseline} name
   * @param {ParityQuery} query
   */
  createBaselineEvaluator(name, query) {
    return createStableSnapshotEvaluator(query, (snapshot) => {
      this.#baselines[name] = snapshot;
      return { passed: true };
    });
  }

  /**
   * The evaluator never passes. Its value collects the `ignoredSignatures` of a turn without an update.
   * @param {ParityQuery} query
   * @returns {Evaluator<string[]>}
   */
  createCalibrationEvaluator({ openingMarker }) {
    /** @type {Set<string>} */
    const signatures = new Set();
    return () => {
      const { beforePrompt, beforeUpdate } = this.#baselines;
      const snapshot = captureVisualSnapshot(openingMarker);
      for (const { signature } of diffSnapshots(snapshot, beforePrompt)) signatures.add(signature);
      for (const { signature } of diffSnapshots(snapshot, beforeUpdate)) signatures.add(signature);
      for (const { signature } of diffSnapshots(beforeUpdate, snapshot)) signatures.add(`-${signature}`);
      return { passed: false, expected: "", value: [...signatures] };
    };
  }

  /**
   * The evaluator passes unless the support level is `gap`.
   * @param {ParityQuery} query
   * @returns {Evaluator<SupportLevel>}
   */
  createClassificationEvaluator(query) {
    const ignored = new Set(query.ignoredSignatures);
    return createStableSnapshotEvaluator(query, (snapshot) => {
      const baseline = this.#baselines.beforeUpdate;
      const candidates = query.countsRemovals
        ? diffSnapshots(snapshot, baseline)
        : this.#findAddedItems(snapshot, query);
      const addedItems = candidates.filter(({ signature }) => !ignored.has(signature));
      const { support, elements } =
        query.texts.length > 0
          ? classifyTextUpdate(addedItems, query, { baseline, snapshot })
          : classifyTextlessUpdate(addedItems, query);
      const hasRemovedItems =
        query.countsRemovals &&
        diffSnapshots(baseline, snapshot).some(({ signature }) => !ignored.has(`-${signature}`));
      const value = hasRemovedItems && support === "gap" ? "native" : support;
      this.#classifiedElements = elements;
      return { passed: value !== "gap", value };
    });
  }

  /**
   * Returns the items that are in neither baseline. A virtualized list removes old rows as it adds new ones, which
   * keeps the counts equal, so a new element between the turn's two markers is always included.
   * @param {VisualItem[]} snapshot
   * @param {ParityQuery} query
   */
  #findAddedItems(snapshot, { openingMarker, closingMarker }) {
    const { beforePrompt, beforeUpdate } = this.#baselines;
    const [opening, closing] = [openingMarker, closingMarker].map((marker) => findShownText(marker).at(0)?.rect);
    const addedSincePrompt = new Set(diffSnapshots(snapshot, beforePrompt));
    const added = new Set(diffSnapshots(snapshot, beforeUpdate).filter((item) => addedSincePrompt.has(item)));
    const oldElements = new Set(beforeUpdate.map(({ element }) => element));
    const isBetweenMarkers = (/** @type {Rect} */ rect) =>
      opening && closing && rect.top >= opening.bottom && rect.bottom <= closing.top;
    return snapshot.filter(
      (item) => added.has(item) || (!oldElements.has(item.element) && isBetweenMarkers(getRect(item.element))),
    );
  }

  /**
   * Scrolls the last classified elements into view, and returns the rectangle to crop a screenshot to. For a gap, that
   * is the area of the two markers.
   * @param {ParityQuery} query
   * @returns {Rect | null}
   */
  scrollToCropRect({ openingMarker, closingMarker }) {
    const markers = [openingMarker, closingMarker].flatMap((marker) => findShownText(marker).slice(0, 1));
    const classified = this.#classifiedElements.filter(
      (element) => element.isConnected && !markers.some(({ node }) => containsNode(element, node)),
    );
    const isGap = classified.length === 0;
    const elements = isGap ? markers.map(({ element }) => element) : classified;
    const [first] = elements;
    if (first && getHeight(getOnScreenRect(first)) < getHeight(getRect(first)))
      first.scrollIntoView({ block: "center" });
    const rects = elements.map((element) => getOnScreenRect(element)).filter((rect) => getHeight(rect) > 0);
    if (rects.length === 0) return null;
    const { left, top, right, bottom } = rects.reduce((union, rect) =>
      isGap || getDistance(union, rect) < MAX_CROP_GAP_PX ? unionRects([union, rect]) : union,
    );
    const padded = {
      left: left - CROP_PADDING_PX.left,
      top: top - CROP_PADDING_PX.top,
      right: Math.max(right + CROP_PADDING_PX.right, left + MIN_CROP_WIDTH_PX),
      bottom: bottom + CROP_PADDING_PX.bottom,
    };
    return intersectRects(padded, getViewportRect());
  }
}
