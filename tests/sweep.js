// Runs each seeded fault against its check's group and `core`, or with --all against every check, and prints the other
// checks that it fails. Finished records under target/sweep are reused, so an interrupted sweep resumes.
import { execFile, execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";

const [program, ...options] = process.argv.slice(2);
const runAllChecks = options.includes("--all");
const lines = execFileSync(program, ["panel", "--list-faults"], { encoding: "utf8" }).trim().split("\n");
const faults = lines
  .map((line) => line.split(/\s+/, 2))
  .map(([name, breaks]) => ({ name, check: breaks.split("/")[0] }));

function readFinishedRecord(directory) {
  const record = existsSync(`${directory}/record.json`) && JSON.parse(readFileSync(`${directory}/record.json`, "utf8"));
  return record && record.ending !== "interrupted" ? record : null;
}

async function runFault(fault) {
  const directory = `target/sweep/${runAllChecks ? "all" : "group"}/${fault.name}`;
  if (!readFinishedRecord(directory)) {
    rmSync(directory, { recursive: true, force: true });
    const checks = runAllChecks ? [] : [fault.check.split(".")[0], "core"];
    await new Promise((resolve) =>
      execFile(program, ["demo", ...checks, "--fault", fault.name, "--out", directory], resolve),
    );
  }
  fault.checks = readFinishedRecord(directory)?.checks;
  console.error(fault.name);
}

const queue = faults.values();
const runWorker = async () => {
  for (const fault of queue) await runFault(fault);
};
await Promise.all([runWorker(), runWorker(), runWorker()]);

let problemCount = 0;
console.log("| Fault | Its check | Also fails |\n|---|---|---|");
for (const { name, check, checks = [] } of faults) {
  const otherFailures = checks.filter(({ id, verdict }) => id !== check && verdict !== "pass");
  const caught = checks.some(({ id, verdict }) => id === check && verdict === "fail");
  if (!caught || otherFailures.some(({ verdict }) => verdict === "error")) problemCount++;
  const labels = otherFailures.map(({ id, verdict }) => `\`${id}\`${verdict === "fail" ? "" : ` (${verdict})`}`);
  if (!caught || labels.length > 0)
    console.log(`| \`${name}\` | \`${check}\`${caught ? "" : " (not caught)"} | ${labels.join(", ")} |`);
}
console.log(`\n${faults.length} faults, ${faults.reduce((sum, { checks = [] }) => sum + checks.length, 0)} verdicts.`);
process.exitCode = problemCount > 0 ? 1 : 0;
