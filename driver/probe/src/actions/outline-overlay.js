// Outlines the location of a failure in a screenshot.

import { getHeight, getWidth } from "../dom/geometry.js";

/** @import { Rect } from "../protocol.js" */

/** Draws numbered outlines in the top layer, in a closed shadow root that neither the app nor the probe reads. */
export class OutlineOverlay {
  /** @type {HTMLElement | null} */
  #host = null;

  /** @param {Rect[]} rects replaces the current outlines; empty removes the overlay */
  setOutlines(rects) {
    this.#host?.remove();
    this.#host = null;
    if (rects.length === 0) return;
    const host = document.createElement("div");
    host.popover = "manual";
    host.style.cssText = "all:initial;position:fixed;inset:0;pointer-events:none";
    const root = host.attachShadow({ mode: "closed" });
    for (const [index, rect] of rects.entries()) {
      const outline = root.appendChild(document.createElement("div"));
      outline.style.cssText = `position:fixed;left:${rect.left}px;top:${rect.top}px;width:${getWidth(rect)}px;height:${getHeight(rect)}px;margin:-4px;padding:0 2px 2px 0;border:3px solid #e5007a;border-radius:4px;box-shadow:0 0 0 1px #fff`;
      const label = outline.appendChild(document.createElement("span"));
      label.textContent = String(index + 1);
      label.style.cssText = "background:#e5007a;color:#fff;font:bold 16px sans-serif;padding:2px 8px";
    }
    document.documentElement.append(host);
    host.showPopover();
    this.#host = host;
  }
}
