// Computed styles and animations.

import { MAX_TRANSITION_MS } from "../thresholds.js";
import { findAncestor } from "./tree.js";

export const PSEUDO_ELEMENTS = ["::before", "::after"];
export const BOX_SIDES = ["top", "right", "bottom", "left"];

/**
 * A computed style is live, so it never needs invalidation.
 * @type {WeakMap<Element, CSSStyleDeclaration>}
 */
const computedStyles = new WeakMap();

/**
 * @param {Element} element
 * @param {string | null} [pseudoElement]
 */
export function getStyle(element, pseudoElement) {
  if (pseudoElement) return getComputedStyle(element, pseudoElement);
  let style = computedStyles.get(element);
  if (!style) {
    style = getComputedStyle(element);
    computedStyles.set(element, style);
  }
  return style;
}

/**
 * Returns the nearest inclusive ancestor that is not inline.
 * @param {HTMLElement} element
 */
export function getBlockAncestor(element) {
  return findAncestor(element, (ancestor) => !/^(inline|contents)/.test(getStyle(ancestor).display)) ?? element;
}

/**
 * Whether `element`, or its `pseudoElement`, has a running animation that repeats forever.
 * @param {HTMLElement} element
 * @param {string} [pseudoElement]
 */
export function hasInfiniteAnimation(element, pseudoElement) {
  const style = getStyle(element, pseudoElement);
  if (style.animationName !== "none" && style.animationIterationCount.includes("infinite"))
    return style.animationPlayState !== "paused";
  if (pseudoElement) return false;
  if (element.matches("progress:indeterminate") || element.querySelector(":scope > [repeatCount=indefinite]"))
    return true;
  return element
    .getAnimations()
    .some((animation) => animation.playState === "running" && animation.effect?.getTiming().iterations === Infinity);
}

/**
 * Whether `animation` is running, and has an end time below `maxDurationMs`.
 * @param {Animation} animation
 * @param {number} maxDurationMs
 */
export function isFiniteAnimationRunning(animation, maxDurationMs) {
  return animation.playState === "running" && Number(animation.effect?.getComputedTiming().endTime) < maxDurationMs;
}

/**
 * Whether a transition or another short animation is running in the subtree of `element`.
 * @param {HTMLElement} element
 */
export function hasRunningTransition(element) {
  return element
    .getAnimations({ subtree: true })
    .some((animation) => isFiniteAnimationRunning(animation, MAX_TRANSITION_MS));
}
