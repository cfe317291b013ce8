// Generators for scenarios, logs and records of any size.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { readRecord, resolveBenchPath } from "./support.mjs";

/** A committed record of two checks: one passed and one failed. */
const FIXTURE = resolveBenchPath("../tests/fixtures/format-1");
/** Each round of a generated turn is a message of this many chunks, followed by a tool call. */
const CHUNKS_PER_ROUND = 20;

/**
 * @template T
 * @param {number} length
 * @param {(index: number) => T | T[]} createItem
 */
const generateArray = (length, createItem) => Array.from({ length }, (_, index) => index).flatMap(createItem);

/** @param {object[]} values */
const toJsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

/** @param {number} round */
const generateChunks = (round) => generateArray(CHUNKS_PER_ROUND, (index) => `Word ${index} of round ${round}. `);

/**
 * Generates a scenario that streams `chunks` lines with markers, and asserts on every tenth.
 * @param {number} chunks
 */
export function generateScenario(chunks) {
  const lines = generateArray(chunks, (index) => [
    { say: `Line {{word${index}}} of the reply.\n\n` },
    ...(index % 10 === 9 ? [{ see: `{{word${index}}}` }] : []),
  ]);
  return JSON.stringify({ id: "long", title: "A long reply", steps: [{ send: "Go" }, ...lines, "end"] }, null, 1);
}

/** @param {number} dependencies */
export function generatePackageJson(dependencies) {
  const versions = Object.fromEntries(generateArray(dependencies, (index) => [[`package-${index}`, "1.0.0"]]));
  return JSON.stringify({ scripts: { dev: "vite" }, dependencies: versions }, null, 2);
}

/**
 * Generates the client's and the agent's frames of one ACP turn.
 * @param {number} rounds
 */
export function generateAcpLog(rounds) {
  const updates = generateArray(rounds, (round) => [
    ...generateChunks(round).map((text) => ({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } })),
    { sessionUpdate: "tool_call", toolCallId: `call-${round}`, title: `make ${round}`, kind: "execute" },
    { sessionUpdate: "tool_call_update", toolCallId: `call-${round}`, status: "completed", rawOutput: "Done" },
  ]);
  const prompt = { sessionId: "s", prompt: [{ type: "text", text: "Go" }] };
  return {
    prompt: toJsonLines([{ jsonrpc: "2.0", id: 1, method: "session/prompt", params: prompt }]),
    reply: toJsonLines([
      ...updates.map((update) => ({ jsonrpc: "2.0", method: "session/update", params: { sessionId: "s", update } })),
      { jsonrpc: "2.0", id: 1, result: { stopReason: "end_turn" } },
    ]),
  };
}

/** @param {number} rounds */
export function generateClaudeLog(rounds) {
  const lines = generateArray(rounds, (round) => {
    const [id, call, chunks] = [`message-${round}`, `call-${round}`, generateChunks(round)];
    const deltas = chunks.map((text) => ({ type: "content_block_delta", delta: { type: "text_delta", text } }));
    const toolUse = { type: "tool_use", id: call, name: "Bash", input: { command: `make ${round}` } };
    return [
      ...[{ type: "message_start", message: { id } }, ...deltas].map((event) => ({ type: "stream_event", event })),
      { type: "assistant", message: { id, content: [{ type: "text", text: chunks.join("") }, toolUse] } },
      { type: "user", message: { content: [{ type: "tool_result", tool_use_id: call, content: "Done" }] } },
    ];
  });
  return toJsonLines([{ type: "user", message: { content: "Go" } }, ...lines, { type: "result", subtype: "success" }]);
}

/** @param {number} rounds */
export function generateCodexLog(rounds) {
  /**
   * @param {string} method
   * @param {object} params
   */
  const buildMessage = (method, params) => ({ method, params: { threadId: "thread", turnId: "turn", ...params } });
  const lines = generateArray(rounds, (round) => {
    const [id, chunks] = [`message-${round}`, generateChunks(round)];
    const call = { type: "commandExecution", id: `call-${round}`, command: `make ${round}` };
    return [
      ...chunks.map((delta) => buildMessage("item/agentMessage/delta", { itemId: id, delta })),
      buildMessage("item/completed", { item: { type: "agentMessage", id, text: chunks.join("") } }),
      buildMessage("item/started", { item: call }),
      buildMessage("item/completed", { item: { ...call, status: "completed", aggregatedOutput: "Done" } }),
    ];
  });
  const start = { id: 1, ...buildMessage("turn/start", { input: [{ type: "text", text: "Go" }] }) };
  return toJsonLines([start, ...lines, buildMessage("turn/completed", { turn: { id: "turn", status: "completed" } })]);
}

/**
 * Writes the events and screenshots of a run that repeats the fixture's checks. `merge` turns it into a full record.
 * @param {string} directory
 * @param {number} checks
 * @param {string} trailer appended to each screenshot, so that two runs have equal pixels but different hashes
 */
export function writeRun(directory, checks, trailer) {
  const text = readFileSync(join(FIXTURE, "events.jsonl"), "utf8");
  const [start, ...events] = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const copies = checks / start.plan.length;
  const plan = generateArray(copies, (copy) =>
    start.plan.map((/** @type {{ id: string }} */ check) => ({ ...check, id: check.id + copy })),
  );
  mkdirSync(join(directory, "screenshots"), { recursive: true });
  for (const { file } of readRecord(FIXTURE).pictures) {
    cpSync(join(FIXTURE, file), join(directory, file));
    writeFileSync(join(directory, file), trailer, { flag: "a" });
  }
  const attempts = events.filter((event) => event.attempt);
  const copied = generateArray(copies, (copy) =>
    attempts.map((event) => ({ ...event, attempt: { ...event.attempt, check: event.attempt.check + copy } })),
  );
  const selection = plan.map((check) => check.id);
  writeFileSync(
    join(directory, "events.jsonl"),
    toJsonLines([{ ...start, plan, selection }, ...copied, events.at(-1)]),
  );
}

/**
 * Writes `nightCount` nightly `record.json` files of 80 checks. The first check fails from `firstFailingNight` on.
 * @param {string} directory
 * @param {number} nightCount
 * @param {number} firstFailingNight
 */
export function writeNightlyRecords(directory, nightCount, firstFailingNight) {
  const fixture = readRecord(FIXTURE);
  const [passed, failed] = fixture.checks;
  const ids = generateArray(80, (index) => `check.${index}`);
  const pictures = ids.map((check) => ({ ...fixture.pictures[0], check, file: `screenshots/${check}.png` }));
  const files = Object.fromEntries(pictures.map(({ file }) => [file, fixture.sha256]));
  for (let night = 0; night < nightCount; night++) {
    const checks = ids.map((id, index) => ({ ...(index === 0 && night >= firstFailingNight ? failed : passed), id }));
    const setup = { ...fixture.setup, date: new Date(Date.UTC(2026, 0, 1 + night)).toISOString() };
    const record = JSON.stringify({ ...fixture, setup, checks, pictures, files }, null, 2);
    mkdirSync(join(directory, `${night}`), { recursive: true });
    writeFileSync(join(directory, `${night}`, "record.json"), record);
  }
}
