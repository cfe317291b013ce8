/** Creates an element. An attribute whose value is a function is set as an event handler, such as `onclick`. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.flat());
  return element;
}

const ICON_PATHS = {
  tick: "M3 8.5l3.5 3.5L13 4.5",
  cross: "M4 4l8 8M12 4l-8 8",
  ring: "M8 3a5 5 0 100 10A5 5 0 008 3",
  play: "M5 3l8 5-8 5z",
  square: "M4 4h8v8H4z",
  up: "M8 13V3M4 7l4-4 4 4",
  down: "M8 3v10M4 9l4 4 4-4",
};

/** Creates an SVG icon that is identifiable only by its path: it has no class or label. */
export function createIcon(name) {
  const container = h("span");
  container.innerHTML = `<svg width="16" height="16" viewBox="0 0 16 16" fill="none" stroke="currentColor"
    stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round" aria-hidden="true"><path d="${ICON_PATHS[name]}"/></svg>`;
  return container.firstChild;
}

/** Updates the children of `parent`, starting at `startIndex`, to equal `nodes`. Reuses nodes where possible. */
export function patchChildren(parent, nodes, startIndex = 0) {
  nodes.forEach((node, index) => {
    const oldNode = parent.childNodes[startIndex + index];
    if (!oldNode) parent.append(node);
    else if (oldNode.cloneNode().isEqualNode(node.cloneNode())) patchChildren(oldNode, [...node.childNodes]);
    else oldNode.replaceWith(node);
  });
  while (parent.childNodes.length > startIndex + nodes.length) parent.lastChild.remove();
}
