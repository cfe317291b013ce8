import assert from "node:assert/strict";
import { test } from "node:test";

import { maskVolatileText, removeTimes } from "../../src/appearance/volatile-text.js";
import { serializeJson } from "../../src/json.js";
import { createTextPattern, quoteTruncated } from "../../src/strings.js";

test("quoteTruncated puts text on one line", () => {
  assert.equal(quoteTruncated("  one\n\ttwo "), '"one two"');
});

test("quoteTruncated truncates at a word boundary", () => {
  assert.equal(quoteTruncated("alpha beta gamma", 13), '"alpha beta …"');
});

test("quoteTruncated leaves no lone surrogate", () => {
  assert.equal(quoteTruncated("ab😀", 3), '"ab\ufffd…"');
});

test("a text pattern ignores case, whitespace and invisible characters", () => {
  assert.match("HEL\u00adLO\nWOR LD", createTextPattern("hello world"));
});

test("an exact text pattern requires the same case and word boundaries", () => {
  const results = ["a\u200bb\ncd", "AB CD", "abcd"].map((text) => createTextPattern("ab cd", true).test(text));
  assert.deepEqual(results, [true, false, false]);
});

test("a text pattern treats regular expression syntax literally", () => {
  assert.deepEqual(
    ["f(a.b)[0]*", "f(axb)[0]*"].map((text) => createTextPattern("f(a.b)[0]*").test(text)),
    [true, false],
  );
});

test("maskVolatileText replaces markers, durations and spinner glyphs", () => {
  assert.equal(maskVolatileText("⠋ Running 4821tool9137 for 1.5s..."), "↻Running§for#");
});

test("maskVolatileText makes relative times equal", () => {
  assert.deepEqual(["just now", "5 minutes ago", "a few seconds ago", "3:04 pm"].map(maskVolatileText), [
    "#",
    "#",
    "#",
    "#",
  ]);
});

test("removeTimes keeps other numbers", () => {
  assert.equal(removeTimes("12:30|42 tokens|3.5s"), "|42 tokens|");
});

test("serializeJson ignores toJSON, and replaces lone surrogates", () => {
  const list = Object.assign(["\ud800"], { toJSON: () => "replaced" });
  assert.equal(serializeJson({ list }), '{"list":["\ufffd"]}');
});
