// Discovery of the control that scrolls the transcript to the newest text.

import { getVisibleControls } from "../../aria/controls.js";
import { getAccessibleName, getCaptions, isUnnamed } from "../../aria/name.js";
import { hasMarker } from "../../context.js";
import { getOnScreenRect, getScrollport, staysFixedOnScroll } from "../../dom/clipping.js";
import { getWidth } from "../../dom/geometry.js";
import { filterInnermost } from "../../dom/tree.js";
import { MAX_JUMP_CONTROL_DISTANCE_PX } from "../../thresholds.js";
import { resolveTranscriptContainer } from "../../transcript/container.js";
import { preScrollSnapshot } from "../../transcript/snapshot.js";
import { filterByIcon, filterByKeywords, filterWithinDistance, selectFirstNonEmpty } from "../filters.js";
import { KEYWORDS } from "./keywords.js";
import { discoverStopControls } from "./stop.js";

export function discoverJumpControls() {
  const container = resolveTranscriptContainer();
  if (!container) return [];
  const nearby = filterWithinDistance(getVisibleControls(), getScrollport(container), MAX_JUMP_CONTROL_DISTANCE_PX);
  const onScreen = nearby.filter(
    (control) => getWidth(getOnScreenRect(control)) > 0 && !hasMarker(getAccessibleName(control)),
  );
  const named = filterByKeywords(onScreen, KEYWORDS.jump);
  const appeared = filterInnermost(
    onScreen.filter((control) => !preScrollSnapshot.hasControl(control) && staysFixedOnScroll(control, container)),
  );
  const unidentified = appeared.filter(
    (control) => !KEYWORDS.notJump.test(getCaptions(control).join(" ")) && !discoverStopControls().includes(control),
  );
  const arrows = filterInnermost(filterByIcon(onScreen, KEYWORDS.jumpIcon));
  return selectFirstNonEmpty(
    named.filter((control) => appeared.includes(control)),
    unidentified.length === 1 && isUnnamed(unidentified[0]) ? unidentified : [],
    named,
    unidentified,
    arrows.filter(
      (control) =>
        staysFixedOnScroll(control, container) && !control.matches("[aria-expanded], [aria-haspopup], [role=combobox]"),
    ),
  );
}
