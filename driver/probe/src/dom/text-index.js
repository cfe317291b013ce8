// The rendered text of a subtree as one string, with a map from offsets back to text nodes.

import { normalizeWhitespace } from "../strings.js";
import { memoizeByElement } from "./cache.js";
import { getStyle } from "./style.js";
import { getChildNodes, getFrameDocument, isElement, isTextNode, rendersChild } from "./tree.js";

/**
 * @typedef {object} TextSegment
 * @property {Text} node
 * @property {HTMLElement} element the parent of `node` in the flat tree
 * @property {number} start the offset of `node` in the index's text
 *
 * @typedef {object} TextIndex
 * @property {string} text with a line break between blocks
 * @property {TextSegment[]} segments
 * @property {HTMLElement[]} elements the rendered elements, in tree order
 * @property {Set<HTMLElement>} pointerCursorRoots the elements with `cursor: pointer` whose parent has another cursor
 */

/** @type {((root: Node) => void)[]} */
const nestedRootListeners = [];

/**
 * Calls `listener` with each shadow root and frame document that indexing visits. No event reports a declarative shadow
 * root or a frame's new document, and a separate traversal would double the cost.
 * @param {(root: Node) => void} listener
 */
export function addNestedRootListener(listener) {
  nestedRootListeners.push(listener);
}

/**
 * @param {HTMLElement} root
 * @returns {TextIndex}
 */
export function buildTextIndex(root) {
  /** @type {TextIndex} */
  const index = { text: "", segments: [], elements: [], pointerCursorRoots: new Set() };
  /** @type {(element: HTMLElement, parentHasPointerCursor: boolean) => void} */
  const visit = (element, parentHasPointerCursor) => {
    const style = getStyle(element);
    const { display } = style;
    if (display === "none" || display === "") return;
    const hasPointerCursor = style.cursor === "pointer";
    const breaksLine = element.localName === "br" || !/^(inline|contents|ruby)/.test(display);
    const nestedRoot = element.shadowRoot ?? getFrameDocument(element);
    if (nestedRoot) for (const listener of nestedRootListeners) listener(nestedRoot);
    index.elements.push(element);
    if (hasPointerCursor && !parentHasPointerCursor) index.pointerCursorRoots.add(element);
    if (breaksLine) index.text += "\n";
    // Some UIs render each emoji as an image.
    if (element.localName === "img" && /^\p{Extended_Pictographic}/u.test(element.getAttribute("alt") ?? ""))
      index.text += element.getAttribute("alt");
    if (style.contentVisibility === "hidden") return;
    for (const child of getChildNodes(element)) {
      if (!rendersChild(element, child)) continue;
      if (isElement(child)) visit(child, hasPointerCursor);
      else if (isTextNode(child) && style.visibility === "visible") {
        index.segments.push({ node: child, element, start: index.text.length });
        index.text += child.data;
      }
    }
    if (breaksLine) index.text += "\n";
  };
  visit(root, false);
  return index;
}

const getTextIndex = memoizeByElement(buildTextIndex);

/** Returns the cached index of the whole page. */
export function getPageIndex() {
  return getTextIndex(document.documentElement);
}

/**
 * Returns the rendered text of an element on one line.
 * @type {(element: HTMLElement) => string}
 */
export const getRenderedText = memoizeByElement((element) => normalizeWhitespace(buildTextIndex(element).text));
