// Serializes how a subtree looks. Two renderings have equal signatures only if a user could not tell them apart.
// Volatile text and the current frame of an animation are excluded.

import { getAlpha, getEffectiveOpacity } from "../dom/computed-color.js";
import { BOX_SIDES, getStyle, hasInfiniteAnimation } from "../dom/style.js";
import { getChildNodes, getParent, isElement, isTextNode, rendersChild } from "../dom/tree.js";
import { isElementVisible } from "../dom/visibility.js";
import { MIN_RULE_LENGTH_PX, MIN_VISIBLE_OPACITY, ROUNDING_TOLERANCE_PX } from "../thresholds.js";
import { PROTOCOL_KEYWORD } from "../transcript/exclusion.js";
import { knownComposer } from "../transcript/known-elements.js";
import { maskVolatileText } from "./volatile-text.js";

/** @param {CSSStyleDeclaration} style */
export function getFontSignature(style) {
  return [style.webkitTextFillColor, style.fontWeight, style.fontStyle, style.fontSize, style.fontFamily].join();
}

/**
 * Serializes the background, borders and effects in `style`. The result is empty for a box that paints nothing.
 * @param {CSSStyleDeclaration} style
 */
export function getBoxSignature(style) {
  const borders = BOX_SIDES.map((side) => {
    const [width, color, lineStyle] = ["width", "color", "style"].map((property) =>
      style.getPropertyValue(`border-${side}-${property}`),
    );
    return parseFloat(width) > 0 && getAlpha(color) > 0 ? `${side} ${width} ${lineStyle} ${color}` : "";
  });
  const effects = [
    style.backgroundImage,
    style.maskImage,
    style.boxShadow,
    style.textDecorationLine,
    style.filter,
    style.clipPath,
  ];
  const background = getAlpha(style.backgroundColor) > 0 ? style.backgroundColor : "";
  return [background, ...borders, ...effects.filter((value) => value !== "none")].filter(Boolean).join(";");
}

/**
 * Serializes content other than text: an icon's shape, an image's source, or an input's state.
 * @param {HTMLElement} element
 * @param {boolean} isAnimated
 */
function getGraphicSignature(element, isAnimated) {
  if (element.matches("path, circle, ellipse, rect, line, polyline, polygon, use")) {
    if (isAnimated) return element.localName;
    const { fill, stroke, strokeDasharray } = getStyle(element);
    const shape = ["d", "points", "r", "href", "xlink:href", "x1", "y1", "x2", "y2"].map(
      (name) => element.getAttribute(name) ?? "",
    );
    return [element.localName, ...shape, fill, stroke, strokeDasharray].join();
  }
  if (element.matches("input, select")) {
    const { type, checked, indeterminate, disabled, value } = /** @type {HTMLInputElement} */ (element);
    return [type, checked, indeterminate, disabled, type === "select-one" ? maskVolatileText(value) : ""].join();
  }
  return element.matches("img, canvas, progress") ? `${element.localName} ${element.getAttribute("src") ?? ""}` : "";
}

/** @param {HTMLElement} element */
function getListMarkerSignature(element) {
  const style = getStyle(element);
  if (style.display !== "list-item") return "";
  const { content, color } = getStyle(element, "::marker");
  return `${style.listStyleType} ${content} ${color}`;
}

/**
 * @param {HTMLElement} element
 * @param {string} pseudoElement
 * @param {boolean} isAnimated whether `element` or an ancestor has an infinite animation
 */
function getPseudoElementSignature(element, pseudoElement, isAnimated) {
  const style = getStyle(element, pseudoElement);
  if (style.content === "none" || style.display === "none" || style.visibility !== "visible") return "";
  if (hasInfiniteAnimation(element, pseudoElement)) return "animated";
  if (Number(style.opacity) < MIN_VISIBLE_OPACITY) return "";
  const content = style.content
    .replace(/attr\(([\w-]+)\)/g, (_, name) => element.getAttribute(name) ?? "")
    // The alternative text after the slash is not rendered.
    .replace(/ \/ ".*"$/, "");
  const text = maskVolatileText(content.replaceAll('"', ""));
  return isAnimated ? text : (text && text + getFontSignature(style)) + getBoxSignature(style);
}

/**
 * Whether `element` paints, even if its box has no width or no height, as for an SVG stroke or a rule.
 * @param {HTMLElement} element
 * @param {HTMLElement} parent
 */
function isPainted(element, parent) {
  if (isElementVisible(/** @type {HTMLElement} */ (element.closest("svg") ?? element))) return true;
  return (
    getStyle(element).visibility === "visible" &&
    isElementVisible(parent) &&
    element.offsetWidth + element.offsetHeight > MIN_RULE_LENGTH_PX
  );
}

class SignatureBuilder {
  /** @type {string[]} */
  #tokens = [];
  /** Adjacent text in one font is joined, so that the way it is split into spans does not affect the signature. */
  #pendingText = "";
  #pendingFont = "";
  #includesElement;

  /** @param {(element: HTMLElement) => boolean} includesElement */
  constructor(includesElement) {
    this.#includesElement = includesElement;
  }

  /** @param {HTMLElement[]} elements */
  build(elements) {
    for (const element of elements) this.#visitElement(element, getParent(element) ?? document.documentElement, false);
    this.#flushText();
    return this.#tokens.join("\n");
  }

  #flushText() {
    const text = PROTOCOL_KEYWORD.test(this.#pendingText) ? "" : maskVolatileText(this.#pendingText);
    if (text) this.#tokens.push(`${text} ${this.#pendingFont}`);
    this.#pendingText = "";
    this.#pendingFont = "";
  }

  /** @param {string} token ignored if empty */
  #addToken(token) {
    if (!token) return;
    this.#flushText();
    this.#tokens.push(token);
  }

  /**
   * @param {Text} node
   * @param {HTMLElement} parent
   * @param {boolean} isAnimated
   */
  #visitText(node, parent, isAnimated) {
    const isRendered =
      getStyle(parent).display === "contents" ||
      (isAnimated && parent.getBoundingClientRect().width > ROUNDING_TOLERANCE_PX) ||
      isElementVisible(parent);
    if (!isRendered) return;
    if (node.data.trim()) {
      const font = isAnimated ? "" : `${getFontSignature(getStyle(parent))} ${getEffectiveOpacity(parent).toFixed(1)}`;
      if (font !== this.#pendingFont) this.#flushText();
      this.#pendingFont = font;
    }
    this.#pendingText += node.data;
  }

  /**
   * @param {HTMLElement} element
   * @param {HTMLElement} parent
   * @param {boolean} isParentAnimated
   */
  #visitElement(element, parent, isParentAnimated) {
    if (!this.#includesElement(element)) return;
    const style = getStyle(element);
    if (style.display === "none" || style.contentVisibility === "hidden" || element === knownComposer.get()) return;
    const hasOwnAnimation = style.visibility === "visible" && hasInfiniteAnimation(element);
    const isAnimated = isParentAnimated || hasOwnAnimation;
    if (!isAnimated && Number(style.opacity) < MIN_VISIBLE_OPACITY) return;
    const token = [
      hasOwnAnimation ? "animated" : "",
      isAnimated ? "" : getBoxSignature(style),
      getGraphicSignature(element, isAnimated),
      getListMarkerSignature(element),
    ].join("");
    const isVisible = isAnimated || isPainted(element, parent);
    if (token && isVisible) this.#addToken(isAnimated ? token : `${token} ${getEffectiveOpacity(element).toFixed(1)}`);
    const showsPseudoElements = isVisible || isElementVisible(parent);
    if (showsPseudoElements) this.#addToken(getPseudoElementSignature(element, "::before", isAnimated));
    for (const child of getChildNodes(element)) {
      if (!rendersChild(element, child)) continue;
      if (isTextNode(child)) this.#visitText(child, element, isAnimated);
      else if (isElement(child)) this.#visitElement(child, element, isAnimated);
    }
    if (showsPseudoElements) this.#addToken(getPseudoElementSignature(element, "::after", isAnimated));
  }
}

/**
 * Returns the signature of the subtrees of `elements`, with one token on each line.
 * @param {HTMLElement[]} elements
 * @param {(element: HTMLElement) => boolean} [includesElement] false skips the element's subtree
 */
export function getAppearanceSignature(elements, includesElement = () => true) {
  return new SignatureBuilder(includesElement).build(elements);
}
