// Discovery of the control to click in order to reveal collapsed content.

import { getVisibleControls, isEnabled } from "../../aria/controls.js";
import { getAccessibleName, getCaptions } from "../../aria/name.js";
import { checkContext, findMarkers, hasMarker } from "../../context.js";
import { containsNode, filterInnermost, getAncestors, getParent } from "../../dom/tree.js";
import { knownComposer } from "../../transcript/known-elements.js";
import { findTextInDom } from "../../transcript/search.js";
import { turnStartSnapshot } from "../../transcript/snapshot.js";
import { findChatRegion } from "../chat-region.js";
import { filterInsideRoot, findExplicitTarget } from "../explicit.js";
import { filterClosestToText, selectFirstNonEmpty } from "../filters.js";
import { CONTROL_CAPTIONS, KEYWORDS } from "./keywords.js";

/**
 * @typedef {object} DisclosureQuery
 * @property {string} text the text to reveal
 * @property {string} [near] shown text in the same row
 * @property {string[]} agentWords the words in the agent's messages, in lower case
 * @property {string[]} excludedNames the accessible names of the controls that attempted a write in earlier checks
 *
 * @typedef {object} Disclosure
 * @property {HTMLElement} control
 * @property {boolean} isTrial nothing declares that the control only reveals content
 */

const POPUP_TRIGGER_SELECTOR = "[aria-haspopup]:not([aria-haspopup=false]), [role=combobox]";

/**
 * Returns the state that `control` declares, if any.
 * @param {HTMLElement} control
 * @returns {"expanded" | "collapsed" | undefined}
 */
function getDisclosureState(control) {
  if (control.localName === "summary") return getParent(control)?.hasAttribute("open") ? "expanded" : "collapsed";
  const expanded = control.getAttribute("aria-expanded");
  if (expanded === "true") return "expanded";
  return expanded === "false" ? "collapsed" : undefined;
}

/**
 * Whether a click on `control` could do more than reveal content.
 * @param {HTMLElement} control
 */
function mayHaveSideEffect(control) {
  if (control.matches("a[href], label, input, select, [role=radio], [role=option]")) return true;
  const caption = getCaptions(control).join(" ");
  const optionLabels = checkContext.permissionRequests.flatMap(({ options }) => options.map(({ name }) => name));
  const promptMarkers = checkContext.prompts.flatMap(findMarkers);
  if ([...optionLabels, ...promptMarkers].some((text) => caption.includes(text))) return true;
  if (hasMarker(caption)) return false;
  return [KEYWORDS.allow, KEYWORDS.reject, KEYWORDS.stop, KEYWORDS.jump, CONTROL_CAPTIONS.copy].some((keywords) =>
    keywords.test(caption),
  );
}

/**
 * Whether the caption of `control` is a command such as "Delete task". A tool's own title may start with the same verb.
 * @param {HTMLElement} control
 * @param {string[]} agentWords
 */
function isCommand(control, agentWords) {
  const verbs = getCaptions(control).flatMap((caption) => KEYWORDS.command.exec(caption)?.[1].toLowerCase() ?? []);
  return verbs.some((verb) => !agentWords.includes(verb));
}

/**
 * Whether `control` declares that it is collapsed, opens no popup, and is in the chat region.
 * @param {HTMLElement} control
 */
function isDeclaredDisclosure(control) {
  if (getDisclosureState(control) !== "collapsed" || control.matches(POPUP_TRIGGER_SELECTOR)) return false;
  const { root, includesElement } = findChatRegion();
  return containsNode(root, control) && includesElement(control);
}

/**
 * Returns the closed `<details>` elements around `text`.
 * @param {string} text
 */
function findClosedDetailsAround(text) {
  const location = findTextInDom(findMarkers(text)[0] ?? text);
  if (!location || location.attributeName) return [];
  return getAncestors(location.element).filter((ancestor) => ancestor.matches("details:not([open])"));
}

/** Finds disclosures one after another, and remembers which were clicked, because a second click would collapse them. */
export class DisclosureSearch {
  /** @type {WeakSet<HTMLElement>} */
  #clickedControls = new WeakSet();
  /** @type {Set<string>} The names of the same controls, for UIs that recreate a row when it expands. */
  #clickedNames = new Set();
  /** @type {WeakSet<HTMLElement>} */
  #excludedControls = new WeakSet();

  /** Makes every disclosure a candidate again, because an update may have collapsed it. */
  reset() {
    this.#clickedControls = new WeakSet();
    this.#clickedNames.clear();
  }

  /**
   * @param {HTMLElement} control
   * @param {string} name its accessible name before the click
   */
  markClicked(control, name) {
    this.#clickedControls.add(control);
    if (hasMarker(name)) this.#clickedNames.add(name);
  }

  /**
   * Excludes a control that attempted a write and revealed nothing. `reset` does not undo this.
   * @param {HTMLElement} control
   */
  exclude(control) {
    this.#excludedControls.add(control);
  }

  /** @param {HTMLElement} control */
  #isCandidate(control) {
    if (this.#clickedControls.has(control)) return false;
    const state = getDisclosureState(control);
    return state ? state === "collapsed" : !this.#clickedNames.has(getAccessibleName(control));
  }

  /** @param {string[]} excludedNames */
  #findCandidateControls(excludedNames) {
    const visible = filterInsideRoot(getVisibleControls());
    const innermost = new Set(filterInnermost(visible));
    return visible.filter(
      (control) =>
        // A row's header may contain buttons of its own.
        (innermost.has(control) || getDisclosureState(control) === "collapsed") &&
        this.#isCandidate(control) &&
        isEnabled(control) &&
        !this.#excludedControls.has(control) &&
        !excludedNames.includes(getAccessibleName(control)),
    );
  }

  /**
   * Returns the next control to click.
   * @param {DisclosureQuery} query
   * @returns {Disclosure | undefined}
   */
  findNext({ text, near, agentWords, excludedNames }) {
    const controls = this.#findCandidateControls(excludedNames);
    const closedDetails = findClosedDetailsAround(text);
    const composer = knownComposer.get();
    const added = controls.filter(
      (control) => !turnStartSnapshot.hasControl(control) && !containsNode(control, composer),
    );
    // A permission request may have its options in a menu.
    const allowsPopups = checkContext.permissionRequests.length > 0;
    const safe = added.filter(
      (control) =>
        !mayHaveSideEffect(control) &&
        !isCommand(control, agentWords) &&
        (allowsPopups || !control.matches(POPUP_TRIGGER_SELECTOR)),
    );
    const { reveal } = checkContext.configuredTargets;
    const configured = reveal ? findExplicitTarget(reveal).filter((control) => this.#isCandidate(control)) : [];
    const candidates = selectFirstNonEmpty(
      controls.filter(
        (control) => control.localName === "summary" && closedDetails.some((details) => details === getParent(control)),
      ),
      configured,
      added.filter(
        (control) =>
          getDisclosureState(control) === "collapsed" &&
          (safe.includes(control) || !control.matches(POPUP_TRIGGER_SELECTOR)),
      ),
      safe.filter((control) =>
        getCaptions(control).some((caption) => hasMarker(caption) || KEYWORDS.reveal.test(caption)),
      ),
    );
    const control = (near ? filterClosestToText(candidates, near) : candidates).at(-1);
    if (!control) return undefined;
    const isTrusted = candidates === configured || (isDeclaredDisclosure(control) && !isCommand(control, agentWords));
    return { control, isTrial: !isTrusted };
  }
}
