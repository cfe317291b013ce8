// The frames that the driver must enter, because this probe cannot read them.

import { getFrameOrigin } from "../dom/layout.js";
import { getPageIndex } from "../dom/text-index.js";
import { getFrameDocument } from "../dom/tree.js";
import { isElementVisible } from "../dom/visibility.js";

/** Returns each visible cross-origin `<iframe>` of this document, with the origin of its viewport. */
export function findCrossOriginFrames() {
  return getPageIndex()
    .elements.filter((element) => element.localName === "iframe" && element.ownerDocument === document)
    .filter((frame) => !getFrameDocument(frame) && isElementVisible(frame))
    .map((frame) => ({ frame, origin: getFrameOrigin(frame) }));
}
