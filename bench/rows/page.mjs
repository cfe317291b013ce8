// Measures the probe's bundle in a browser that Playwright controls.
import assert from "node:assert/strict";
import { tmpdir } from "node:os";

import { chromium } from "@playwright/test";

import {
  formatMedianAndRange,
  percentile,
  printTable,
  resolveBenchPath,
  runInterleaved,
  startPanel,
  understudy,
} from "../support.mjs";

/** @import { Page } from "@playwright/test" */
/** @import { BenchContext } from "../support.mjs" */

const CHUNK_COUNT = 5000;
const CHUNKS_PER_PARAGRAPH = 20;
const STAGE_COUNT = 5;
const CHANGE_COUNT = 40;
/** A screencast starts with an unknown number of initial frames, which this delay skips. */
const WARMUP_MS = 500;
const START_REQUEST = JSON.stringify({
  operation: "HasDroppedMarkers",
  argument: {},
  context: { nonce: "12345678" },
  wait: { timeoutMs: 0, activityId: 0, lastEvent: { markers: [] } },
});

/**
 * Opens `url` with the probe timestamping markers such as `1234word5678`, exposed as `window.paints`.
 * @template T
 * @param {string} url
 * @param {(page: Page) => Promise<T>} callback
 */
async function withProbedPage(url, callback) {
  const browser = await chromium.launch({ executablePath: process.env.CHROME_BIN });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "<body>" }));
    await page.addInitScript({ path: resolveBenchPath("../driver/probe/dist/probe.js") });
    await page.goto(url);
    // The first request sets the nonce, and starts the paint monitor.
    await page.evaluate(`window.paints = __understudy.paints; __understudy.answer(${JSON.stringify(START_REQUEST)})`);
    return await callback(page);
  } finally {
    await browser.close();
  }
}

/**
 * Streams a long reply, and returns the probe's milliseconds per frame: overall, then for each stage.
 * @param {BenchContext} bench
 * @param {number} spacing every `spacing`th chunk contains a marker
 */
async function measureProbeCost(bench, spacing) {
  const chunks = Array.from({ length: CHUNK_COUNT }, (_, index) => {
    const word = (index + 1) % spacing === 0 ? `1234word${index}x5678` : "something";
    return word + ((index + 1) % CHUNKS_PER_PARAGRAPH === 0 ? "\n\n" : " ");
  });
  const steps = [{ say: { chunks, rate: 500 } }, "end"];
  const scenario = bench.writeFile("long.yaml", JSON.stringify({ id: "long", title: "A long reply", steps }));
  const panel = await startPanel([understudy, "peer", scenario], tmpdir());
  return withProbedPage(panel.url, async (page) => {
    await page.getByRole("textbox", { name: "Message" }).fill("Go");
    await page.keyboard.press("Enter");
    const totals = [{ ms: 0, frames: 0 }];
    for (let stage = 1; stage <= STAGE_COUNT; stage++) {
      const hasPainted = (/** @type {number} */ count) => Reflect.get(window, "paints").painted.size >= count;
      await page.waitForFunction(hasPainted, (CHUNK_COUNT * stage) / STAGE_COUNT / spacing, { polling: 50 });
      totals.push(await page.evaluate("paints.cost"));
    }
    const getMsPerFrame = (/** @type {number} */ from, /** @type {number} */ to) =>
      (totals[to].ms - totals[from].ms) / (totals[to].frames - totals[from].frames);
    return [
      getMsPerFrame(0, STAGE_COUNT),
      ...Array.from({ length: STAGE_COUNT }, (_, stage) => getMsPerFrame(stage, stage + 1)),
    ];
  }).finally(panel.stop);
}

/** @param {BenchContext} bench */
export async function probe(bench) {
  const spacings = [CHUNKS_PER_PARAGRAPH, 1];
  const results = await runInterleaved(
    bench.rounds,
    spacings.map((spacing) => () => measureProbeCost(bench, spacing)),
  );
  const stages = Array.from(
    { length: STAGE_COUNT },
    (_, stage) => `To chunk ${(CHUNK_COUNT * (stage + 1)) / STAGE_COUNT}`,
  );
  const columns = ["The whole reply", ...stages];
  printTable(
    ["Milliseconds a frame", ...columns],
    results.map((runs, index) => [
      `${CHUNK_COUNT / spacings[index]} markers`,
      ...columns.map((_, column) => formatMedianAndRange(runs.map((run) => run[column]))),
    ]),
  );
}

/**
 * Mutates an otherwise static page, so that each screencast frame corresponds to one marker.
 * @param {Page} page
 * @returns {Promise<number[]>} the milliseconds from each probe timestamp to its screencast frame
 */
async function measureFrameDelays(page) {
  const devtools = await page.context().newCDPSession(page);
  /** @type {{ at: number, data: string }[]} */
  const screencastFrames = [];
  devtools.on("Page.screencastFrame", ({ data, metadata, sessionId }) => {
    if (data !== screencastFrames.at(-1)?.data) screencastFrames.push({ at: (metadata.timestamp ?? NaN) * 1000, data });
    devtools.send("Page.screencastFrameAck", { sessionId }).catch(() => {});
  });
  await page.setViewportSize({ width: 400, height: 200 });
  await devtools.send("Page.startScreencast", { format: "png" });
  const startTime = Date.now() + WARMUP_MS;
  await page.waitForTimeout(WARMUP_MS);
  /** @type {number[]} */
  const stamps = await page.evaluate(async (count) => {
    // Not a multiple of the frame interval, so that the changes sample every phase of a frame.
    const pause = () => new Promise((resolve) => setTimeout(resolve, 107));
    for (let index = 0; index < count; index++) {
      await pause();
      document.body.textContent = `1234word${index}x5678`;
    }
    await pause();
    return Reflect.get(window, "paints").stamps.map((/** @type {any[]} */ [, at]) => performance.timeOrigin + at);
  }, CHANGE_COUNT);
  const measuredFrames = screencastFrames.filter(({ at }) => at > startTime);
  assert.deepEqual(
    [stamps.length, measuredFrames.length],
    [CHANGE_COUNT, CHANGE_COUNT],
    "a stamp and a frame for each change",
  );
  return stamps.map((timestamp, index) => measuredFrames[index].at - timestamp);
}

/** @param {BenchContext} bench */
export async function frames(bench) {
  const all = (
    await runInterleaved(bench.rounds, [() => withProbedPage("http://127.0.0.1/blank", measureFrameDelays)])
  ).flat(2);
  const statistics = [Math.min(...all), ...[50, 95, 100].map((percent) => percentile(all, percent))];
  printTable(
    [`${all.length} changes`, "Least", "p50", "p95", "Most"],
    [["Screencast frame after the stamp, ms", ...statistics.map((ms) => ms.toFixed(1))]],
  );
}
