// Runs `opencode acp` with the mock model, without credentials, network access or the user's configuration.
// Usage: node opencode.js HOME

import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { startModel } from "./model.js";

const model = await startModel();
const config = {
  model: "mock/model",
  enabled_providers: ["mock"],
  provider: {
    mock: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${model.url}/v1` }, models: { model: {} } },
  },
  permission: { bash: "ask" },
  autoupdate: false,
  share: "disabled",
  snapshot: false,
  lsp: false,
  formatter: false,
};
const disabledFeatures = [
  "AUTOUPDATE",
  "SHARE",
  "MODELS_FETCH",
  "LSP_DOWNLOAD",
  "DEFAULT_PLUGINS",
  "PROJECT_CONFIG",
  "CLAUDE_CODE",
];
const env = {
  HOME: process.argv[2],
  PATH: "/usr/bin:/bin",
  OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
  ...Object.fromEntries(disabledFeatures.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
  // Prevents opencode from installing its plugin package on its first start.
  npm_config_offline: "true",
};
const program = fileURLToPath(new URL("node_modules/.bin/opencode", import.meta.url));
spawn(program, ["acp", "--pure"], { env, stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
