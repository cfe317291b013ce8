// Text that changes without any action: markers, numbers, times and spinner glyphs.

import { ANY_MARKER } from "../markers.js";

export const SPINNER_GLYPHS = /[\u2801-\u28ff◐◓◑◒◴◵◶◷◜◝◞◟◰◱◲◳▖▘▝▗▁▂▃▄▅▆▇✢✳✶✻✽🕐-🕧🌑-🌘]+/gu;
const TIME_UNIT = "(ms|s|m|h|secs?|mins?|seconds?|minutes?|hours?|[ap]m)\\b";
export const NUMBER_OR_TIME = new RegExp(
  `(\\d[\\d.,:]*\\s*(${TIME_UNIT})?\\s*)+(ago\\b)?|\\b(just now|now|(a few|a|less than a) \\w+ ago)\\b`,
  "gi",
);
const TIME_OR_DURATION = /\d+:\d\d(:\d\d)?|\b[\d.]+ ?(ms|s|m|h|secs?|mins?|seconds?|minutes?|hours?)\b/g;

/**
 * Replaces each volatile part of `text` with a placeholder, and removes whitespace and trailing dots.
 * @param {string} text
 */
export function maskVolatileText(text) {
  return text
    .replace(ANY_MARKER, "§")
    .replace(NUMBER_OR_TIME, "#")
    .replace(SPINNER_GLYPHS, "↻")
    .replace(/(^|\s)[|/\\\-–—](?=\s|$)/g, "$1↻")
    .replace(/[.…]+(?=\s|$)/g, "")
    .replace(/\s+/g, "");
}

/**
 * Removes times of day and durations, but no other number.
 * @param {string} text
 */
export function removeTimes(text) {
  return text.replace(TIME_OR_DURATION, "");
}
