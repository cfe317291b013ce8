/** @import { Diff } from "./types.js" */
import { h, truncate } from "./dom.js";

const CONTEXT_LINES = 3;
const MAX_LINES = 1000;
const MAX_LINE_LENGTH = 2000;

/** @param {string | undefined} text */
const splitLines = (text) => (text ? text.replace(/\n$/, "").split("\n") : []);

/**
 * Renders a single hunk, from the first differing line to the last.
 * @param {Diff} change
 */
export function renderDiff({ path, oldText, newText }) {
  const [before, after] = [splitLines(oldText), splitLines(newText)];
  const minLength = Math.min(before.length, after.length);
  let [prefixLength, suffixLength] = [0, 0];
  while (prefixLength < minLength && before[prefixLength] === after[prefixLength]) prefixLength++;
  while (prefixLength + suffixLength < minLength && before.at(-1 - suffixLength) === after.at(-1 - suffixLength))
    suffixLength++;
  const removed = before.slice(prefixLength, before.length - suffixLength);
  const added = after.slice(prefixLength, after.length - suffixLength);
  const lines = [
    ...renderLines("span", after.slice(Math.max(0, prefixLength - CONTEXT_LINES), prefixLength)),
    ...renderLines("del", removed),
    ...renderLines("ins", added),
    ...renderLines("span", after.slice(after.length - suffixLength).slice(0, CONTEXT_LINES)),
  ];
  const caption = h("figcaption", {}, h("span", "words", path), `+${added.length} −${removed.length}`);
  return h("figure", "diff", caption, h("pre", {}, ...lines));
}

/**
 * @param {"span" | "del" | "ins"} tag
 * @param {string[]} lines
 */
function renderLines(tag, lines) {
  const elements = lines.slice(0, MAX_LINES).map((line) => h(tag, {}, truncate(line, MAX_LINE_LENGTH)));
  return lines.length > MAX_LINES
    ? [...elements, h(tag, {}, `… and ${lines.length - MAX_LINES} more lines`)]
    : elements;
}
