// Discovery of the control that cancels the turn.

import { getVisibleControls } from "../../aria/controls.js";
import { getAccessibleName } from "../../aria/name.js";
import { turnStartSnapshot } from "../../transcript/snapshot.js";
import { filterInsideRoot } from "../explicit.js";
import { filterByIcon, filterByKeywords, selectFirstNonEmpty } from "../filters.js";
import { filterClosestToComposer, findControlsNearComposer } from "./composer.js";
import { KEYWORDS } from "./keywords.js";

export function discoverStopControls() {
  const named = filterByKeywords(filterInsideRoot(getVisibleControls()), KEYWORDS.stop);
  const nearComposer = findControlsNearComposer();
  const namedNearComposer = named.filter((control) => nearComposer.includes(control));
  const candidates = selectFirstNonEmpty(
    namedNearComposer.filter((control) => !/cancel/i.test(getAccessibleName(control))),
    namedNearComposer,
    filterByIcon(nearComposer, KEYWORDS.stopIcon),
    // Away from the composer, a plain "Cancel" belongs to a dialog or a request.
    named.filter(
      (control) => !turnStartSnapshot.hasControl(control) && !/^\W*cancel\W*$/i.test(getAccessibleName(control)),
    ),
  );
  return filterClosestToComposer(candidates);
}
