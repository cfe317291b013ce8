// A mock agent on the official SDK, which a test drives step by step so that neither side sleeps or races.
import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

import * as acp from "@agentclientprotocol/sdk";

const sessionId = "session-1";
const buildChunk = (sessionUpdate, text) => ({ sessionUpdate, content: { type: "text", text } });

export class Agent {
  prompts = [];
  cancelled = false;
  #tools = new Set();
  #skipsDelays = false;
  #turn;
  #onPrompt;
  #socket;

  serve(socket) {
    this.#socket = socket.on("error", () => {});
    this.client = acp
      .agent({ name: "mock" })
      .onRequest("initialize", () => ({ protocolVersion: acp.PROTOCOL_VERSION, agentCapabilities: {} }))
      .onRequest("session/new", () => ({ sessionId }))
      .onRequest("session/prompt", ({ params }) => {
        this.cancelled = false;
        this.prompts.push(params.prompt.map((block) => block.text).join(""));
        this.#onPrompt?.();
        return new Promise((resolve, reject) => (this.#turn = { resolve, reject }));
      })
      .onNotification("session/cancel", () => {
        this.cancelled = true;
        this.endTurn("cancelled");
      })
      .connect(acp.ndJsonStream(Writable.toWeb(socket), Readable.toWeb(socket))).client;
  }

  waitForPrompt = () => new Promise((resolve) => (this.#onPrompt = resolve));
  endTurn = (stopReason = "end_turn") => this.#turn.resolve({ stopReason });
  failTurn = (message) => this.#turn.reject(new acp.RequestError(-32603, message));
  notify = (method, params) => this.client.notify(method, { sessionId, ...params });
  request = (method, params) => this.client.request(method, { sessionId, ...params });
  update = (update) => this.notify("session/update", { update });
  say = (text) => this.update(buildChunk("agent_message_chunk", text));
  think = (text) => this.update(buildChunk("agent_thought_chunk", text));
  sendUsage = () => this.update({ sessionUpdate: "usage_update", used: 5300, size: 200000 });

  skipDelays = () => (this.#skipsDelays = true);

  async stream(chunks, intervalMs) {
    this.#skipsDelays = false;
    for (const [index, text] of chunks.entries()) {
      if (index > 0 && !this.#skipsDelays) await sleep(intervalMs);
      if (this.cancelled) return;
      await this.say(text);
    }
  }

  /** Sends a chunk in two writes that split a UTF-8 character, with the same delay that the peer uses. */
  async saySplitMidCharacter(text) {
    const params = { sessionId, update: buildChunk("agent_message_chunk", text) };
    const bytes = Buffer.from(`${JSON.stringify({ jsonrpc: "2.0", method: "session/update", params })}\n`);
    const splitOffset = bytes.findIndex((byte) => byte > 127) + 1;
    this.#socket.write(bytes.subarray(0, splitOffset));
    await sleep(25);
    this.#socket.write(bytes.subarray(splitOffset));
  }

  updateTool(toolCallId, fields) {
    const sessionUpdate = this.#tools.has(toolCallId) ? "tool_call_update" : "tool_call";
    this.#tools.add(toolCallId);
    return this.update({ sessionUpdate, toolCallId, ...fields });
  }

  updateCommand(id, status = "pending") {
    const command = `echo ${id}`;
    return this.updateTool(id, { name: "Bash", kind: "execute", title: command, status, rawInput: { command } });
  }

  /** The entries before `current` are done, and those after it pending. */
  updatePlan(contents, current) {
    const getStatus = (index) => (index < current ? "completed" : index === current ? "in_progress" : "pending");
    const entries = contents.map((content, index) => ({ content, priority: "medium", status: getStatus(index) }));
    return this.update({ sessionUpdate: "plan", entries });
  }

  /** Announces a command and asks to run it. Resolves to the id of the chosen option, or to `cancelled`. */
  async requestPermission(id) {
    await this.updateCommand(id);
    const options = [
      { optionId: "allow_once", kind: "allow_once", name: "Allow it" },
      { optionId: "reject_once", kind: "reject_once", name: "Deny it" },
    ];
    const { outcome } = await this.request("session/request_permission", { toolCall: { toolCallId: id }, options });
    return outcome.optionId ?? outcome.outcome;
  }
}
