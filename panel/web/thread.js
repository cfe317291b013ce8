/** @import { Compaction, Content, Subagent, TextEvent, ToolCall, Update } from "./types.js" */
/** @import { Terminals } from "./terminals.js" */
import { renderContent, renderNote } from "./content.js";
import { h, setChildren } from "./dom.js";
import { Markdown } from "./markdown.js";
import { Plans } from "./plan.js";
import { ToolGroup, ToolRow, renderStatus } from "./tools.js";

const COMPACTION_LABELS = new Map([
  ["in_progress", "Compacting the conversation"],
  ["completed", "Conversation compacted"],
]);

/** @param {HTMLElement} body */
const renderReasoning = (body) =>
  h("details", { className: "thought", open: true }, h("summary", {}, "Thinking"), body);

/** @param {Subagent["state"]} state */
function getSubagentStatus(state) {
  if (state?.state === "idle")
    return state.stopReason === "error" ? "failed" : state.stopReason === "cancelled" ? "unfinished" : "completed";
  return state?.state === "running" ? "in_progress" : "pending";
}

/** A collapsible section of a thread, which the agent updates in place. */
class CollapsibleSection {
  body = h("div", "aside-body");
  #summary = h("summary");
  element = h("details", { className: "aside", open: true }, this.#summary, this.body);
  /** @type {{ label?: string, title?: string | null, description?: string | null, status?: string }} */
  #heading = {};

  /** @param {{ label?: string, title?: string | null, description?: string | null, status?: string }} changes Null clears a field. */
  updateHeading(changes) {
    const definedChanges = Object.entries(changes).filter(([, value]) => value !== undefined);
    const { label, title, description, status } = Object.assign(this.#heading, Object.fromEntries(definedChanges));
    const text = h("span", "words", h("b", {}, label), " ", title, " ", description && h("span", "muted", description));
    const [statusIcon, statusLabel] = status ? renderStatus(status) : [];
    setChildren(this.#summary, statusIcon, text, statusLabel);
    return this;
  }

  markUnfinished() {
    if (this.#heading.status === "in_progress") this.updateHeading({ status: "unfinished" });
  }
}

/** One session's messages and tool calls, in order. A subagent's thread is nested in its parent's. */
export class Thread {
  element = h("div", "thread");
  /** @type {{ number: number, view: Markdown } | undefined} */
  #message;
  /** The user message that further chunks would continue. @type {{ id?: string, element: HTMLElement } | undefined} */
  #prompt;
  /** @type {ToolGroup | undefined} */
  #toolGroup;
  /** @type {Plans | undefined} */
  #plans;
  /** @type {Map<string, ToolRow>} */
  #tools = new Map();
  /** @type {Map<string, CollapsibleSection>} */
  #sections = new Map();
  /** The items that the current turn has updated. @type {Set<{ markUnfinished(): void }>} */
  #activeItems = new Set();
  #threads;
  #terminals;

  /**
   * @param {Map<string | null, Thread>} threads Where to register the threads of subagents.
   * @param {Terminals} terminals
   */
  constructor(threads, terminals) {
    this.#threads = threads;
    this.#terminals = terminals;
  }

  /** @param {HTMLElement} element */
  add(element) {
    this.#toolGroup = this.#prompt = undefined;
    this.element.append(element);
  }

  /** @param {string} [text] */
  addPrompt(text) {
    const element = h("div", { className: "prompt", dir: "auto" }, text);
    this.markUnfinished();
    this.add(element);
    return element;
  }

  markUnfinished() {
    for (const item of this.#activeItems) item.markUnfinished();
    this.#activeItems.clear();
  }

  /** @param {TextEvent} event */
  updateText({ message, thought, change }) {
    if (this.#message?.number !== message) {
      const view = new Markdown();
      this.#message = { number: message, view };
      this.add(thought ? renderReasoning(view.element) : view.element);
    }
    this.#message.view.apply(change);
  }

  /**
   * Renders a tool call update, and returns the call's merged state.
   * @param {ToolCall} call
   * @param {boolean} isStart True for `tool_call`, where an id from an earlier turn identifies a new call.
   */
  updateToolCall(call, isStart) {
    let row = this.#tools.get(call.toolCallId);
    if (!row || (isStart && !this.#activeItems.has(row))) {
      row = new ToolRow(this.#terminals);
      this.#tools.set(call.toolCallId, row);
      const toolGroup = this.#toolGroup ?? new ToolGroup();
      if (!this.#toolGroup) this.add(toolGroup.element);
      (this.#toolGroup = toolGroup).add(row);
    }
    this.#activeItems.add(row);
    return row.update(call);
  }

  /** @param {Update} update */
  update(update) {
    switch (update.sessionUpdate) {
      case "user_message_chunk":
        return this.#appendUserChunk(update.content, update.messageId);
      case "agent_message_chunk":
        return this.add(h("div", "attachment", renderContent(update.content)));
      case "agent_thought_chunk":
        return this.add(renderReasoning(h("div", "attachment", renderContent(update.content))));
      case "tool_call":
      case "tool_call_update":
        return void this.updateToolCall(update, update.sessionUpdate === "tool_call");
      case "plan":
      case "plan_update":
      case "plan_removed":
        if (!this.#plans) this.element.prepend((this.#plans = new Plans()).element);
        return this.#plans.update(update);
      case "notice":
        return this.add(
          renderNote(update.severity, update.title, update.description && h("p", {}, update.description)),
        );
      case "compaction_update":
        return this.#updateCompaction(update);
      case "compaction_summary_chunk":
        if (!this.#sections.has(`compaction ${update.compactionId}`)) this.#updateCompaction(update);
        return this.#getOrCreateSection(`compaction ${update.compactionId}`).body.append(renderContent(update.content));
      case "subagent_update":
        return this.#updateSubagent(update);
      case "session_message":
      case "session_message_chunk": {
        const { body } = this.#getOrCreateSection(`message ${update.messageId}`).updateHeading({
          label: "Message between agents",
        });
        if (update.sessionUpdate === "session_message_chunk") body.append(renderContent(update.content));
        else if (update.content !== undefined) setChildren(body, ...(update.content ?? []).map(renderContent));
      }
    }
  }

  /**
   * @param {Content} block
   * @param {string | undefined} id
   */
  #appendUserChunk(block, id) {
    const element = this.#prompt && this.#prompt.id === id ? this.#prompt.element : this.addPrompt();
    this.#prompt = { id, element };
    element.append(renderContent(block));
  }

  /** @param {string} key */
  #getOrCreateSection(key) {
    let section = this.#sections.get(key);
    if (!section) {
      this.#sections.set(key, (section = new CollapsibleSection()));
      this.add(section.element);
    }
    this.#activeItems.add(section);
    return section;
  }

  /** @param {Compaction} update */
  #updateCompaction({ compactionId, status = "in_progress", summary, error }) {
    const { body } = this.#getOrCreateSection(`compaction ${compactionId}`).updateHeading({
      label: COMPACTION_LABELS.get(status) ?? "Compaction",
      description: error,
      status,
    });
    if (summary !== undefined) setChildren(body, ...(summary ?? []).map(renderContent));
  }

  /** @param {Subagent} update */
  #updateSubagent({ sessionId, title, description, state }) {
    const status = state === undefined ? undefined : getSubagentStatus(state);
    const { body } = this.#getOrCreateSection(`subagent ${sessionId}`).updateHeading({
      label: "Subagent",
      title,
      description,
      status,
    });
    const thread = this.#threads.get(sessionId) ?? new Thread(this.#threads, this.#terminals);
    if (!this.#threads.has(sessionId)) body.append(thread.element);
    this.#threads.set(sessionId, thread);
    if (body.contains(thread.element)) this.#activeItems.add(thread);
  }
}
