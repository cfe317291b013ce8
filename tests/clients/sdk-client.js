// A client on the official TypeScript SDK. It takes three turns (allow, reject, cancel) and prints what it received.
// Usage: node sdk-client.js ws://URL | COMMAND [ARGUMENT…]

import { spawn } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import { Readable, Writable } from "node:stream";

import * as acp from "@agentclientprotocol/sdk";
import { createWebSocketStream } from "@agentclientprotocol/sdk/experimental/ws-client";
import { WebSocket } from "ws";

const [target, ...args] = process.argv.slice(2);
const agent = target.startsWith("ws://") ? null : spawn(target, args, { stdio: ["pipe", "pipe", "inherit"] });
const exited = agent && once(agent, "exit");
const stream = agent
  ? acp.ndJsonStream(Writable.toWeb(agent.stdin), Readable.toWeb(agent.stdout))
  : createWebSocketStream(target, { WebSocket, protocols: ["acp.v1"] });

const print = (text) => process.stdout.write(text);
let optionKind = "";
let onText = () => {};

await acp
  .client({ name: "sdk-client" })
  .onRequest("session/request_permission", ({ params }) => {
    const { optionId } = params.options.find((option) => option.kind === optionKind);
    return { outcome: { outcome: "selected", optionId } };
  })
  .onNotification("session/update", ({ params: { update } }) => {
    if (update.sessionUpdate === "agent_message_chunk") {
      print(update.content.text);
      onText();
    }
  })
  .connectWith(stream, async (connection) => {
    await connection.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: {} });
    const { sessionId } = await connection.request("session/new", { cwd: process.cwd(), mcpServers: [] });
    const runTurn = async (text) => {
      const { stopReason } = await connection.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
      print(` [${stopReason}]\n`);
    };
    for (optionKind of ["allow_once", "reject_once"]) await runTurn("deploy");
    onText = () => connection.notify("session/cancel", { sessionId });
    await runTurn("wait");
  });

if (agent) {
  agent.stdin.end();
  [process.exitCode] = await exited;
}
