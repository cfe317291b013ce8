import js from "@eslint/js";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import globals from "globals";

const PROBE_SOURCE = "driver/probe/src";

/** The layers of the probe, lowest first. A module imports only from its own layer and from lower ones. */
const PROBE_LAYERS = [
  "thresholds.js",
  "standalone",
  "json.js",
  "strings.js",
  "markers.js",
  "context.js",
  "dom",
  "aria",
  "transcript",
  "locators",
  "appearance",
  "monitors",
  "wait",
  "assertions",
  "actions",
  "operations.js",
  "main.js",
];

const probeLayerZones = PROBE_LAYERS.map((layer, index) => ({
  target: `${PROBE_SOURCE}/${layer}`,
  from: PROBE_SOURCE,
  except: PROBE_LAYERS.slice(0, index + 1),
  message: `${layer} may import only from itself and from the layers before it in PROBE_LAYERS.`,
}));

export default [
  { ignores: ["target/", "**/evidence/", "driver/probe/dist/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  // Scripts that run under Node may also hold functions that they send to a page.
  {
    files: ["bench/**", "tests/**", "**/*.mjs", "driver/probe/build.js", "driver/probe/tests/**/*.js"],
    ignores: ["tests/pages/**"],
    languageOptions: { globals: globals.node },
  },
  {
    files: [`${PROBE_SOURCE}/**/*.js`],
    plugins: { "import-x": importX },
    settings: { "import-x/resolver-next": [createNodeResolver()] },
    rules: {
      "import-x/no-cycle": ["error", { ignoreExternal: true }],
      "import-x/no-restricted-paths": ["error", { basePath: import.meta.dirname, zones: probeLayerZones }],
    },
  },
  // Any other number is a threshold, and needs a name and a reason.
  {
    files: [`${PROBE_SOURCE}/**/*.js`],
    ignores: [`${PROBE_SOURCE}/thresholds.js`, `${PROBE_SOURCE}/dom/color.js`],
    rules: {
      "no-magic-numbers": ["error", { ignore: [-1, 0, 1, 2, 10, 100, 200, 255, 1000], ignoreArrayIndexes: true }],
    },
  },
];
