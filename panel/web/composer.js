/** @import { SlashCommand } from "./types.js" */
/** @import { Settings } from "./settings.js" */
import { createButton, h, setChildren } from "./dom.js";
import { createIcon } from "./icons.js";

/** The `keyCode` of a key event that an IME has consumed. Safari sends it after `compositionend`. */
const IME_KEY_CODE = 229;

/**
 * A question that the next message is about.
 * @typedef {{ owner: object, text: string, accept(): boolean, cancel(): void }} Topic
 */

/** The prompt input. Each chat's draft is kept in `sessionStorage`, so it survives a reload and a chat switch. */
export class Composer {
  #input = h("textarea", { rows: 1, ariaLabel: "Message", placeholder: "Message the agent", dir: "auto" });
  #topicView = h("div", "topic");
  #commandList = h("div", "commands");
  #commandToggle = createButton("quiet fold", () => this.#showCommands(!!this.#commandList.hidden), "Commands");
  /** @type {SlashCommand[]} */
  #commands = [];
  /** @type {Topic | undefined} */
  #topic;
  #stop;
  #draftKey;
  #onPrompt;

  /**
   * @param {string} chat
   * @param {Settings} settings
   * @param {(text: string) => void} onPrompt
   * @param {() => void} onStop
   */
  constructor(chat, settings, onPrompt, onStop) {
    this.#onPrompt = onPrompt;
    this.#draftKey = `draft ${chat}`;
    this.#stop = createButton("", onStop, createIcon("stop"), "Stop");
    const send = createButton("primary", () => this.#submit(), "Send");
    const bar = h("div", "bar", this.#commandToggle, settings.element, h("div", "actions", this.#stop, send));
    this.element = h("div", "composer", this.#commandList, this.#topicView, this.#input, bar);
    this.#input.value = sessionStorage.getItem(this.#draftKey) ?? "";
    this.#input.oninput = () => this.#handleInput();
    this.#input.onkeydown = (event) => this.#handleKeydown(event);
    this.setRunning(false);
    this.setCommands([]);
  }

  focus() {
    this.#input.focus();
  }

  /** @param {boolean} running */
  setRunning(running) {
    if (!running && document.activeElement === this.#stop) this.focus();
    this.#stop.hidden = !running;
  }

  /**
   * Inserts an earlier prompt before the current draft.
   * @param {string} text
   */
  restore(text) {
    this.#setText(
      this.#input.value.includes(text) ? this.#input.value : [text, this.#input.value].filter(Boolean).join("\n\n"),
    );
  }

  /** @param {SlashCommand[]} commands */
  setCommands(commands) {
    this.#commands = commands;
    this.#commandToggle.hidden = !commands.length;
    this.#showCommands(false);
  }

  /** @param {Topic | undefined} topic */
  setTopic(topic) {
    this.#topic?.cancel();
    this.#topic = topic;
    const cancel = createButton("quiet", () => this.setTopic(undefined), "Cancel");
    setChildren(this.#topicView, ...(topic ? [createIcon("chat"), h("span", "words", topic.text), cancel] : []));
    this.focus();
  }

  /** @param {object} owner A question that has closed. */
  dropTopic(owner) {
    if (this.#topic?.owner === owner) this.setTopic(undefined);
  }

  /** @param {KeyboardEvent} event */
  #handleKeydown(event) {
    if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
    if (event.key === "Escape") this.#showCommands(false);
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    this.#submit();
  }

  #submit() {
    const text = this.#input.value;
    const topic = this.#topic;
    if (!text.trim() || (topic && !topic.accept())) return this.focus();
    if (topic) this.setTopic(undefined);
    this.#setText("");
    this.#onPrompt(topic ? `${topic.text.replace(/^/gm, "> ")}\n\n${text}` : text);
  }

  /** @param {string} text */
  #setText(text) {
    this.#input.value = text;
    this.#handleInput();
    this.focus();
  }

  #handleInput() {
    const draft = this.#input.value;
    this.#showCommands(/^\/\S*$/.test(draft), draft.slice(1));
    if (draft) sessionStorage.setItem(this.#draftKey, draft);
    else sessionStorage.removeItem(this.#draftKey);
  }

  /**
   * @param {boolean} visible
   * @param {string} prefix Only commands whose name starts with this are listed.
   */
  #showCommands(visible, prefix = "") {
    const rows = (visible ? this.#commands : [])
      .filter(({ name }) => name.startsWith(prefix))
      .map(({ name, description, input }) => {
        const insertCommand = () => this.#setText(`/${name} ${this.#input.value.replace(/^\/\S*\s?/, "")}`);
        return createButton(
          "quiet",
          insertCommand,
          h("code", {}, `/${name}`, input && ` ‹${input.hint}›`),
          h("span", "muted", description),
        );
      });
    setChildren(this.#commandList, ...rows).hidden = !rows.length;
    this.#commandToggle.ariaExpanded = String(rows.length > 0);
  }
}
