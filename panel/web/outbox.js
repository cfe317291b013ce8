/** @import { Prompt, Send } from "./types.js" */
import { createButton, h, setChildren } from "./dom.js";

/**
 * `pending` is sent once connected. `uncertain` means that the connection closed before the service acknowledged it.
 * @typedef {"pending" | "sent" | "uncertain" | "queued"} Delivery
 * @typedef {Prompt & { delivery: Delivery, element: HTMLElement }} OutboxEntry
 */

/** The prompts whose turn has not started. A retry reuses the prompt's key, so the service can deduplicate it. */
export class Outbox {
  element = h("div", { className: "outbox", ariaLive: "polite" });
  /** @type {Map<string, OutboxEntry>} */
  #entries = new Map();
  /** Unknown until the first connection succeeds or fails. @type {boolean | undefined} */
  #online;
  #storageKey;
  #send;

  /**
   * @param {string} chat
   * @param {Send} send
   */
  constructor(chat, send) {
    this.#send = send;
    this.#storageKey = `outbox ${chat}`;
    for (const prompt of JSON.parse(sessionStorage.getItem(this.#storageKey) ?? "[]"))
      this.#setDelivery(prompt, "uncertain");
  }

  /** @param {string} text */
  add(text) {
    const prompt = { key: crypto.randomUUID(), text };
    if (this.#online === false) this.#setDelivery(prompt, "uncertain");
    else this.#sendPrompt(prompt);
  }

  /** @param {Prompt} prompt A prompt that the service has acknowledged, from this window or another. */
  confirm(prompt) {
    this.#setDelivery(prompt, "queued");
  }

  /** @param {string} key */
  remove(key) {
    this.#entries.get(key)?.element.remove();
    this.#entries.delete(key);
    this.#persist();
  }

  /** @param {boolean} online */
  setOnline(online) {
    this.#online = online;
    for (const entry of this.#entries.values()) {
      if (online && entry.delivery === "pending") this.#sendPrompt(entry);
      if (!online && entry.delivery === "sent") this.#setDelivery(entry, "uncertain");
    }
  }

  /** @param {Prompt} prompt */
  #sendPrompt({ key, text }) {
    this.#setDelivery({ key, text }, this.#send({ type: "prompt", key, text }) ? "sent" : "pending");
  }

  /**
   * @param {Prompt} prompt
   * @param {Delivery} delivery
   */
  #setDelivery({ key, text }, delivery) {
    const element = this.#entries.get(key)?.element ?? this.element.appendChild(h("div"));
    this.#entries.set(key, { key, text, delivery, element });
    const retry = () => this.#sendPrompt({ key, text });
    const state =
      delivery === "uncertain"
        ? ["This may not have been delivered.", createButton("", retry, "Retry")]
        : [delivery === "queued" ? "Waiting for the agent" : "Sending…"];
    setChildren(element, h("div", { className: "prompt", dir: "auto" }, text), h("p", "delivery", ...state));
    this.#persist();
  }

  #persist() {
    const unconfirmed = [...this.#entries.values()].filter(({ delivery }) => delivery !== "queued");
    if (unconfirmed.length) sessionStorage.setItem(this.#storageKey, JSON.stringify(unconfirmed, ["key", "text"]));
    else sessionStorage.removeItem(this.#storageKey);
  }
}
