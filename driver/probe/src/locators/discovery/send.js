// Discovery of the control that sends the draft.

import { getSettingState } from "../../aria/controls.js";
import { isUnnamed } from "../../aria/name.js";
import { filterInnermost } from "../../dom/tree.js";
import { filterByIcon, filterByKeywords, hasKeywordCaption, selectFirstNonEmpty } from "../filters.js";
import { filterClosestToComposer, findComposerElement, findControlsNearComposer } from "./composer.js";
import { KEYWORDS } from "./keywords.js";

export function discoverSendControls() {
  const controls = findControlsNearComposer().filter(
    (control) => !hasKeywordCaption(control, KEYWORDS.stop) && getSettingState(control) === null,
  );
  const form = findComposerElement()?.closest("form");
  const unnamed = filterInnermost(controls.filter(isUnnamed));
  const candidates = selectFirstNonEmpty(
    filterByKeywords(controls, KEYWORDS.send),
    controls.filter((control) => form?.contains(control) && control.matches("[type=submit]")),
    filterByIcon(unnamed, KEYWORDS.sendIcon),
    unnamed,
  );
  if (candidates.length > 0) return filterClosestToComposer(candidates);
  const closest = filterClosestToComposer(filterInnermost(controls));
  return closest.length === 1 ? closest : [];
}
