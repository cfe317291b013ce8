import assert from "node:assert/strict";
import { test } from "node:test";

import {
  ANY_MARKER,
  MarkerMatcher,
  couldBeHexadecimalId,
  createMarkerSeriesPattern,
  isPromptOrTitleMarker,
} from "../../src/markers.js";

const matcher = new MarkerMatcher("48219137");

test("findAll returns only the markers with its nonce", () => {
  assert.deepEqual(matcher.findAll("4821first9137, 1000other2000 and 4821row129137."), [
    "4821first9137",
    "4821row129137",
  ]);
});

test("findAll separates adjacent markers", () => {
  assert.deepEqual(matcher.findAll("4821a91374821b9137"), ["4821a9137", "4821b9137"]);
});

test("findAll converts to lower case", () => {
  assert.deepEqual(matcher.findAll("4821FIRST9137"), ["4821first9137"]);
});

test("a marker's name starts with a letter, and has no separator", () => {
  assert.deepEqual(matcher.findAll("48219137 482119137 4821a-b9137 4821a b9137"), []);
});

test("findAll returns nothing without a nonce", () => {
  assert.deepEqual(new MarkerMatcher("").findAll("4821first9137"), []);
});

test("ANY_MARKER matches every nonce, but no number or date", () => {
  assert.deepEqual("1000a2000 20270108 2027-01-08 3000b4000".match(ANY_MARKER), ["1000a2000", "3000b4000"]);
});

test("a name with only the letters a to f could be a hexadecimal id", () => {
  assert.deepEqual(["1234abf5678", "1234first5678"].map(couldBeHexadecimalId), [true, false]);
});

test("prompt and title markers are recognized by the start of their name", () => {
  const markers = ["4821prompt19137", "4821ask9137", "4821title9137", "4821subtitle9137"];
  assert.deepEqual(markers.map(isPromptOrTitleMarker), [true, true, true, false]);
});

test("a series pattern matches any sequence number, but no other name", () => {
  const text = "4821open19137 4821close19137 4821open129137";
  assert.deepEqual(text.match(createMarkerSeriesPattern("4821open39137")), ["4821open19137", "4821open129137"]);
});
