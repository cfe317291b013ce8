// DOM construction helpers. Strings always become text nodes, so agent output is never parsed as HTML.

/** @typedef {Node | string | false | null | undefined} Child */

// Terminal escape sequences (CSI, OSC, the short ones), then any other control character but tab and newline.
const CONTROL_CHARACTERS =
  // eslint-disable-next-line no-control-regex
  /\x1b\[[0-?]*[ -/]*[@-~]?|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\?)?|\x1b[ -/]*[0-~]|[^\P{Cc}\t\n]/gu;

/** @param {string} text */
export const stripControlCharacters = (text) => text.replace(CONTROL_CHARACTERS, "");

/**
 * Replaces the children of `element`, omitting falsy ones.
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
export function setChildren(element, ...children) {
  const present = children.filter((child) => !!child);
  element.replaceChildren(
    ...present.map((child) => (child instanceof Node ? child : stripControlCharacters(String(child)))),
  );
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties A class name, or any properties.
 * @param {Child[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  return setChildren(
    Object.assign(element, typeof properties === "string" ? { className: properties } : properties),
    ...children,
  );
}

/**
 * @param {string} className
 * @param {(event: MouseEvent) => void} onclick
 * @param {Child[]} children
 */
export const createButton = (className, onclick, ...children) =>
  h("button", { type: "button", className, onclick }, ...children);

/**
 * @param {string} text
 * @param {number} maxLength
 */
export const truncate = (text, maxLength) =>
  text.length > maxLength ? `${text.slice(0, maxLength).toWellFormed()}…` : text;

/**
 * Creates an anchor, which has an `href` only if `url` is HTTP or HTTPS.
 * @param {string} url
 * @param {Child[]} children
 */
export function createLink(url, ...children) {
  const isHttp = /^https?:\/\//i.test(url);
  return h("a", isHttp ? { href: url, target: "_blank", rel: "noreferrer" } : {}, ...children);
}
