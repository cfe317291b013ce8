// Content other than Markdown, and the one-line notes of a transcript.

/** @import { Content } from "./types.js" */
/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { createButton, createLink, h, setChildren } from "./dom.js";
import { createIcon } from "./icons.js";

/** Longer output is truncated in the middle until the user expands it. */
const MAX_OUTPUT_CHARACTERS = 20_000;

/** @type {Map<string, IconName>} */
const NOTE_ICONS = new Map([
  ["check", "check"],
  ["cross", "cross"],
  ["dash", "dash"],
  ["warning", "warning"],
  ["error", "warning"],
]);

/**
 * @param {string} tone A notice's severity, or `check`, `cross` or `dash` for an outcome.
 * @param {Child} title
 * @param {Child[]} details
 */
export function renderNote(tone, title, ...details) {
  const element = h("div", "note", createIcon(NOTE_ICONS.get(tone) ?? "info"), h("div", "words", title, ...details));
  element.dataset.tone = tone;
  return element;
}

/** @param {string} text */
export function renderOutput(text) {
  if (text.length <= MAX_OUTPUT_CHARACTERS) return h("pre", "output", text);
  const showAllButton = createButton(
    "quiet",
    () => setChildren(element, text),
    `Show ${(text.length - MAX_OUTPUT_CHARACTERS).toLocaleString()} more characters`,
  );
  const element = h(
    "pre",
    "output",
    text.slice(0, MAX_OUTPUT_CHARACTERS / 2),
    "\n",
    showAllButton,
    "\n",
    text.slice(-MAX_OUTPUT_CHARACTERS / 2),
  );
  return element;
}

/**
 * @param {Content} block
 * @returns {HTMLElement}
 */
export function renderContent(block) {
  switch (block.type) {
    case "text":
      return h("span", "plain", block.text);
    case "image":
      return h("img", {
        className: "inline-image",
        src: `data:${block.mimeType};base64,${block.data}`,
        alt: "Attached image",
      });
    case "audio":
      return h("audio", {
        controls: true,
        src: `data:${block.mimeType};base64,${block.data}`,
        ariaLabel: "Attached audio",
      });
    case "resource_link":
      return renderResource(
        createLink(block.uri, block.title ?? block.name),
        h("span", "muted", block.description ?? block.uri),
      );
    case "resource": {
      const { uri, text, blob, mimeType } = block.resource;
      if (text !== undefined) return h("div", {}, renderResource(uri), renderOutput(text));
      const download = h(
        "a",
        { href: `data:application/octet-stream;base64,${blob}`, download: uri.split("/").pop() },
        uri,
      );
      return renderResource(download, h("span", "muted", mimeType));
    }
  }
}

/**
 * @param {Child} name
 * @param {Child} [detail]
 */
const renderResource = (name, detail) =>
  h("div", "resource", createIcon("file"), h("span", "words", name, " ", detail));
