// Measures how each command's run time scales with the size of its input.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import {
  generateAcpLog,
  generateClaudeLog,
  generateCodexLog,
  generatePackageJson,
  generateScenario,
  writeNightlyRecords,
  writeRun,
} from "../inputs.mjs";
import {
  formatMedianAndRange,
  formatRatio,
  printTable,
  quoteForShell,
  runInterleaved,
  timeCommand,
  understudy,
} from "../support.mjs";

/** @import { BenchContext } from "../support.mjs" */

/**
 * @typedef {object} Input
 * @property {string} description the input at scale 1
 * @property {number[]} scales
 * @property {(bench: BenchContext, scale: number) => Record<string, () => number>} prepare writes the input, and returns
 *   a timing function for each command that reads it
 */

const SCALES = [1, 10, 100];

/** @param {string[]} args */
const timeUnderstudy = (...args) => timeCommand([understudy, ...args]);

/**
 * Times a command that writes a scenario, and asserts that the scenario includes the log's last round.
 * @param {BenchContext} bench
 * @param {number} rounds
 * @param {(outputPath: string) => number} command
 */
function timeScenarioOutput(bench, rounds, command) {
  const outputPath = bench.createPath("turn.yaml");
  const seconds = command(outputPath);
  assert.ok(readFileSync(outputPath, "utf8").includes(`make ${rounds - 1}`));
  return seconds;
}

/** @type {Input[]} */
const INPUTS = [
  {
    description: "A scenario of 200 chunks",
    scales: SCALES,
    prepare(bench, scale) {
      const file = bench.writeFile("long.yaml", generateScenario(200 * scale));
      return {
        "`lint`": () => timeUnderstudy("lint", file),
        "`list`": () => timeUnderstudy("list", "--markdown", file),
      };
    },
  },
  {
    description: "A scenario of 200 chunks",
    scales: [1, 10],
    prepare(bench, scale) {
      const file = bench.writeFile("long.yaml", generateScenario(200 * scale));
      return { "`demo`": () => timeUnderstudy("demo", file, "--out", bench.createPath("record")) };
    },
  },
  {
    description: "A `package.json` of 50 packages",
    scales: SCALES,
    prepare: (bench, scale) => ({
      "`init`"() {
        const directory = bench.createPath("app");
        mkdirSync(directory);
        writeFileSync(join(directory, "package.json"), generatePackageJson(50 * scale));
        return timeCommand([
          "sh",
          "-c",
          `cd ${quoteForShell([directory])} && exec ${quoteForShell([understudy])} init`,
        ]);
      },
    }),
  },
  {
    description: "A turn of 400 chunks and 20 calls",
    scales: SCALES,
    prepare(bench, scale) {
      const rounds = 20 * scale;
      const acp = generateAcpLog(rounds);
      /** @param {string} text */
      const createImportTimer = (text) => {
        const log = bench.writeFile("log.jsonl", text);
        return () =>
          timeScenarioOutput(bench, rounds, (outputPath) => timeUnderstudy("import", log, "--out", outputPath));
      };
      // The agent replies once it has read the prompt.
      const agent = ["sh", "-c", 'read -r prompt && exec cat "$0"', bench.writeFile("reply.jsonl", acp.reply)];
      const prompt = quoteForShell([bench.writeFile("prompt.jsonl", acp.prompt)]);
      /** @param {string} outputPath */
      const record = (outputPath) =>
        timeCommand([
          "sh",
          "-c",
          `exec ${quoteForShell([understudy, "record", "--out", outputPath, "--", ...agent])} <${prompt}`,
        ]);
      return {
        "`import`, ACP": createImportTimer(acp.prompt + acp.reply),
        "`import`, Claude Code": createImportTimer(generateClaudeLog(rounds)),
        "`import`, Codex": createImportTimer(generateCodexLog(rounds)),
        "`record`": () => timeScenarioOutput(bench, rounds, record),
      };
    },
  },
  {
    description: "A record of 8 checks, 12 screenshots and 1,400 events",
    scales: SCALES,
    prepare(bench, scale) {
      /**
       * @param {string} from
       * @param {string} outputPath
       */
      const merge = (from, outputPath) => timeCommand([understudy, "merge", from, "--out", outputPath], { status: 1 });
      const [before, after] = ["before", "after"].map((name) => {
        const [events, record] = [bench.createPath("events"), bench.createPath(name)];
        writeRun(events, 8 * scale, name);
        merge(events, record);
        return record;
      });
      return {
        "`show`": () => timeUnderstudy("show", after),
        "`verify`": () => timeUnderstudy("verify", after),
        "`compare`": () => timeUnderstudy("compare", before, after, "--out", bench.createPath("comparison")),
        "`merge`": () => merge(after, bench.createPath("merged")),
      };
    },
  },
  {
    description: "365 records of 80 checks",
    scales: [1, 10],
    prepare(bench, scale) {
      const [directory, page] = [bench.createPath("nights"), bench.createPath("history.html")];
      writeNightlyRecords(directory, 365 * scale, 300);
      // Only the latest night needs a report.
      writeFileSync(join(directory, `${365 * scale - 1}`, "report.html"), "");
      return {
        "`history`"() {
          const seconds = timeUnderstudy("history", directory, "--out", page);
          assert.ok(readFileSync(page, "utf8").includes("1 open regression"));
          return seconds;
        },
        "`show`, of the latest": () => timeUnderstudy("show", directory),
      };
    },
  },
];

/** @param {BenchContext} bench */
export async function sizes(bench) {
  const rows = [];
  for (const { description, scales, prepare } of INPUTS) {
    const timers = scales.map((scale) => prepare(bench, scale));
    for (const command of Object.keys(timers[0])) {
      const variants = timers.map((timer) => () => timer[command]() * 1000);
      const ms = await runInterleaved(bench.rounds, variants);
      const cells = SCALES.map((_, index) => (index < ms.length ? formatMedianAndRange(ms[index], 0) : ""));
      rows.push([command, description, ...cells, formatRatio(ms[ms.length - 1], ms[ms.length - 2])]);
    }
  }
  printTable(["Command", "Usual input", "Usual, ms", "10×, ms", "100×, ms", "Growth at the last tenfold"], rows);
}
