// The marker grammar. A marker is the first half of a check's nonce, a name, and the second half: `4821first9137`.

const NONCE_HALF_LENGTH = 4;
const NONCE_HALF = `\\d{${NONCE_HALF_LENGTH}}`;
const NAME = "[a-z][a-z\\d]*";
const PROMPT_OR_TITLE_MARKER = new RegExp(`^${NONCE_HALF}(prompt|ask|title)`);
const SEQUENCE_NUMBER = new RegExp(`(?<=[a-z])\\d+(?=${NONCE_HALF})`);

/** Matches a marker of any check and any run. It is shared: do not call `test` or `exec`, which set `lastIndex`. */
export const ANY_MARKER = new RegExp(NONCE_HALF + NAME + NONCE_HALF, "gi");

/** Matches the markers of one check. */
export class MarkerMatcher {
  /** @param {string} nonce eight digits, or the empty string before a check has started */
  constructor(nonce) {
    const prefix = nonce.slice(0, NONCE_HALF_LENGTH);
    const suffix = nonce.slice(NONCE_HALF_LENGTH);
    /** @readonly */
    this.nonce = nonce;
    /**
     * Null without a nonce. It is shared, like `ANY_MARKER`.
     * @readonly
     */
    this.pattern = nonce ? new RegExp(`${prefix}${NAME}?${suffix}`, "gi") : null;
  }

  /**
   * Returns the markers in `text`, in lower case, because CSS may have changed their case.
   * @param {string} text
   * @returns {string[]}
   */
  findAll(text) {
    if (!this.pattern) return [];
    return (text.match(this.pattern) ?? []).map((marker) => marker.toLowerCase());
  }
}

/**
 * Whether a match of `ANY_MARKER` could be a hexadecimal id, which can have the same shape.
 * @param {string} marker
 */
export function couldBeHexadecimalId(marker) {
  return !/[g-z]/.test(marker);
}

/**
 * Whether `marker` belongs to a prompt or a title. UIs keep both as a conversation's name after it is closed.
 * @param {string} marker
 */
export function isPromptOrTitleMarker(marker) {
  return PROMPT_OR_TITLE_MARKER.test(marker);
}

/**
 * Returns a pattern for `marker` with any sequence number: `4821open39137` also gives a match for `4821open129137`.
 * @param {string} marker
 */
export function createMarkerSeriesPattern(marker) {
  return new RegExp(marker.replace(SEQUENCE_NUMBER, "\\d+?"), "g");
}
