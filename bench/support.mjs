// Shared helpers: the binary under test, timing, statistics and tables.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} BenchContext
 * @property {number} rounds the number of samples for each measurement
 * @property {(name: string) => string} createPath returns a unique path in a temporary directory
 * @property {(name: string, text: string) => string} writeFile writes `text` to a unique path and returns it
 */

/** @param {string} path */
export const resolveBenchPath = (path) => fileURLToPath(new URL(path, import.meta.url));

export const understudy = process.env.UNDERSTUDY ?? resolveBenchPath("../target/release/understudy");

/**
 * Returns the nearest-rank percentile, the method that `record.json` uses.
 * @param {number[]} values
 * @param {number} percent
 */
export const percentile = (values, percent) =>
  values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];

/** @param {number[]} values */
export const median = (values) => percentile(values, 50);

/**
 * Formats `values` as "median (min–max)".
 * @param {number[]} values
 */
export function formatMedianAndRange(values, digits = 2) {
  const [medianText, minText, maxText] = [median(values), Math.min(...values), Math.max(...values)].map((value) =>
    value.toFixed(digits),
  );
  return `${medianText} (${minText}–${maxText})`;
}

/**
 * @param {number[]} numerators
 * @param {number[]} denominators
 */
export const formatRatio = (numerators, denominators) => `${(median(numerators) / median(denominators)).toFixed(2)}×`;

/**
 * Prints a table in Markdown.
 * @param {string[]} header
 * @param {(string | number)[][]} rows
 */
export function printTable(header, rows) {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`${lines.join("\n")}\n`);
}

/**
 * Runs a command and returns its wall time in seconds. Throws if its exit code is not `status`.
 * @param {string[]} command
 * @param {{ status?: number, env?: Record<string, string> }} [options]
 */
export function timeCommand([program, ...args], { status = 0, env } = {}) {
  const startTime = performance.now();
  const result = spawnSync(program, args, { encoding: "utf8", env: { ...process.env, ...env }, maxBuffer: Infinity });
  const seconds = (performance.now() - startTime) / 1000;
  assert.equal(result.status, status, `${program} ${args.join(" ")}\n${result.error ?? result.stdout + result.stderr}`);
  return seconds;
}

/**
 * Runs each variant once per round, so that a change in machine load affects all variants equally.
 * @template T
 * @param {number} rounds
 * @param {(() => T | Promise<T>)[]} variants
 * @returns {Promise<T[][]>} the results of each variant
 */
export async function runInterleaved(rounds, variants) {
  const results = variants.map(() => /** @type {T[]} */ ([]));
  for (let round = 0; round < rounds; round++) {
    for (const [index, variant] of variants.entries()) results[index].push(await variant());
  }
  return results;
}

/** @param {string} directory */
export const readRecord = (directory) => JSON.parse(readFileSync(join(directory, "record.json"), "utf8"));

/** @param {string[]} args */
export const quoteForShell = (args) => args.map((arg) => `'${arg.replaceAll("'", "'\\''")}'`).join(" ");

/**
 * @param {string[]} agent the agent's command
 * @param {string} directory
 */
export async function startPanel(agent, directory) {
  const args = ["panel", "--agent", quoteForShell(agent), "--cwd", directory];
  const panel = spawn(understudy, args, { stdio: ["ignore", "pipe", "inherit"] });
  const [url] = await once(createInterface(panel.stdout), "line");
  return { url, stop: () => panel.kill() && once(panel, "exit") };
}

/** The command name under which `understudy run` puts its scripted agent on PATH. */
export const AGENT_COMMAND = "scripted-agent";

/**
 * Writes a configuration file that starts the panel like any other app, and returns its path. It does not set `jobs`.
 * @param {BenchContext} bench
 * @param {string} agent the command line with which the panel spawns its agent
 */
export function writePanelConfig(bench, agent = AGENT_COMMAND) {
  const app = {
    start: `exec ${quoteForShell([understudy, "panel", "--agent", agent])} --port "$PORT" --cwd "$SCRATCH"`,
    url: "http://127.0.0.1:${PORT}/?token=benchmark",
    env: { PANEL_TOKEN: "benchmark" },
  };
  return bench.writeFile("understudy.yaml", JSON.stringify({ app, agent: { as: AGENT_COMMAND } }));
}
