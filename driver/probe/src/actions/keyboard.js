// Moves the focus by keyboard without triggering a shortcut. Text fields give Tab and Shift+Tab other meanings: a code
// editor indents, and a composer may cycle through permission modes.

import { maskVolatileText } from "../appearance/volatile-text.js";
import { getLabeledControl, hasFocus, isEnabled } from "../aria/controls.js";
import { getFieldValue, isTextField } from "../aria/fields.js";
import { createSuccess, evaluateOnTarget } from "../assertions/target.js";
import { getPageIndex, getRenderedText } from "../dom/text-index.js";
import { containsNode, findAncestor, getAncestors, getFocusedElement } from "../dom/tree.js";
import { MAX_MODE_CYCLE_KEYS, MAX_TOOLBAR_ANCESTORS, REQUIRED_COMPOSER_EXITS } from "../thresholds.js";
import { knownComposer } from "../transcript/known-elements.js";
import { findShownMarkers } from "../transcript/search.js";
import { writeGuard } from "./write-guard.js";

/** @import { TabStep, Target } from "../protocol.js" */
/** @import { AssertionResult } from "../types.js" */

/** The keys with which a keyboard user tries to leave the composer, in order. Escape makes an editor release Tab. */
const COMPOSER_EXIT_KEYS = ["Tab", "Escape", "Tab", "Shift+Tab"];
const ARROW_KEY_GROUP_SELECTOR = "[role=radiogroup], [role=listbox], [role=menu], [role=toolbar], fieldset";

/**
 * Returns the arrow key that leads from `focused` to `control` in the same group, or null if Tab does.
 * @param {HTMLElement} control
 * @param {HTMLElement | null} focused
 */
function getArrowKey(control, focused) {
  const group = findAncestor(control, (ancestor) => ancestor.matches(ARROW_KEY_GROUP_SELECTOR));
  const isSameRadioGroup =
    control.matches("[type=radio]") &&
    focused?.matches("[type=radio]") &&
    focused.getAttribute("name") === control.getAttribute("name");
  if (!isSameRadioGroup && !(group && control.tabIndex < 0 && containsNode(group, focused))) return null;
  return group?.matches("[role=toolbar]") ? "ArrowRight" : "ArrowDown";
}

/** Tests whether the keyboard can leave the composer, and undoes what the keys change in the attempt. */
class ComposerExitTest {
  #keyIndex = -1;
  #undoCount = 0;
  #composer;
  #draft;
  #toolbarText;

  /** @param {HTMLElement} composer */
  constructor(composer) {
    this.#composer = composer;
    this.#draft = getFieldValue(composer);
    this.#toolbarText = this.#getToolbarText();
  }

  /** Returns the text around the composer, where a UI shows its mode. */
  #getToolbarText() {
    const [lastMarker] = findShownMarkers(1);
    const ancestors = getAncestors(this.#composer).filter(
      (ancestor) => !lastMarker || !containsNode(ancestor, lastMarker.element),
    );
    return maskVolatileText(getRenderedText(ancestors.slice(0, MAX_TOOLBAR_ANCESTORS).at(-1) ?? this.#composer));
  }

  /**
   * Returns the next key to press while the composer keeps the focus, or undefined once all have been tried.
   * @returns {string | undefined}
   */
  takeNextKey() {
    const previousKey = COMPOSER_EXIT_KEYS[this.#keyIndex];
    if (previousKey?.endsWith("Tab") && this.#undoCount++ < MAX_MODE_CYCLE_KEYS) {
      if (getFieldValue(this.#composer).length > this.#draft.length) return "Backspace";
      if (this.#getToolbarText() !== this.#toolbarText) return previousKey;
    }
    this.#undoCount = 0;
    return COMPOSER_EXIT_KEYS[++this.#keyIndex];
  }
}

export class FocusNavigator {
  /** @type {ComposerExitTest | null} */
  #exitTest = null;
  /** How many exit tests have ended with the focus outside the composer. */
  #exitCount = 0;

  /**
   * The value is the next key that moves the focus toward `target`, unless it has the focus. Any key other than an
   * arrow key starts a trial.
   * @param {Target} target
   * @returns {AssertionResult<TabStep>}
   */
  evaluateNextKey(target) {
    return evaluateOnTarget(target, (element, description) => {
      // Tab skips a disabled control, and a UI may disable its options briefly after an answer.
      if (!isEnabled(element))
        return { passed: false, expected: `${description} to be enabled`, actual: "it is disabled" };
      const action = this.#getNextAction(element);
      if (action) return createSuccess(action);
      const actual = "the Tab key does not leave the composer";
      return { passed: false, isFinal: true, expected: `${description} to have the focus`, actual };
    });
  }

  /**
   * @param {HTMLElement} element
   * @returns {TabStep | null} null if the composer traps the focus
   */
  #getNextAction(element) {
    const control = getLabeledControl(element) ?? element;
    const focused = getFocusedElement();
    const composer = knownComposer.get();
    const isInComposer = composer !== null && containsNode(composer, focused);
    if (this.#exitTest && !isInComposer) {
      this.#exitTest = null;
      this.#exitCount++;
    }
    if (hasFocus(element))
      return { kind: "focused", isSelection: control.matches("input, [role=radio], [role=checkbox]") };
    if (isInComposer && this.#exitCount < REQUIRED_COMPOSER_EXITS) return this.#continueExitTest(composer);
    const arrowKey = getArrowKey(control, focused);
    if (arrowKey) return { kind: "press", key: arrowKey, isExitTest: false };
    const { elements } = getPageIndex();
    const isPastTarget = focused && elements.indexOf(focused) > elements.indexOf(element);
    // Shift+Tab may be a shortcut of the whole page.
    writeGuard.startTrial({ hidesKey: focused !== null && (isPastTarget || isTextField(focused)) });
    return { kind: "press", key: isPastTarget ? "Shift+Tab" : "Tab", isExitTest: false };
  }

  /**
   * @param {HTMLElement} composer
   * @returns {TabStep | null} null once every key has been tried
   */
  #continueExitTest(composer) {
    this.#exitTest ??= new ComposerExitTest(composer);
    const key = this.#exitTest.takeNextKey();
    if (!key) {
      this.#exitTest = null;
      return null;
    }
    writeGuard.startTrial();
    return { kind: "press", key, isExitTest: true };
  }
}
