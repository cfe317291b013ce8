// A mock model on loopback. It runs one command, and then replies in Markdown.

import { LLMock } from "@copilotkit/aimock";

export const COMMAND = "touch harvest.txt";
const REPLY = "## Orchard report\n\nThe ledger is **ready for autumn** and nothing else was changed.\n";

/** The arguments for each agent's shell tool, by tool name. */
const SHELL_TOOL_INPUTS = {
  bash: { command: COMMAND, description: "Create the file" },
  Bash: { command: COMMAND },
  exec_command: { cmd: COMMAND, sandbox_permissions: "require_escalated", justification: "It writes a file." },
};

/** Starts the model. A prompt that contains "overload" gets an error, and one that contains "slowly" a long, slow reply. */
export async function startModel() {
  const model = new LLMock({ host: "127.0.0.1", port: 0, latency: 20, chunkSize: 20, logLevel: "silent" });
  const matchPrompt = (text) => (request) =>
    request.messages.some(({ role, content }) => role === "user" && JSON.stringify(content).includes(text));
  const addResponse = (predicate, response, options) =>
    model.addFixture({ match: { predicate }, response, ...options });
  const usage = { input_tokens: 900, output_tokens: 100, total_tokens: 1000 };
  addResponse(matchPrompt("Cause an overload"), {
    status: 400,
    error: { type: "invalid_request_error", message: "The model is busy" },
  });
  addResponse(matchPrompt("Count slowly"), { content: "One two three four. ".repeat(30) }, { latency: 300 });
  addResponse((request) => request.messages.some(({ role }) => role === "tool"), { content: REPLY, usage });
  for (const [name, input] of Object.entries(SHELL_TOOL_INPUTS)) {
    const toolCalls = [{ id: "call_1", name, arguments: JSON.stringify(input) }];
    const hasTool = (request) => request.tools?.some((tool) => tool.function?.name === name);
    addResponse(hasTool, { content: "Let me start the ledger first.", toolCalls, usage });
  }
  addResponse(() => true, { content: "A short title" });
  await model.start();
  return model;
}
