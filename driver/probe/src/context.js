// The driver's state for the running check. Every request carries it, so a page reload loses nothing.

import { MarkerMatcher } from "./markers.js";

/** @import { ProbeContext } from "./protocol.js" */

class CheckContext {
  markers = new MarkerMatcher("");
  /** @type {ProbeContext["prompts"]} */
  prompts = [];
  /** @type {ProbeContext["agentTexts"]} */
  agentTexts = [];
  /** @type {ProbeContext["replyMarkers"]} */
  replyMarkers = [];
  /** @type {ProbeContext["permissionRequests"]} */
  permissionRequests = [];
  /** @type {ProbeContext["configuredTargets"]} */
  configuredTargets = {};

  /** @param {ProbeContext} state */
  update({ nonce, ...rest }) {
    if (nonce !== this.markers.nonce) this.markers = new MarkerMatcher(nonce);
    Object.assign(this, rest);
  }
}

export const checkContext = new CheckContext();

/**
 * Returns the running check's markers in `text`, in lower case.
 * @param {string} text
 */
export function findMarkers(text) {
  return checkContext.markers.findAll(text);
}

/**
 * Whether `text` contains a marker of the running check.
 * @param {string} text
 */
export function hasMarker(text) {
  return findMarkers(text).length > 0;
}
