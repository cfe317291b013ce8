/** @import { ToolCall, ToolContent } from "./types.js" */
/** @import { IconName } from "./icons.js" */
/** @import { Terminals } from "./terminals.js" */
import { renderContent, renderOutput } from "./content.js";
import { renderDiff } from "./diff.js";
import { createButton, h, setChildren, truncate } from "./dom.js";
import { createIcon } from "./icons.js";

/** A larger group collapses. The style sheet keeps the last three calls visible, and any that did not succeed. */
const MAX_UNCOLLAPSED_CALLS = 3;
const MAX_LABEL_LENGTH = 200;
const TARGET_FIELDS = ["command", "cmd", "file_path", "filePath", "path", "url", "pattern", "query"];

const VERBS = new Map([
  ["read", "Read"],
  ["edit", "Edit"],
  ["delete", "Delete"],
  ["move", "Move"],
  ["search", "Search"],
  ["execute", "Run"],
  ["think", "Think"],
  ["fetch", "Fetch"],
  ["switch_mode", "Switch"],
]);

/** @type {Map<string, [IconName, string]>} */
const STATUSES = new Map([
  ["pending", ["pending", "Waiting"]],
  ["in_progress", ["running", "Running"]],
  ["completed", ["check", "Done"]],
  ["failed", ["cross", "Failed"]],
]);

/**
 * Returns the icon and the label for `status`.
 * @param {string} status
 */
export function renderStatus(status) {
  const [name, label] = STATUSES.get(status) ?? ["dash", "Not finished"];
  return [createIcon(name), h("span", `state state-${name}`, label)];
}

/**
 * Returns the command, file path or URL that a call acts on.
 * @param {ToolCall} call
 */
export function getToolTarget({ rawInput, locations }) {
  const input = Object(rawInput);
  const inputTarget =
    typeof rawInput === "string" ? rawInput : TARGET_FIELDS.map((field) => input[field]).find(Boolean);
  const inputText = [inputTarget, inputTarget && input.args]
    .flat()
    .filter((part) => typeof part === "string")
    .join(" ");
  const paths = (locations ?? []).map(({ path }) => path);
  return paths.some((path) => path.endsWith(inputText))
    ? paths.join(", ")
    : [inputText, ...paths.filter((path) => !inputText.includes(path))].join(" ").trim();
}

/**
 * Returns a call's title, and its target unless the title contains it.
 * @param {ToolCall} call
 */
export function getToolLabel(call) {
  const title = truncate(call.title ?? call.name ?? "Tool call", MAX_LABEL_LENGTH);
  const target = truncate(getToolTarget(call), MAX_LABEL_LENGTH);
  return { title, target: title.includes(target) ? "" : target };
}

/**
 * Renders a call's output and input.
 * @param {ToolCall} call
 * @param {Terminals} terminals
 */
export function renderToolDetails(call, terminals) {
  const renderItem = (/** @type {ToolContent} */ item) => {
    if (item.type === "diff") return renderDiff(item);
    if (item.type === "terminal") return terminals.createView(item.terminalId);
    if (item.type === "session") return h("p", "muted", "Handed to a subagent");
    return item.content.type === "text" ? renderOutput(item.content.text) : renderContent(item.content);
  };
  const outputs = call.content?.length ? call.content.map(renderItem) : [renderFields(call.rawOutput)];
  const fullTitle = (call.title?.length ?? 0) > MAX_LABEL_LENGTH && renderOutput(call.title ?? "");
  return [fullTitle, ...outputs, renderFields(call.rawInput)].filter((part) => !!part);
}

/** @param {unknown} value */
function renderFields(value) {
  const stringify = (/** @type {unknown} */ item) => (typeof item === "string" ? item : JSON.stringify(item, null, 2));
  if (value === undefined || value === null) return undefined;
  if (typeof value !== "object" || Array.isArray(value)) return renderOutput(stringify(value));
  const rows = Object.entries(value).flatMap(([name, item]) => [
    h("dt", {}, name),
    h("dd", {}, renderOutput(stringify(item))),
  ]);
  return rows.length ? h("dl", "fields", ...rows) : undefined;
}

/** One tool call: a summary line with the action and target, which expands to the details. */
export class ToolRow {
  #summary = h("summary");
  #body = h("div", "tool-body");
  element = h("details", "tool", this.#summary, this.#body);
  /** @type {ToolCall} */
  #call = { toolCallId: "" };
  #hasAutoExpanded = false;
  #terminals;

  /** @param {Terminals} terminals */
  constructor(terminals) {
    this.#terminals = terminals;
  }

  /** @param {ToolCall} changes Only the fields that have changed. */
  update(changes) {
    const call = (this.#call = { ...this.#call, ...changes });
    this.#renderSummary(call.status ?? "pending");
    if (["title", "content", "rawInput", "rawOutput"].some((field) => field in changes)) {
      const details = renderToolDetails(call, this.#terminals);
      setChildren(this.#body, ...details, !details.length && h("p", "muted", "No details"));
    }
    // Auto-expand for diffs, terminals and images, but only once, so that the user can collapse the row again.
    const hasRichContent = call.content?.some((item) => item.type !== "content" || item.content.type !== "text");
    if (!this.#hasAutoExpanded && hasRichContent) {
      this.element.open = this.#hasAutoExpanded = true;
    }
    return call;
  }

  markUnfinished() {
    if (this.#call.status !== "completed" && this.#call.status !== "failed") this.#renderSummary("unfinished");
  }

  /** @param {string} status */
  #renderSummary(status) {
    const { title, target } = getToolLabel(this.#call);
    const verb = VERBS.get(this.#call.kind ?? "") ?? "Tool";
    const rest = `${title} `.startsWith(`${verb} `) ? title.slice(verb.length + 1) : title;
    const [statusIcon, label] = renderStatus(status);
    setChildren(
      this.#summary,
      statusIcon,
      h("span", "words", h("b", {}, verb), " ", rest, " ", target && h("code", {}, target)),
      label,
    );
    this.element.dataset.status = status;
  }
}

/** A group of consecutive tool calls. */
export class ToolGroup {
  #toggle = createButton("quiet fold", () => this.#setCollapsed(this.#toggle.ariaExpanded === "true"));
  #rows = h("div");
  element = h("div", "steps", this.#toggle, this.#rows);
  #count = 0;

  constructor() {
    this.#setCollapsed(true);
  }

  /** @param {ToolRow} row */
  add(row) {
    this.#rows.append(row.element);
    setChildren(this.#toggle, `${++this.#count} steps`).hidden = this.#count <= MAX_UNCOLLAPSED_CALLS;
  }

  /** @param {boolean} collapsed */
  #setCollapsed(collapsed) {
    this.#toggle.ariaExpanded = String(!collapsed);
    this.#rows.classList.toggle("folded", collapsed);
  }
}
