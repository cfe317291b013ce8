// Paint times for text without markers, such as the reply of a real agent.

import { getBlockAncestor } from "../dom/style.js";
import { getParent, isElement } from "../dom/tree.js";
import { TEXT_LOG_TAIL_CHARS } from "../thresholds.js";
import { PROTOCOL_KEYWORD } from "../transcript/exclusion.js";
import { paintMonitor } from "./paints.js";

/** @import { ChangeListener } from "./paints.js" */

class PaintedTextLog {
  /** @type {{ text: string, time: number }[]} The end of each block that changed, and the frame that painted it. */
  #entries = [];

  start() {
    paintMonitor.addChangeListener(this.#recordChanges);
  }

  /** @type {ChangeListener} */
  #recordChanges = (changedNodes, time) => {
    const elements = [...changedNodes].flatMap((node) => (isElement(node) ? node : (getParent(node) ?? [])));
    for (const block of new Set(elements.filter((element) => element.isConnected).map(getBlockAncestor))) {
      const text = block.checkVisibility() ? (block.innerText ?? "").slice(-TEXT_LOG_TAIL_CHARS) : "";
      if (text && !PROTOCOL_KEYWORD.test(text)) this.#entries.push({ text, time });
    }
  };

  /**
   * Adds a timestamp to `paintMonitor` for the first frame that painted each of `suffixes`, and empties the log.
   * @param {string[]} suffixes the last letters and digits of each chunk, in lower case and all of the same length
   */
  recordPaintTimes(suffixes) {
    const remaining = new Set(suffixes);
    const suffixLength = [...(suffixes[0] ?? "")].length;
    for (const { text, time } of this.#entries.splice(0)) {
      const characters = text.toLowerCase().match(/[\p{Alphabetic}\p{N}]/gu) ?? [];
      for (let end = suffixLength; end <= characters.length && remaining.size > 0; end++) {
        const substring = characters.slice(end - suffixLength, end).join("");
        if (remaining.delete(substring)) paintMonitor.timestamps.push([substring, time]);
      }
    }
    this.start();
  }
}

export const paintedTextLog = new PaintedTextLog();
