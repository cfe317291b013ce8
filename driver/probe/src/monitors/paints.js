// Records the first animation frame that paints each marker. The cost depends on what changed, not on the page's size.

import { isInLiveRegion } from "../aria/live-region.js";
import { findMarkers } from "../context.js";
import { invalidateCaches } from "../dom/cache.js";
import { getBlockAncestor } from "../dom/style.js";
import { addNestedRootListener, buildTextIndex } from "../dom/text-index.js";
import { createTextMatch } from "../dom/text-match.js";
import { getFrameDocument, getParent, isElement, isTextNode } from "../dom/tree.js";
import {
  MAX_ANNOUNCEMENT_CHARS,
  MAX_EMPTY_LOOKBEHIND_NODES,
  MAX_LOOKBEHIND_NODES,
  MAX_MARKER_CHARS,
  MIN_INCREMENTAL_SCAN_CHARS,
  PENDING_MARKER_TIMEOUT_MS,
  RESCAN_OVERLAP_CHARS,
} from "../thresholds.js";
import { isShownInTranscript } from "../transcript/exclusion.js";
import { frameScheduler, getPageTime } from "./frame-scheduler.js";

/** @import { TextIndex } from "../dom/text-index.js" */

/** @typedef {(changedNodes: Set<Node>, time: number) => void} ChangeListener */

/**
 * Returns the text just before `node`, which completes a marker that is split across spans.
 * @param {Node} node
 */
function getPrecedingText(node) {
  let text = "";
  /** @type {Node | null} */
  let current = node;
  for (let stepCount = 0; current && text.length < MAX_MARKER_CHARS && stepCount < MAX_LOOKBEHIND_NODES; stepCount++) {
    if (current.previousSibling) {
      current = current.previousSibling;
      text = (current.textContent ?? "").slice(-MAX_MARKER_CHARS) + text;
    } else {
      current = stepCount < MAX_EMPTY_LOOKBEHIND_NODES || text ? current.parentNode : null;
    }
  }
  return text;
}

/**
 * Whether the last occurrence of `marker` in `index` is shown in the transcript.
 * @param {TextIndex} index
 * @param {string} marker in lower case
 */
function isMarkerShown(index, marker) {
  const exactStart = index.text.lastIndexOf(marker);
  const start = exactStart >= 0 ? exactStart : index.text.toLowerCase().lastIndexOf(marker);
  const match = start >= 0 ? createTextMatch(index, start, start + marker.length) : null;
  return match !== null && isShownInTranscript(match);
}

/** All times are on the page's clock. */
export class PaintMonitor {
  /** @type {Set<string>} */
  paintedMarkers = new Set();
  lastMarkerPaintTime = -Infinity;
  /** @type {[key: string, time: number][]} The paint times that the driver has not collected yet. */
  timestamps = [];
  /** @type {Set<string>} The markers and short texts that were added to a live region. */
  announcements = new Set();
  /** The number of frames in which the DOM changed. */
  changedFrameCount = 0;
  /** The last two frames in which nodes were added or text was changed. */
  lastTextChangeTime = -Infinity;
  previousTextChangeTime = -Infinity;
  hasSameOriginFrames = false;
  /** The time spent on frames with pending markers, and the number of those frames. */
  cost = { ms: 0, frames: 0 };

  /** @type {Set<ChangeListener>} */
  #changeListeners = new Set();
  /** @type {Set<Node>} The nodes that were added, or whose text changed, since the last frame. */
  #changedNodes = new Set();
  /** Whether an attribute changed or a node was removed since the last frame. */
  #hasOtherMutations = false;
  /** @type {Map<HTMLElement, { markers: Set<string>, changeTime: number }>} Markers in the DOM, but not yet readable. */
  #pendingMarkers = new Map();
  /** @type {WeakMap<Node, number>} How much of each growing text node has been scanned. */
  #scannedLengths = new WeakMap();
  /** @type {WeakSet<Node>} */
  #observedRoots = new WeakSet();
  #observer = new MutationObserver((records) => this.#recordMutations(records));
  #isStarted = false;

  /** Observes the document, and every open shadow root that is attached later. */
  install() {
    const observeRoot = (/** @type {Node} */ root) => this.#observeRoot(root);
    observeRoot(document);
    addNestedRootListener(observeRoot);
    const nativeAttachShadow = Element.prototype.attachShadow;
    Element.prototype.attachShadow = function (/** @type {ShadowRootInit} */ options) {
      const root = nativeAttachShadow.call(this, options);
      if (options.mode === "open") observeRoot(root);
      return root;
    };
  }

  /** Starts to handle frames, unless it has already. Existing content counts as painted by the next frame. */
  start() {
    if (this.#isStarted) return;
    this.#isStarted = true;
    this.#changedNodes.add(document.documentElement);
    frameScheduler.start((time) => this.#handleFrame(time));
  }

  /** @param {ChangeListener} listener is called after each frame. Adding it again has no effect. */
  addChangeListener(listener) {
    this.#changeListeners.add(listener);
  }

  /** Removes and returns `timestamps`. */
  takeTimestamps() {
    return this.timestamps.splice(0);
  }

  /** @param {Node} root */
  #observeRoot(root) {
    if (this.#observedRoots.has(root)) return;
    this.#observedRoots.add(root);
    this.#observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    this.hasSameOriginFrames ||= root !== document && root.nodeType === Node.DOCUMENT_NODE;
    if (this.#isStarted) for (const child of root.childNodes) this.#changedNodes.add(child);
    frameScheduler.requestFrame();
  }

  /** @param {MutationRecord[]} records */
  #recordMutations(records) {
    if (!this.#isStarted) return;
    frameScheduler.requestFrame();
    for (const record of records) {
      if (record.type === "characterData") this.#changedNodes.add(record.target);
      else if (record.type === "attributes" || record.addedNodes.length === 0) this.#hasOtherMutations = true;
      else for (const node of record.addedNodes) this.#changedNodes.add(node);
    }
  }

  /** @param {number} time */
  #handleFrame(time) {
    invalidateCaches();
    if (this.#changedNodes.size > 0 || this.#hasOtherMutations) this.changedFrameCount++;
    if (this.#changedNodes.size > 0) {
      this.previousTextChangeTime = this.lastTextChangeTime;
      this.lastTextChangeTime = time;
    }
    this.#hasOtherMutations = false;
    for (const node of this.#changedNodes) this.#scanNode(node, time);
    for (const listener of this.#changeListeners) listener(this.#changedNodes, time);
    this.#changedNodes.clear();
    if (this.#pendingMarkers.size > 0) {
      this.#recordReadableMarkers(time);
      this.cost.ms += getPageTime() - time;
      this.cost.frames++;
    }
    // A marker may fade in without a mutation, and a child frame's `requestAnimationFrame` is not intercepted here.
    if (this.#pendingMarkers.size > 0 || this.hasSameOriginFrames) frameScheduler.requestFrame();
  }

  /**
   * Adds the new markers in `node` to the pending markers.
   * @param {Node} node
   * @param {number} time
   */
  #scanNode(node, time) {
    const element = isElement(node) ? node : getParent(node);
    if (!element) return;
    for (const frame of [element, ...element.querySelectorAll("iframe")]) {
      const frameDocument = getFrameDocument(frame);
      if (frameDocument) this.#observeRoot(frameDocument);
    }
    const fullText = node.textContent ?? "";
    const isLongText = isTextNode(node) && fullText.length > MIN_INCREMENTAL_SCAN_CHARS;
    const scannedLength = isLongText ? Math.min(this.#scannedLengths.get(node) ?? 0, fullText.length) : 0;
    this.#scannedLengths.set(node, fullText.length);
    const text = fullText.slice(Math.max(0, scannedLength - RESCAN_OVERLAP_CHARS));
    const markers = findMarkers(scannedLength === 0 ? getPrecedingText(node) + text : text);
    if (text.trim() && isInLiveRegion(element)) {
      for (const marker of markers) this.announcements.add(marker);
      this.announcements.add(text.slice(0, MAX_ANNOUNCEMENT_CHARS));
    }
    for (const marker of markers) {
      if (this.paintedMarkers.has(marker)) continue;
      const container = text.toLowerCase().includes(marker) ? element : getBlockAncestor(getParent(element) ?? element);
      const pending = this.#pendingMarkers.get(container)?.markers ?? new Set();
      this.#pendingMarkers.set(container, { markers: pending.add(marker), changeTime: time });
    }
  }

  /** @param {number} time */
  #recordReadableMarkers(time) {
    for (const [element, { markers, changeTime }] of this.#pendingMarkers) {
      for (const marker of markers) if (this.paintedMarkers.has(marker)) markers.delete(marker);
      if (markers.size === 0 || time - changeTime > PENDING_MARKER_TIMEOUT_MS || !element.isConnected) {
        this.#pendingMarkers.delete(element);
        continue;
      }
      if (!getBlockAncestor(element).checkVisibility()) continue;
      const index = buildTextIndex(element);
      for (const marker of markers) {
        if (!isMarkerShown(index, marker)) continue;
        this.paintedMarkers.add(marker);
        this.lastMarkerPaintTime = time;
        this.timestamps.push([marker, time]);
        markers.delete(marker);
      }
      if (markers.size === 0) this.#pendingMarkers.delete(element);
    }
  }
}

export const paintMonitor = new PaintMonitor();
