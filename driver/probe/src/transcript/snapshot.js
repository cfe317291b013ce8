// The page's content at an earlier time, to tell what is new.

import { getVisibleControls } from "../aria/controls.js";
import { getAccessibleName } from "../aria/name.js";
import { getPageIndex } from "../dom/text-index.js";

class DomSnapshot {
  /** @type {WeakMap<Text, string>} */
  #texts = new WeakMap();
  /** @type {WeakMap<HTMLElement, string>} */
  #controlNames = new WeakMap();
  /** @type {WeakSet<HTMLElement>} */
  #elements = new WeakSet();

  /** False after a page load, when everything counts as new. */
  isCaptured = false;

  capture() {
    const { segments, elements } = getPageIndex();
    this.isCaptured = true;
    this.#texts = new WeakMap(segments.map(({ node }) => [node, node.data]));
    this.#controlNames = new WeakMap(getVisibleControls().map((control) => [control, getAccessibleName(control)]));
    this.#elements = new WeakSet(elements);
  }

  /**
   * Whether `node` was rendered with the same text.
   * @param {Text} node
   */
  hasText(node) {
    return this.#texts.get(node) === node.data;
  }

  /**
   * Whether `control` was visible with the same name.
   * @param {HTMLElement} control
   */
  hasControl(control) {
    return this.#controlNames.has(control) && this.#controlNames.get(control) === getAccessibleName(control);
  }

  /** @param {HTMLElement} element */
  hasElement(element) {
    return this.#elements.has(element);
  }
}

export const turnStartSnapshot = new DomSnapshot();
/** The page just before the user last scrolled up. */
export const preScrollSnapshot = new DomSnapshot();
