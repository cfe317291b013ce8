// Traversal of the flat tree: through open shadow roots, slots and same-origin frames.

/**
 * `instanceof` fails for the nodes of another frame.
 * @param {Node} node
 * @returns {node is HTMLElement}
 */
export function isElement(node) {
  return node.nodeType === Node.ELEMENT_NODE;
}

/**
 * @param {Node} node
 * @returns {node is Text}
 */
export function isTextNode(node) {
  return node.nodeType === Node.TEXT_NODE;
}

/**
 * Returns the document of a same-origin `<iframe>`, and null for any other element.
 * @param {Element} element
 */
export function getFrameDocument(element) {
  return element.localName === "iframe" ? /** @type {HTMLIFrameElement} */ (element).contentDocument : null;
}

/**
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
export function getChildNodes(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  if (element.localName === "slot") {
    const assignedNodes = /** @type {HTMLSlotElement} */ (element).assignedNodes();
    if (assignedNodes.length > 0) return assignedNodes;
  }
  if (element.localName !== "iframe") return element.childNodes;
  const frameRoot = getFrameDocument(element)?.documentElement;
  return frameRoot ? [frameRoot] : [];
}

/** @param {Element} element */
export function getChildElements(element) {
  return [...getChildNodes(element)].filter(isElement);
}

/**
 * Whether `parent` renders `child`, regardless of the child's own style.
 * @param {HTMLElement} parent
 * @param {Node} child
 */
export function rendersChild(parent, child) {
  if (parent.localName === "details")
    return parent.hasAttribute("open") || (isElement(child) && child.localName === "summary");
  return parent.localName !== "textarea" && parent.localName !== "select" && parent.localName !== "noscript";
}

/**
 * @param {Node} node
 * @returns {HTMLElement | null}
 */
export function getParent(node) {
  const parent = /** @type {Element} */ (node).assignedSlot ?? node.parentNode;
  if (!parent || parent === document) return null;
  if (isElement(parent)) return parent;
  const host = /** @type {ShadowRoot} */ (parent).host ?? /** @type {Document} */ (parent).defaultView?.frameElement;
  return /** @type {HTMLElement | undefined} */ (host) ?? null;
}

/**
 * Returns the inclusive ancestors: `element` first, and the root last.
 * @param {HTMLElement | null} element
 */
export function getAncestors(element) {
  const ancestors = [];
  for (let current = element; current; current = getParent(current)) ancestors.push(current);
  return ancestors;
}

/**
 * Returns the first inclusive ancestor that satisfies `predicate`.
 * @param {HTMLElement | null} element
 * @param {(ancestor: HTMLElement) => boolean} predicate
 */
export function findAncestor(element, predicate) {
  for (let current = element; current; current = getParent(current)) if (predicate(current)) return current;
  return null;
}

/**
 * Whether `node` is an inclusive descendant of `ancestor`.
 * @param {Element} ancestor
 * @param {Node | null} node
 */
export function containsNode(ancestor, node) {
  for (let current = node; current; current = getParent(current)) if (current === ancestor) return true;
  return false;
}

/**
 * @param {HTMLElement} first
 * @param {HTMLElement} second
 */
export function getCommonAncestor(first, second) {
  const ancestors = new Set(getAncestors(first));
  return findAncestor(second, (element) => ancestors.has(element)) ?? document.documentElement;
}

/**
 * Removes duplicates, and each element that contains another of `elements`.
 * @param {HTMLElement[]} elements
 */
export function filterInnermost(elements) {
  const containers = new Set(elements.flatMap((element) => getAncestors(element).slice(1)));
  return [...new Set(elements)].filter((element) => !containers.has(element));
}

export function getFocusedElement() {
  let element = document.activeElement;
  for (;;) {
    const inner = element && (getFrameDocument(element) ?? element.shadowRoot)?.activeElement;
    if (!inner) return /** @type {HTMLElement | null} */ (element);
    element = inner;
  }
}
