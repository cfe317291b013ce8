/** @import { TurnEnded } from "./types.js" */
import { renderNote } from "./content.js";
import { createButton, h, setChildren } from "./dom.js";
import { createIcon } from "./icons.js";
import { Terminals } from "./terminals.js";
import { Thread } from "./thread.js";

const STOP_REASON_WARNINGS = new Map([
  ["max_tokens", "The reply was cut short: it reached the token limit."],
  ["max_turn_requests", "The turn was cut short: it reached the limit of model requests."],
  ["refusal", "The agent refused to go on."],
]);

/** @param {number} milliseconds */
function formatDuration(milliseconds) {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

/** The conversation so far: the agent's thread, its subagents', and how each turn started and ended. */
export class Transcript {
  terminals = new Terminals();
  /** @type {Map<string | null, Thread>} */
  #threads = new Map();
  #root = new Thread(this.#threads, this.terminals);
  #status = h("p", { className: "status", hidden: true });
  element = h("div", "transcript", this.#root.element, this.#status);
  /** @type {{ prompt: string, startTime: number } | undefined} */
  #turn;
  #clock = h("span", { role: "timer" });
  #clockInterval = 0;
  /** Holds "Ask again", while the last turn is one that failed. */
  #retryActions = h("div", "actions");
  #onAskAgain;

  /** @param {(prompt: string) => void} onAskAgain */
  constructor(onAskAgain) {
    this.#onAskAgain = onAskAgain;
    this.#threads.set(null, this.#root);
    Object.assign(this.#root.element, { role: "log", ariaLive: "polite", ariaLabel: "Messages" });
  }

  /**
   * Returns the thread of `session`, or undefined if that session was never announced.
   * @param {string | null} session
   */
  getThread(session) {
    return this.#threads.get(session);
  }

  /** @param {HTMLElement | undefined} element */
  add(element) {
    if (element) this.#root.add(element);
  }

  /**
   * @param {string} prompt
   * @param {number} startTime
   */
  startTurn(prompt, startTime) {
    this.#turn = { prompt, startTime };
    this.#retryActions.remove();
    this.#root.addPrompt(prompt);
    this.#setStatus("Working");
    const updateClock = () => setChildren(this.#clock, formatDuration(Date.now() - startTime));
    this.#clockInterval = window.setInterval(updateClock, 1000);
    updateClock();
  }

  showStopping() {
    this.#setStatus("Stopping");
  }

  /** @param {TurnEnded} event */
  endTurn({ reason, error, at }) {
    if (!this.#turn) return;
    const { prompt, startTime } = this.#turn;
    const warning = STOP_REASON_WARNINGS.get(reason);
    const elapsed = formatDuration(at - startTime);
    this.#turn = undefined;
    this.close();
    this.#setStatus(undefined);
    this.markUnfinished();
    setChildren(this.#retryActions, error !== null && createButton("", () => this.#onAskAgain(prompt), "Ask again"));
    if (error !== null) this.add(renderNote("error", error, this.#retryActions));
    else if (warning) this.add(renderNote("warning", warning));
    else this.add(h("p", "ending", reason === "cancelled" ? `Stopped after ${elapsed}` : `Worked for ${elapsed}`));
  }

  /** Marks every item that is still in progress as unfinished. */
  markUnfinished() {
    this.#root.markUnfinished();
  }

  close() {
    clearInterval(this.#clockInterval);
  }

  /** @param {string | undefined} label */
  #setStatus(label) {
    setChildren(this.#status, createIcon("running"), label, this.#clock).hidden = !label;
    this.element.classList.toggle("running", !!label);
  }
}
