// A chat app with one server-side conversation that all clients share. It spawns its agent as a child process.
//
// PORT            the port to listen on; the server prints its URL
// AGENT_COMMAND   a shell command for the agent
// ONE_AGENT       spawn the agent once, at startup; otherwise a prompt spawns one if none is running
// CHAT_LOCK       a second port to bind, which simulates an exclusive database lock
// CHAT_SECRET     the credential, accepted as the password, the `login` cookie, the stored `session` or `?token=`

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const { PORT = 0, AGENT_COMMAND, ONE_AGENT, CHAT_LOCK, CHAT_SECRET } = process.env;
const conversation = { lines: [], request: null, busy: false };
const subscribers = new Set();
let agent = ONE_AGENT ? startAgent() : null;

function updateConversation(changes, line) {
  Object.assign(conversation, changes);
  if (line !== undefined) conversation.lines.push(line);
  for (const subscriber of subscribers) subscriber.write(`data: ${JSON.stringify(conversation)}\n\n`);
}

function startAgent() {
  const child = spawn(`exec ${AGENT_COMMAND}`, { shell: true, stdio: ["pipe", "pipe", "inherit"] });
  const pendingRequests = new Map();
  const write = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const call = (method, params) =>
    new Promise((resolve) => {
      write({ id: pendingRequests.size, method, params });
      pendingRequests.set(pendingRequests.size, resolve);
    });
  child.stdin.on("error", () => {});
  child.on("close", () => {
    if (!ONE_AGENT) agent = null;
    updateConversation({ busy: false, request: null }, "The agent has gone.");
  });
  // A permission request stays open until it is answered, even after its turn ends.
  createInterface(child.stdout).on("line", (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (!method) pendingRequests.get(id)(result);
    else if (method === "session/request_permission") updateConversation({ request: { id, ...params } });
    else if (params.update?.content?.text) updateConversation({}, params.update.content.text);
  });
  const session = call("initialize", { protocolVersion: 1 }).then(() =>
    call("session/new", { cwd: "/", mcpServers: [] }),
  );
  return { write, call, session };
}

const actions = {
  async "/prompt"(promptText) {
    if (conversation.busy || conversation.request) return;
    updateConversation({ busy: true }, promptText);
    if (!AGENT_COMMAND) return;
    const { call, session } = (agent ??= startAgent());
    await call("session/prompt", {
      sessionId: (await session).sessionId,
      prompt: [{ type: "text", text: promptText }],
    });
    updateConversation({ busy: false });
  },
  "/answer"(optionId) {
    agent.write({ id: conversation.request.id, result: { outcome: { outcome: "selected", optionId } } });
    updateConversation({ request: null });
  },
};

const server = createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://chat");
  const body = await text(request).catch(() => "");
  const sendPage = (name) =>
    response
      .setHeader("content-type", "text/html; charset=utf-8")
      .end(readFileSync(new URL(name, import.meta.url), "utf8").replace("SECRET", CHAT_SECRET ?? "no password"));
  const credential = searchParams.get("token") ?? new URLSearchParams(body).get("password");
  if (credential === CHAT_SECRET) response.setHeader("set-cookie", `login=${credential}`);
  const isAuthorized =
    !CHAT_SECRET || credential === CHAT_SECRET || request.headers.cookie?.includes(`login=${CHAT_SECRET}`);
  if (CHAT_SECRET) console.log(request.method, request.url, request.headers.cookie, "checked against", CHAT_SECRET);
  if (pathname === "/") sendPage(isAuthorized ? "chat.html" : "login.html");
  else if (isAuthorized && pathname === "/events") {
    subscribers.add(response.writeHead(200, { "content-type": "text/event-stream" }));
    response.on("close", () => subscribers.delete(response));
    // Simulates database latency: the conversation arrives after the page has loaded.
    setTimeout(() => updateConversation({}), 400);
  } else if (isAuthorized && actions[pathname]) {
    actions[pathname](body);
    response.end();
  } else response.writeHead(404).end("Not found");
});
if (CHAT_LOCK) await new Promise((resolve) => createServer().listen(CHAT_LOCK, "127.0.0.1", resolve));
server.listen(PORT, "127.0.0.1", () => console.log(`Serving http://127.0.0.1:${server.address().port}`));
