// Computes step durations and chunk latencies from a run's `events.jsonl`.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { median, printTable } from "./support.mjs";

const MAX_ROWS = 8;

/** @param {string} directory the record directory */
const readEvents = (directory) =>
  readFileSync(join(directory, "events.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/**
 * Returns the write-to-paint latency in milliseconds of each chunk that `check` timed.
 * @param {string} directory the record directory
 * @param {string} check
 */
export const readLatencies = (directory, check) =>
  readEvents(directory)
    .filter(({ kind, attempt }) => kind === "chunk_timed" && attempt.check === check)
    .map((chunk) => chunk.painted_ms - chunk.written_ms);

/**
 * Returns a run's total seconds by step type. A check's final screenshot counts towards its last step.
 * @param {string} directory the record directory
 */
export function readStepDurations(directory) {
  /** @type {Map<string, number>} */
  const seconds = new Map();
  /** @type {Map<string, { label: string, startMs: number }>} */
  const currentSteps = new Map();
  for (const { kind, text, attempt, at_ms: at } of readEvents(directory)) {
    if (!/^(step|check_started|check_finished)$/.test(kind)) continue;
    const previous = currentSteps.get(attempt.check);
    if (previous) seconds.set(previous.label, (seconds.get(previous.label) ?? 0) + (at - previous.startMs) / 1000);
    currentSteps.set(attempt.check, {
      label: kind === "step" ? `\`${text.split(":")[0]}\`` : "Loading the page",
      startMs: at,
    });
  }
  return seconds;
}

/** @param {Map<string, number>[]} profiles */
export function printStepDurations(profiles) {
  const rows = [...profiles[0].keys()]
    .map((name) => ({ name, seconds: median(profiles.map((profile) => profile.get(name) ?? 0)) }))
    .sort((a, b) => b.seconds - a.seconds);
  const remainder = { name: "All else", seconds: rows.slice(MAX_ROWS).reduce((sum, row) => sum + row.seconds, 0) };
  printTable(
    ["Where the default run's checks spend their time", "Seconds, all jobs"],
    [...rows.slice(0, MAX_ROWS), remainder].map(({ name, seconds }) => [name, seconds.toFixed(2)]),
  );
}
