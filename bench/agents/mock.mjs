// A standalone mock agent on the official SDK. It responds to each prompt with CHUNKS chunks, MILLISECONDS apart.
//
//   node mock.mjs CHUNKS MILLISECONDS
import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

import * as acp from "@agentclientprotocol/sdk";

const [chunkCount, intervalMs] = process.argv.slice(2).map(Number);
let sessionCount = 0;

const { client } = acp
  .agent({ name: "mock" })
  .onRequest("initialize", () => ({ protocolVersion: acp.PROTOCOL_VERSION, agentCapabilities: {} }))
  .onRequest("session/new", () => ({ sessionId: `session-${String(++sessionCount).padStart(16, "0")}` }))
  .onRequest("session/prompt", async ({ params: { sessionId } }) => {
    for (let index = 0; index < chunkCount; index++) {
      if (index > 0 && intervalMs > 0) await sleep(intervalMs);
      await client.notify("session/update", {
        sessionId,
        update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text: "word " } },
      });
    }
    return { stopReason: "end_turn" };
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
