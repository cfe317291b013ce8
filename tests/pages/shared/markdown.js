// A minimal Markdown renderer: headings, fences, quotes, flat lists, emphasis, code and links.
import { h } from "./dom.js";

const LIST_ITEM_PATTERN = /^ *(?:[-*+]|(\d+)[.)]) +(.*)/;
const INLINE_PATTERN = /`([^`]+)`|\*\*(.+?)\*\*|\*([^*\s][^*]*)\*|\[([^\]]+)\]\((https?:[^)\s]+)\)/gs;

/** Splits `source` into blocks, each with its `type`, its `lines` and its start `offset`. */
function parseBlocks(source) {
  const parsedBlocks = [];
  let openBlock = null;
  let offset = 0;
  const startBlock = (type, fields) => parsedBlocks[parsedBlocks.push({ type, offset, lines: [], ...fields }) - 1];
  const extendBlock = (type, line, fields) =>
    (openBlock = openBlock?.type === type ? openBlock : startBlock(type, fields)).lines.push(line);
  for (const line of source.split("\n")) {
    const heading = /^(#{1,6}) +(.*)/.exec(line);
    const item = LIST_ITEM_PATTERN.exec(line);
    if (line.startsWith("```")) openBlock = openBlock?.type === "fence" ? null : startBlock("fence");
    else if (openBlock?.type === "fence") openBlock.lines.push(line);
    else if (!line.trim()) openBlock = null;
    else if (heading) openBlock = startBlock("heading", { level: heading[1].length, lines: [heading[2]] });
    else if (item) extendBlock("list", item[2], { ordered: Boolean(item[1]) });
    else if (line.startsWith(">")) extendBlock("quote", line.replace(/^> ?/, ""));
    else extendBlock("paragraph", line);
    offset += line.length + 1;
  }
  return parsedBlocks;
}

/**
 * Returns a function that takes chunks of a reply. After each it calls `onBlocks(from, blocks)` with
 * the blocks from index `from` on; earlier ones can no longer change.
 */
export function createMarkdownStream(onBlocks) {
  let unsettledSource = "";
  let settledCount = 0;
  return (chunk) => {
    unsettledSource += chunk;
    const parsedBlocks = parseBlocks(unsettledSource);
    onBlocks(settledCount, parsedBlocks);
    if (parsedBlocks.length > 2) {
      settledCount += parsedBlocks.length - 2;
      unsettledSource = unsettledSource.slice(parsedBlocks.at(-2).offset);
    }
  };
}

/**
 * Renders `block`. `createElement(tag, attributes, children)` creates the node for an HTML element, and
 * `createTextNodes(string)` creates the nodes for a run of text.
 */
export function renderBlock(block, { createElement = h, createTextNodes = (string) => [string] } = {}) {
  function renderInline(source) {
    const nodes = [];
    let consumedLength = 0;
    for (const { 0: match, 1: code, 2: strong, 3: em, 4: label, 5: href, index } of source.matchAll(INLINE_PATTERN)) {
      nodes.push(...createTextNodes(source.slice(consumedLength, index)));
      if (code) nodes.push(createElement("code", {}, createTextNodes(code)));
      else if (label)
        nodes.push(createElement("a", { href, target: "_blank", rel: "noreferrer" }, renderInline(label)));
      else nodes.push(createElement(strong ? "strong" : "em", {}, renderInline(strong ?? em)));
      consumedLength = index + match.length;
    }
    return [...nodes, ...createTextNodes(source.slice(consumedLength))];
  }

  const source = block.lines.join("\n");
  if (block.type === "fence") return createElement("pre", {}, createTextNodes(source));
  if (block.type === "list") {
    const items = block.lines.map((line) => createElement("li", {}, renderInline(line)));
    return createElement(block.ordered ? "ol" : "ul", {}, items);
  }
  return createElement(
    { heading: `h${block.level}`, quote: "blockquote", paragraph: "p" }[block.type],
    {},
    renderInline(source),
  );
}
