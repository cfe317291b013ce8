// Runs each HTML file under fixtures/ as one test, all in one Chrome.
//
// A fixture ends with `<script type="test">`. That script is removed from the page, so that the probe cannot find its
// text, and runs after the page has loaded. It can `await`, and can call the exports of support/fixture-api.js, and
// `click(point)` and `pressKey(key)` for real input. It must call `expectEqual` at least once.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, globSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";

import { chromium } from "playwright-core";

import { createBundle } from "../build.js";

const FIXTURE_DIRECTORY = join(import.meta.dirname, "fixtures");
const TEST_SCRIPT = /<script type="test">(.*)<\/script>/s;
const BROWSER_NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
const FIXTURE_TIMEOUT_MS = 20_000;

function findBrowser() {
  const directories = (process.env.PATH ?? "").split(delimiter);
  const paths = BROWSER_NAMES.flatMap((name) => directories.map((directory) => join(directory, name)));
  const path = process.env.CHROME_BIN || paths.find((candidate) => existsSync(candidate));
  assert.ok(path, `None of ${BROWSER_NAMES.join(", ")} is on PATH. Install one, or set CHROME_BIN.`);
  return path;
}

function readFixture(name) {
  const source = readFileSync(join(FIXTURE_DIRECTORY, name), "utf8");
  return { html: source.replace(TEST_SCRIPT, ""), script: TEST_SCRIPT.exec(source)?.[1] ?? "" };
}

const fixtureNames = globSync("**/*.html", { cwd: FIXTURE_DIRECTORY }).sort();

// Any other path gets an empty page, for fixtures that send requests.
const server = createServer((request, response) => {
  const name = request.url.slice(1);
  response.setHeader("content-type", "text/html; charset=utf-8");
  response.end(`<!doctype html><body>${fixtureNames.includes(name) ? readFixture(name).html : ""}`);
});

let browser;
let page;

before(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const bundle = await createBundle({ entryPoint: "tests/support/fixture-api.js", globalName: "fixtureApi" });
  // Chrome's sandbox does not start as root.
  browser = await chromium.launch({ executablePath: findBrowser(), chromiumSandbox: process.getuid?.() !== 0 });
  page = await browser.newPage({ viewport: { width: 1000, height: 700 } });
  await page.exposeFunction("click", ({ x, y }) => page.mouse.click(x, y));
  await page.exposeFunction("pressKey", (key) => page.keyboard.press(key));
  await page.addInitScript(`${bundle}Object.assign(window, fixtureApi);`);
});

after(async () => {
  await browser?.close();
  server.close();
});

for (const name of fixtureNames) {
  test(name, { timeout: FIXTURE_TIMEOUT_MS }, async () => {
    await page.goto(`http://127.0.0.1:${server.address().port}/${name}`);
    const expectations = await page.evaluate(`runFixture(async () => {${readFixture(name).script}})`);
    assert.notEqual(expectations.length, 0, "the fixture never called expectEqual");
    assert.deepEqual(
      expectations.map(({ actual }) => actual),
      expectations.map(({ expected }) => expected),
    );
  });
}
