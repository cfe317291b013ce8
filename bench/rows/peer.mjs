// Compares `understudy peer` with a mock built on the official SDK, as measured by a client over stdio.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";

import {
  formatMedianAndRange,
  formatRatio,
  percentile,
  printTable,
  resolveBenchPath,
  runInterleaved,
  understudy,
} from "../support.mjs";

/** @import { BenchContext } from "../support.mjs" */

const CHUNK_INTERVAL_MS = 80;
const BURST_CHUNK_COUNT = 100_000;

/**
 * Prompts in `sessions` concurrent sessions. Output is timestamped on arrival, and parsed only after the last frame.
 * @param {string[]} command
 * @param {number} sessions
 * @param {number} chunks the expected chunk count for each session
 */
async function measureAgent([program, ...args], sessions, chunks) {
  const startTime = performance.now();
  const agent = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  let [reads, lineCount, lastId] = [/** @type {{ at: number, bytes: Buffer }[]} */ ([]), 0, 0];
  let onLines = () => {};
  agent.stdout.on("data", (bytes) => {
    reads.push({ at: performance.now(), bytes });
    for (let end = bytes.indexOf(10); end >= 0; end = bytes.indexOf(10, end + 1)) lineCount++;
    onLines();
  });
  /**
   * @param {string} method
   * @param {object[]} calls
   * @param {number} expected the expected frame count
   */
  async function sendRequests(method, calls, expected) {
    const text = calls
      .map((params) => `${JSON.stringify({ jsonrpc: "2.0", id: ++lastId, method, params })}\n`)
      .join("");
    [reads, lineCount] = [[], 0];
    const sendTime = performance.now();
    agent.stdin.write(text);
    await new Promise((resolve, reject) => {
      onLines = () => lineCount >= expected && resolve(undefined);
      agent.once("exit", () => reject(new Error(`${program} ended during ${method}`)));
    });
    let partialLine = "";
    return reads.flatMap(({ at, bytes }) => {
      const completeLines = (partialLine + bytes).split("\n");
      partialLine = completeLines.pop() ?? "";
      return completeLines.map((line) => ({ at, elapsedMs: at - sendTime, ...JSON.parse(line) }));
    });
  }
  const [initializeResponse] = await sendRequests("initialize", [{ protocolVersion: 1, clientCapabilities: {} }], 1);
  const sessionResponses = await sendRequests(
    "session/new",
    Array(sessions).fill({ cwd: process.cwd(), mcpServers: [] }),
    sessions,
  );
  const prompts = sessionResponses.map(({ result }) => ({
    sessionId: result.sessionId,
    prompt: [{ type: "text", text: "Go" }],
  }));
  const frames = await sendRequests("session/prompt", prompts, sessions * (chunks + 1));
  const status = readFileSync(`/proc/${agent.pid}/status`, "utf8");
  const [memory, anonymous] = [/VmHWM:\s*(\d+)/, /RssAnon:\s*(\d+)/].map(
    (line) => Number(line.exec(status)?.[1]) / 1024,
  );
  agent.stdin.end();
  await once(agent, "exit");

  /** @type {Map<string, number[]>} each chunk's arrival time minus its scheduled time */
  const offsets = new Map(prompts.map(({ sessionId }) => [sessionId, []]));
  for (const { params, elapsedMs } of frames) {
    const sessionOffsets = offsets.get(params?.sessionId);
    sessionOffsets?.push(elapsedMs - sessionOffsets.length * CHUNK_INTERVAL_MS);
  }
  const streams = [...offsets.values()];
  assert.ok(streams.every((sessionOffsets) => sessionOffsets.length === chunks));
  const lateness = streams.flatMap((sessionOffsets) => {
    const earliest = sessionOffsets.reduce((a, b) => Math.min(a, b));
    return sessionOffsets.map((offset) => offset - earliest);
  });
  return {
    start: initializeResponse.at - startTime,
    memory,
    anonymous,
    rate: (sessions * chunks) / frames.at(-1).elapsedMs,
    lateness: percentile(lateness, 99),
    drift: streams[0][chunks - 1] - streams[0][0],
    first: Math.max(...streams.map((sessionOffsets) => sessionOffsets[0])),
  };
}

/** @param {BenchContext} bench */
export async function peer(bench) {
  /**
   * @param {number} rounds
   * @param {{ sessions?: number, chunks: number, paced?: boolean }} load
   */
  function measure(rounds, { sessions = 1, chunks, paced = false }) {
    const say = { text: `{{${chunks * 5} bytes of word }}`, every: `${CHUNK_INTERVAL_MS}ms` };
    const scenario = bench.writeFile(
      "words.yaml",
      JSON.stringify({ id: "words", title: "Words", steps: [{ say }, "end"] }),
    );
    const commands = [
      [understudy, "peer", scenario, ...(paced ? [] : ["--speed", "inf"])],
      [process.execPath, resolveBenchPath("agents/mock.mjs"), `${chunks}`, `${paced ? CHUNK_INTERVAL_MS : 0}`],
    ];
    return runInterleaved(
      rounds,
      commands.map((command) => () => measureAgent(command, sessions, chunks)),
    );
  }
  /**
   * @param {string} name
   * @param {Record<string, number>[][]} variants
   * @param {string} key
   */
  function formatRow(name, variants, key) {
    const [peerValues, mockValues] = variants.map((runs) => runs.map((run) => run[key]));
    const improvement =
      key === "drift" ? "" : key === "rate" ? formatRatio(peerValues, mockValues) : formatRatio(mockValues, peerValues);
    return [name, formatMedianAndRange(peerValues, 1), formatMedianAndRange(mockValues, 1), improvement];
  }
  const short = await measure(bench.rounds * 3, { chunks: 100 });
  const burst = await measure(bench.rounds, { chunks: BURST_CHUNK_COUNT });
  const paced = await measure(bench.rounds, { chunks: 100, paced: true });
  const concurrent = await measure(bench.rounds, { sessions: 1000, chunks: 25, paced: true });
  printTable(
    ["Measure", "Peer", "Node mock", "Better by"],
    [
      formatRow("Start to the `initialize` reply, ms", short, "start"),
      formatRow("Peak memory after 100 chunks, MiB", short, "memory"),
      formatRow("Memory that is not mapped files, MiB", short, "anonymous"),
      formatRow("100,000 chunks: thousands a second", burst, "rate"),
      formatRow("100,000 chunks: peak memory, MiB", burst, "memory"),
      formatRow("100 chunks at 80 ms: lateness at p99, ms", paced, "lateness"),
      formatRow("100 chunks at 80 ms: drift, ms", paced, "drift"),
      formatRow("1,000 sessions of 25 chunks: lateness at p99, ms", concurrent, "lateness"),
      formatRow("1,000 sessions: until all have begun, ms", concurrent, "first"),
    ],
  );
}
