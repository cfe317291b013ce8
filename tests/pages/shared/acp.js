// The ACP client that all test pages share: one session, over the WebSocket given by `?agent=URL`.

import { createPacedReceiver } from "./pace.js";

const query = new URLSearchParams(location.search);

/** Whether `?break=NAME` enables the breakage `name`. */
export const hasBreakage = (name) => query.get("break") === name;

/** Returns a tool's title, followed by its file or command unless the title already contains it. */
export function formatToolLabel({ title = "Tool", rawInput, locations }) {
  const target = rawInput?.command ?? locations?.[0]?.path ?? rawInput?.path ?? rawInput?.file_path ?? "";
  return title.includes(target) ? title : `${title} · ${target}`;
}

/** Whether a permission option lets the tool run. */
export const isAllowOption = (option) => option.kind.startsWith("allow");

/**
 * Connects `view` to the agent, and returns `{ send, stop }`. The view has the methods
 * - `onTurnStart(prompt)` and `onTurnEnd(errorMessage)`, around each turn;
 * - `onText(chunk)`, `onPlan(entries)` and `onToolUpdate(tool)`, where `tool` is the same object for each update of a call;
 * - `requestPermission(tool, options, abortSignal)`, which resolves to an option; Stop aborts `abortSignal`;
 * - optionally `onFrame(direction, text)`, for every frame.
 */
export function connect(view) {
  const socket = new WebSocket(query.get("agent"));
  const pendingRequests = new Map();
  const tools = new Map();
  let nextId = 1;
  let turnController = null;

  function sendMessage(message) {
    const text = JSON.stringify({ jsonrpc: "2.0", ...message });
    view.onFrame?.("out", text);
    socket.send(text);
  }

  function sendRequest(method, params) {
    return new Promise((resolve, reject) => {
      if (socket.readyState !== WebSocket.OPEN) throw new Error("The agent is not connected.");
      pendingRequests.set(nextId, { resolve, reject });
      sendMessage({ id: nextId++, method, params });
    });
  }

  function mergeToolUpdate(update) {
    const tool = tools.get(update.toolCallId) ?? { status: "pending" };
    for (const [key, value] of Object.entries(update)) tool[key] = value ?? tool[key];
    tools.set(update.toolCallId, tool);
    return tool;
  }

  function dispatchUpdate(update) {
    const kind = update.sessionUpdate;
    if (kind === "agent_message_chunk" && update.content.type === "text") view.onText(update.content.text);
    if (kind === "tool_call" || kind === "tool_call_update") view.onToolUpdate(mergeToolUpdate(update));
    if (kind === "plan") view.onPlan(update.entries);
  }

  async function handlePermissionRequest(id, { toolCall, options }) {
    const { signal } = turnController ?? new AbortController();
    const stopped = new Promise((resolve) => signal.addEventListener("abort", () => resolve(null)));
    const option = signal.aborted
      ? null
      : await Promise.race([stopped, view.requestPermission(mergeToolUpdate(toolCall), options, signal)]);
    const outcome = option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" };
    sendMessage({ id, result: { outcome } });
  }

  function handleFrame(data) {
    view.onFrame?.("in", data);
    const { id, method, params, result, error } = JSON.parse(data);
    if (method === "session/update") dispatchUpdate(params.update);
    else if (method === "session/request_permission") handlePermissionRequest(id, params);
    else if (method && id !== undefined) sendMessage({ id, error: { code: -32601, message: "Method not found" } });
    else if (error) pendingRequests.get(id)?.reject(new Error(error.message));
    else if (!method) pendingRequests.get(id)?.resolve(result);
  }

  const receiveFrame = createPacedReceiver(query.get("pace"), handleFrame);
  socket.addEventListener("message", ({ data }) => receiveFrame(data));
  socket.addEventListener("close", () => {
    for (const { reject } of pendingRequests.values()) reject(new Error("The agent went away."));
  });

  const session = (async () => {
    await new Promise((resolve) => (socket.onopen = socket.onerror = resolve));
    await sendRequest("initialize", { protocolVersion: 1, clientCapabilities: {} });
    return sendRequest("session/new", { cwd: "/", mcpServers: [] });
  })();

  async function runTurn(text) {
    turnController = new AbortController();
    tools.clear();
    view.onTurnStart(text);
    let errorMessage;
    try {
      await sendRequest("session/prompt", { sessionId: (await session).sessionId, prompt: [{ type: "text", text }] });
    } catch (error) {
      errorMessage = error.message;
    }
    turnController.abort();
    turnController = null;
    view.onTurnEnd(errorMessage);
  }

  return {
    /** Starts a turn, unless one is running or `text` is blank. Returns whether it started one. */
    send(text) {
      if (turnController || !text.trim()) return false;
      runTurn(text);
      return true;
    },
    async stop() {
      const { sessionId } = await session;
      sendMessage({ method: "session/cancel", params: { sessionId } });
      turnController?.abort();
    },
  };
}
