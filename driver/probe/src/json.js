// JSON functions that the page cannot affect.

// Bound before the app can replace them.
const { parse, stringify } = JSON;

/**
 * Parses `text`, and omits each property whose value is null.
 * @param {string} text
 */
export function parseJson(text) {
  return parse(text, (_, value) => value ?? undefined);
}

/**
 * Reads the value from its holder, because a page may define `toJSON` on the built-in prototypes.
 * @this {Record<string, unknown>}
 * @param {string} key
 */
function getSerializedValue(key) {
  const value = this[key];
  // The driver's JSON parser rejects lone surrogates.
  return typeof value === "string" ? value.toWellFormed() : value;
}

/** @param {unknown} value plain data */
export function serializeJson(value) {
  return stringify(value, getSerializedValue);
}
