/** @import { Change } from "./types.js" */
import { createButton, h, stripControlCharacters } from "./dom.js";

const COPY_FEEDBACK_MS = 3000;

/** A streaming message. The service sanitizes its HTML. An update touches only the blocks that are not settled. */
export class Markdown {
  element = h("div", "markdown");
  /** The last block that will not change. @type {ChildNode | undefined} */
  #lastSettled;

  /** @param {Change} change */
  apply({ restart, settled, open }) {
    if (restart) this.#lastSettled = undefined;
    const blocks = parseBlocks(settled);
    const first = this.#lastSettled ? this.#lastSettled.nextSibling : this.element.firstChild;
    const resultNodes = reconcileChildren(this.element, first, [...blocks, ...parseBlocks(open)]);
    this.#lastSettled = resultNodes[blocks.length - 1] ?? this.#lastSettled;
  }
}

/** @param {string} html */
function parseBlocks(html) {
  const { content } = h("template", { innerHTML: html });
  const textWalker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  while (textWalker.nextNode())
    textWalker.currentNode.nodeValue = stripControlCharacters(textWalker.currentNode.nodeValue ?? "");
  for (const block of content.querySelectorAll("p, li, h1, h2, h3, h4, h5, h6")) block.setAttribute("dir", "auto");
  for (const table of content.querySelectorAll("table")) wrapElement(table, h("div", "table"));
  for (const code of content.querySelectorAll("pre"))
    wrapElement(code, h("div", "code", createButton("quiet copy", copyCodeBlock, "Copy")));
  return [...content.children];
}

/**
 * @param {Element} element
 * @param {Element} wrapper
 */
function wrapElement(element, wrapper) {
  element.replaceWith(wrapper);
  wrapper.append(element);
}

/** @param {MouseEvent} event */
async function copyCodeBlock(event) {
  const control = /** @type {HTMLElement} */ (event.currentTarget);
  const code = control.nextElementSibling?.textContent?.replace(/\n$/, "") ?? "";
  control.textContent = await navigator.clipboard.writeText(code).then(
    () => "Copied",
    () => "Copy failed",
  );
  setTimeout(() => (control.textContent = "Copy"), COPY_FEEDBACK_MS);
}

/**
 * Updates the children of `parent`, starting at `current`, to equal `newNodes`. Reuses nodes where possible, which
 * preserves the user's selection.
 * @param {Node} parent
 * @param {ChildNode | null} current
 * @param {ChildNode[]} newNodes
 */
function reconcileChildren(parent, current, newNodes) {
  const resultNodes = newNodes.map((node) => {
    const oldNode = current;
    current = oldNode && oldNode.nextSibling;
    if (oldNode && patchNode(oldNode, node)) return oldNode;
    if (oldNode) oldNode.replaceWith(node);
    else parent.appendChild(node);
    return node;
  });
  while (current) {
    const extra = current;
    current = extra.nextSibling;
    extra.remove();
  }
  return resultNodes;
}

/**
 * Updates `oldNode` in place to equal `node`. Returns false if their types or attributes differ.
 * @param {ChildNode} oldNode
 * @param {ChildNode} node
 */
function patchNode(oldNode, node) {
  if (oldNode.isEqualNode(node)) return true;
  if (oldNode instanceof Text && node instanceof Text) {
    let prefixLength = node.data.startsWith(oldNode.data) ? oldNode.length : 0;
    while (prefixLength < oldNode.length && oldNode.data[prefixLength] === node.data[prefixLength]) prefixLength++;
    oldNode.replaceData(prefixLength, oldNode.length, node.data.slice(prefixLength));
    return true;
  }
  if (!oldNode.cloneNode().isEqualNode(node.cloneNode())) return false;
  if (oldNode.nodeName !== "BUTTON") reconcileChildren(oldNode, oldNode.firstChild, [...node.childNodes]);
  return true;
}
