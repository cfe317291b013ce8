// Measures Understudy, and prints the tables of docs/performance.md.
//
//   node bench/run.mjs [--rounds N] [ROW…]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

/** Maps each row name to the module in rows/ that exports it. */
const ROW_MODULES = new Map([
  ["core", "playwright_comparison"],
  ["twenty", "playwright_comparison"],
  ["failing", "runs"],
  ["delays", "runs"],
  ["sizes", "sizes"],
  ["probe", "page"],
  ["frames", "page"],
  ["peer", "peer"],
]);

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "5" } },
  allowPositionals: true,
});
const rounds = Number(values.rounds);
if (!Number.isInteger(rounds) || rounds < 1 || positionals.some((name) => !ROW_MODULES.has(name))) {
  console.error(`Usage: ./dev bench [--rounds N] [${[...ROW_MODULES.keys()].join(" | ")}]…`);
  process.exit(2);
}

// Understudy and Playwright both read the browser's path from CHROME_BIN.
process.env.CHROME_BIN ||= execFileSync("which", ["chromium-headless-shell"], { encoding: "utf8" }).trim();
const browser = execFileSync(process.env.CHROME_BIN, ["--version"], { encoding: "utf8" }).trim();
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, ${browser}, Node ${process.version}\n`);

const directory = mkdtempSync(join(tmpdir(), "understudy-bench-"));
let pathCount = 0;
/** @type {import("./support.mjs").BenchContext} */
const bench = {
  rounds,
  createPath: (name) => join(directory, `${pathCount++}-${name}`),
  writeFile(name, text) {
    const path = this.createPath(name);
    writeFileSync(path, text);
    return path;
  },
};
try {
  for (const name of positionals.length > 0 ? positionals : ROW_MODULES.keys()) {
    console.log(`## ${name}: ${rounds} rounds, load average ${loadavg()[0].toFixed(1)}\n`);
    await (await import(`./rows/${ROW_MODULES.get(name)}.mjs`))[name](bench);
  }
} finally {
  rmSync(directory, { recursive: true });
}
