// Discovery of the controls that only their caption identifies.

import { getVisibleControls } from "../../aria/controls.js";
import { getCaptions } from "../../aria/name.js";
import { hasMarker } from "../../context.js";
import { staysFixedOnScroll } from "../../dom/clipping.js";
import { filterInnermost } from "../../dom/tree.js";
import { resolveTranscriptContainer } from "../../transcript/container.js";
import { lastPointerTarget } from "../../transcript/known-elements.js";
import { turnStartSnapshot } from "../../transcript/snapshot.js";
import { filterByIcon, filterByKeywords, filterInSameGroup, selectFirstNonEmpty } from "../filters.js";
import { filterClosestToComposer } from "./composer.js";
import { CONTROL_CAPTIONS, KEYWORDS } from "./keywords.js";
import { discoverStopControls } from "./stop.js";

/** These exist outside turns. The others belong to a request or to a failed turn. */
const PERSISTENT_CONTROLS = new Set(["new_chat", "history", "auto_approve"]);

/** @param {string} name a key of `CONTROL_CAPTIONS` */
export function discoverNamedControls(name) {
  const controls = getVisibleControls();
  const named = filterByKeywords(controls, CONTROL_CAPTIONS[name]);
  if (name === "copy") return selectFirstNonEmpty(named, filterByIcon(controls, KEYWORDS.copyIcon));
  if (PERSISTENT_CONTROLS.has(name)) return filterClosestToComposer(named).slice(0, 1);
  const added = named.filter(
    (control) => !turnStartSnapshot.hasControl(control) && !discoverStopControls().includes(control),
  );
  const selected = name === "submit" ? lastPointerTarget.get() : null;
  return selected ? selectFirstNonEmpty(filterInSameGroup(added, selected), added) : added;
}

/** Returns the entry for the running check's conversation in a list of saved conversations. */
export function discoverConversationEntries() {
  const container = resolveTranscriptContainer();
  const entries = getVisibleControls().filter((control) => getCaptions(control).some(hasMarker));
  return filterInnermost(entries.filter((entry) => !container || staysFixedOnScroll(entry, container)));
}
