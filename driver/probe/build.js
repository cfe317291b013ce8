// Bundles src/ into dist/, which the driver embeds. With `--check`, writes nothing, and fails if dist/ is out of date.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { build } from "esbuild";

const REPOSITORY_DIRECTORY = join(import.meta.dirname, "../..");
const OUTPUT_DIRECTORY = join(import.meta.dirname, "dist");

/** A standalone script's exports are assigned to `bundleExports`, which driver/src/probe.rs keeps in a local scope. */
const BUNDLES = [
  { fileName: "probe.js", entryPoint: "src/main.js" },
  { fileName: "arrival.js", entryPoint: "src/standalone/arrival.js", globalName: "bundleExports" },
  { fileName: "storage.js", entryPoint: "src/standalone/storage.js", globalName: "bundleExports" },
];

/**
 * Replaces the polyfills of dom-accessibility-api with the built-ins. Its `SetLike` has linear lookup time.
 * @type {import("esbuild").Plugin}
 */
const removePolyfills = {
  name: "remove-polyfills",
  setup(builder) {
    builder.onLoad({ filter: /polyfills[\\/]SetLike\.mjs$/ }, () => ({ contents: "export default Set;" }));
    builder.onLoad({ filter: /polyfills[\\/]array\.from\.mjs$/ }, () => ({
      contents: "export default (items) => [...items];",
    }));
  },
};

/**
 * Returns a comment with the license of each package among `inputPaths`.
 * @param {string[]} inputPaths
 */
function formatLicenses(inputPaths) {
  const directories = inputPaths.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const comments = [...new Set(directories)].map((directory) => {
    const readPackageFile = (/** @type {string} */ name) =>
      readFileSync(join(REPOSITORY_DIRECTORY, directory, name), "utf8");
    const { name, version } = JSON.parse(readPackageFile("package.json"));
    return `/*! Includes ${name} ${version}:\n\n${readPackageFile("LICENSE.md").trim()}\n*/\n`;
  });
  return comments.join("");
}

/**
 * Returns the source of the bundle for `entryPoint`.
 * @param {{ entryPoint: string, globalName?: string }} options `entryPoint` is relative to this directory
 */
export async function createBundle({ entryPoint, globalName }) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: REPOSITORY_DIRECTORY,
    entryPoints: [join(import.meta.dirname, entryPoint)],
    bundle: true,
    format: "iife",
    globalName,
    target: "esnext",
    // The browser parses the probe on every page load. Identifiers stay, so that stack traces are readable.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 120,
    plugins: [removePolyfills],
    metafile: true,
    write: false,
  });
  const header = `// Generated from driver/probe/${entryPoint} by \`./dev probe\`. Do not edit.\n`;
  return header + formatLicenses(Object.keys(metafile.inputs)) + outputFiles[0].text;
}

if (import.meta.main) {
  const { values: options } = parseArgs({ options: { check: { type: "boolean" } } });
  for (const bundle of BUNDLES) {
    const source = await createBundle(bundle);
    const path = join(OUTPUT_DIRECTORY, bundle.fileName);
    if (existsSync(path) && readFileSync(path, "utf8") === source) continue;
    if (options.check) {
      console.error(`driver/probe/dist/${bundle.fileName} is out of date. Run \`./dev probe\`, and commit the result.`);
      process.exitCode = 1;
    } else {
      mkdirSync(OUTPUT_DIRECTORY, { recursive: true });
      writeFileSync(path, source);
    }
  }
}
