// Rows that need only the binary: the time overhead of a failing check, and the accuracy of latency measurement.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";

import {
  AGENT_COMMAND,
  formatMedianAndRange,
  median,
  printTable,
  quoteForShell,
  readRecord,
  resolveBenchPath,
  runInterleaved,
  timeCommand,
  understudy,
  writePanelConfig,
} from "../support.mjs";

/** @import { BenchContext } from "../support.mjs" */

/** The target for the extra seconds that a failure takes over a pass: for wrong content, and for absent content. */
const FAILURE_OVERHEAD_TARGETS = [1, 2];
const DELAYS_MS = [0, 100, 400];

/**
 * Runs each seeded fault's check with and without the fault. Ignores `rounds`, because one round takes minutes.
 * @param {BenchContext} bench
 */
export async function failing(bench) {
  const faultLines = execFileSync(understudy, ["panel", "--list-faults"], { encoding: "utf8" }).trim().split("\n");
  /** @type {(verdict: string, args: string[]) => number} */
  const timeDemo = (verdict, args) => {
    const [outputPath, startTime] = [bench.createPath("record"), performance.now()];
    spawnSync(understudy, ["demo", ...args, "--out", outputPath]);
    const seconds = (performance.now() - startTime) / 1000;
    assert.equal(readRecord(outputPath).checks[0].verdict, verdict, args.join(" "));
    return seconds;
  };
  /** @type {Map<string, number>} */
  const passSecondsByCheck = new Map();
  const faults = faultLines.map((line) => {
    const [name, check] = line.split(/[\s/]+/, 2);
    const passSeconds = passSecondsByCheck.get(check) ?? timeDemo("pass", [check]);
    passSecondsByCheck.set(check, passSeconds);
    return { name, check, overhead: timeDemo("fail", [check, "--fault", name]) - passSeconds };
  });
  const countsWithinTarget = FAILURE_OVERHEAD_TARGETS.map(
    (seconds) => faults.filter(({ overhead }) => overhead <= seconds).length,
  );
  printTable(
    ["Faults", ...FAILURE_OVERHEAD_TARGETS.map((seconds) => `At most ${seconds} s more`), "Median, s more"],
    [[faults.length, ...countsWithinTarget, median(faults.map(({ overhead }) => overhead)).toFixed(2)]],
  );
  const slowFaults = faults
    .filter(({ overhead }) => overhead > FAILURE_OVERHEAD_TARGETS[0])
    .sort((a, b) => a.overhead - b.overhead);
  printTable(
    ["Fault", "Check", "More, s"],
    slowFaults.map(({ name, check, overhead }) => [`\`${name}\``, `\`${check}\``, overhead.toFixed(1)]),
  );
}

/** @param {BenchContext} bench */
export async function delays(bench) {
  const variants = DELAYS_MS.map((delay) => () => {
    const agent = `${quoteForShell([process.execPath, resolveBenchPath("agents/delay.mjs")])} ${delay} ${AGENT_COMMAND}`;
    const config = writePanelConfig(bench, agent);
    const outputPath = bench.createPath("record");
    timeCommand([understudy, "run", "stream.latency", "--config", config, "--out", outputPath]);
    const { chunk_to_paint_ms: latency, never_painted: unpaintedCount } = readRecord(outputPath).timing;
    assert.equal(unpaintedCount, 0);
    return latency;
  });
  const results = await runInterleaved(bench.rounds, variants);
  const rows = results.map((runs, index) => {
    /** @param {string} key */
    const formatCells = (key) => {
      const [delayed, undelayed] = [runs, results[0]].map((samples) => samples.map((run) => run[key]));
      return [
        formatMedianAndRange(delayed, 1),
        index === 0 ? "" : (median(delayed) - median(undelayed) - DELAYS_MS[index]).toFixed(1),
      ];
    };
    const bound = Math.max(...runs.map((run) => run.error_bound));
    return [DELAYS_MS[index], ...formatCells("p50"), ...formatCells("p95"), `±${bound.toFixed(1)}`];
  });
  printTable(["Delay, ms", "p50", "Its error", "p95", "Its error", "Largest reported bound"], rows);
}
