// Captures the fixtures: a real agent's traffic in both directions, with the mock model.
// Usage: node capture.js codex | node capture.js codex-exec | node capture.js claude PATH-OF-CLAUDE

import { spawn } from "node:child_process";
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { startModel } from "./model.js";

const PROMPTS = { success: "Start the ledger", error: "Cause an overload", interrupt: "Count slowly" };
const DELTAS_BEFORE_INTERRUPT = 2;
const resolvePath = (path) => fileURLToPath(new URL(path, import.meta.url));
const model = await startModel();

const codex = {
  command: [
    process.execPath,
    resolvePath("node_modules/.bin/codex"),
    ...[
      `model_providers.mock={name="mock",base_url="${model.url}/v1",wire_api="responses"}`,
      ...["model_provider=mock", "model=mock", "model_context_window=200000", "web_search=disabled"],
      ...[
        "check_for_update_on_startup",
        "analytics.enabled",
        "feedback.enabled",
        "features.plugins",
        "features.apps",
      ].map((name) => `${name}=false`),
    ].flatMap((setting) => ["-c", setting]),
    "app-server",
  ],
  startSession: (send) =>
    send({ id: 1, method: "initialize", params: { clientInfo: { name: "capture", version: "1" } } }),
  handleMessage({ id, method, params, result }, send, text, shouldInterrupt) {
    if (id === 1 && result) {
      send({ method: "initialized" });
      send({ id: 2, method: "thread/start", params: { approvalPolicy: "on-request", sandbox: "read-only" } });
    }
    if (id === 2 && result)
      send({ id: 3, method: "turn/start", params: { threadId: result.thread.id, input: [{ type: "text", text }] } });
    if (method?.endsWith("/requestApproval")) send({ id, result: { decision: "accept" } });
    if (method === "item/agentMessage/delta" && shouldInterrupt())
      send({ id: 4, method: "turn/interrupt", params: { threadId: params.threadId, turnId: params.turnId } });
    return method === "turn/completed";
  },
};

const codexExec = {
  command: [...codex.command.slice(0, -1), "exec", "--json", "--skip-git-repo-check", PROMPTS.success],
  outcomes: ["success"],
  startSession: () => {},
  readsInputToEnd: true,
  handleMessage: () => false,
};

const claude = {
  command: [
    process.argv[3],
    ...["--print", "--verbose", "--bare", "--include-partial-messages", "--tools=Bash", "--permission-mode=default"],
    ...["--input-format=stream-json", "--output-format=stream-json", "--permission-prompt-tool=stdio"],
  ],
  env: {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "none",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
  },
  startSession: (send, content) => send({ type: "user", message: { role: "user", content }, parent_tool_use_id: null }),
  handleMessage({ type, request_id, request, event }, send, _, shouldInterrupt) {
    if (request?.subtype === "can_use_tool") {
      const response = { behavior: "allow", updatedInput: request.input };
      send({ type: "control_response", response: { subtype: "success", request_id, response } });
    }
    if (event?.delta?.text && shouldInterrupt())
      send({ type: "control_request", request_id: "stop", request: { subtype: "interrupt" } });
    return type === "result";
  },
};

/** Returns the lines of the rollout in `home`, without Codex's own instructions to the model. */
function readRollout(home) {
  const [path] = globSync(`${home}/.codex/sessions/**/rollout-*.jsonl`);
  const removeInstructions = (key, value) =>
    key === "base_instructions" || key === "state" || value?.role === "developer" ? undefined : value;
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  const records = lines.map((line) => JSON.parse(line, removeInstructions));
  return records.filter((record) => record.payload).map((record) => JSON.stringify(record));
}

function writeFixture(name, lines, home) {
  writeFileSync(resolvePath(`fixtures/${name}.jsonl`), `${lines.join("\n").replaceAll(home, "/home/dev")}\n`);
}

const name = process.argv[2];
const agent = { codex, "codex-exec": codexExec, claude }[name];
for (const outcome of agent.outcomes ?? Object.keys(PROMPTS)) {
  const prompt = PROMPTS[outcome];
  const home = mkdtempSync(`${tmpdir()}/capture-`);
  mkdirSync(`${home}/project`);
  const env = { HOME: home, PATH: "/usr/bin:/bin", ...agent.env };
  const options = { env, cwd: `${home}/project`, stdio: ["pipe", "pipe", "inherit"] };
  const child = spawn(agent.command[0], agent.command.slice(1), options);
  const exited = new Promise((resolve) => child.on("exit", resolve));
  const lines = [];
  const send = (message) => {
    lines.push(JSON.stringify(message));
    child.stdin.write(`${lines.at(-1)}\n`);
  };
  let deltaCount = 0;
  agent.startSession(send, prompt);
  if (agent.readsInputToEnd) child.stdin.end();
  for await (const line of createInterface(child.stdout)) {
    lines.push(line);
    if (
      agent.handleMessage(
        JSON.parse(line),
        send,
        prompt,
        () => outcome === "interrupt" && ++deltaCount === DELTAS_BEFORE_INTERRUPT,
      )
    )
      child.stdin.end();
  }
  await exited;
  writeFixture(`${name}-${outcome}`, lines, home);
  if (agent === codex) writeFixture(`codex-rollout-${outcome}`, readRollout(home), home);
  rmSync(home, { recursive: true, force: true });
}
await model.stop();
