// Runs the same checks on the same panel with Understudy and with Playwright Test, and times each from start to exit.
// Understudy uses `run` and a configuration file, as for any other app, because `demo` sets its own job count.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";

import { printStepDurations, readLatencies, readStepDurations } from "../profile.mjs";
import {
  formatMedianAndRange,
  formatRatio,
  median,
  percentile,
  printTable,
  readRecord,
  resolveBenchPath,
  runInterleaved,
  timeCommand,
  understudy,
  writePanelConfig,
} from "../support.mjs";

/** @import { BenchContext } from "../support.mjs" */

const PLAYWRIGHT_COMMAND = [process.execPath, resolveBenchPath("node_modules/@playwright/test/cli.js"), "test"];
const PLAYWRIGHT_WORKER_COUNTS = [1, 2, 3];
/** The first variant is the headline figure: default settings run one instance of the app. */
const UNDERSTUDY_VARIANTS = [
  { name: "default settings", args: [] },
  { name: "`--jobs 2`", args: ["--jobs", "2"] },
  { name: "`--jobs 3`", args: ["--jobs", "3"] },
];

/**
 * @typedef {object} Sample
 * @property {number} seconds
 * @property {string} outputDirectory
 */

/** @param {string} directory */
const countScreenshots = (directory) =>
  readdirSync(directory, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".png")).length;

/**
 * @param {BenchContext} bench
 * @param {string[]} checkIds
 * @param {string[]} args
 * @returns {Sample}
 */
function runUnderstudy(bench, checkIds, args) {
  const config = writePanelConfig(bench);
  const outputDirectory = bench.createPath("record");
  const seconds = timeCommand([understudy, "run", ...checkIds, ...args, "--config", config, "--out", outputDirectory]);
  const passed = readRecord(outputDirectory).checks.filter((/** @type {any} */ check) => check.verdict === "pass");
  assert.equal(passed.length, checkIds.length);
  return { seconds, outputDirectory };
}

/**
 * @param {BenchContext} bench
 * @param {string} specFile
 * @param {number} workerCount
 * @returns {Sample}
 */
function runPlaywright(bench, specFile, workerCount) {
  const outputDirectory = bench.createPath("playwright");
  const args = [specFile, "--config", resolveBenchPath("playwright"), `--workers=${workerCount}`];
  const seconds = timeCommand([...PLAYWRIGHT_COMMAND, ...args], { env: { BENCH_OUT: outputDirectory } });
  return { seconds, outputDirectory };
}

/** @param {Sample[][]} samples the samples of each entry of `UNDERSTUDY_VARIANTS` */
function printLatencies(samples) {
  const latencies = samples.map((runs) => runs.flatMap((run) => readLatencies(run.outputDirectory, "stream.grows")));
  if (latencies[0].length === 0) return;
  printTable(
    ["`stream.grows`, chunk to paint", "Chunks", "p50, ms", "p95, ms"],
    UNDERSTUDY_VARIANTS.map(({ name }, index) => [
      `Understudy, ${name}`,
      latencies[index].length,
      ...[50, 95].map((percent) => percentile(latencies[index], percent).toFixed(1)),
    ]),
  );
}

/**
 * @param {BenchContext} bench
 * @param {string} specFile a Playwright test file whose test titles are check ids
 */
async function compareWithPlaywright(bench, specFile) {
  const source = readFileSync(resolveBenchPath(`playwright/${specFile}`), "utf8");
  const checkIds = Array.from(source.matchAll(/^test\("(.+?)"/gm), ([, id]) => id);
  const variants = [
    ...UNDERSTUDY_VARIANTS.map(({ name, args }) => ({
      name: `Understudy, ${name}`,
      run: () => runUnderstudy(bench, checkIds, args),
    })),
    ...PLAYWRIGHT_WORKER_COUNTS.map((workerCount) => ({
      name: `Playwright, \`--workers=${workerCount}\``,
      run: () => runPlaywright(bench, specFile, workerCount),
    })),
  ];
  const samples = await runInterleaved(
    bench.rounds,
    variants.map(({ run }) => run),
  );

  const screenshotCounts = [...new Set(samples.flat().map((sample) => countScreenshots(sample.outputDirectory)))];
  assert.equal(screenshotCounts.length, 1, `screenshot counts differ between runs: ${screenshotCounts.join(", ")}`);

  const seconds = samples.map((runs) => runs.map((run) => run.seconds));
  const [fastestPlaywright] = seconds.slice(UNDERSTUDY_VARIANTS.length).toSorted((a, b) => median(a) - median(b));
  printTable(
    [`${checkIds.length} checks, ${screenshotCounts[0]} screenshots`, "Seconds", "Speed against Playwright's best"],
    variants.map(({ name }, index) => [
      name,
      formatMedianAndRange(seconds[index]),
      formatRatio(fastestPlaywright, seconds[index]),
    ]),
  );
  printStepDurations(samples[0].map((sample) => readStepDurations(sample.outputDirectory)));
  printLatencies(samples.slice(0, UNDERSTUDY_VARIANTS.length));
}

/** @param {BenchContext} bench */
export const core = (bench) => compareWithPlaywright(bench, "core.spec.js");

/** @param {BenchContext} bench */
export const twenty = (bench) => compareWithPlaywright(bench, "twenty.spec.js");
