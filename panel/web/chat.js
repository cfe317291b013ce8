/** @import { Batch, Command, Event, Update } from "./types.js" */
/** @import { Sidebar } from "./sidebar.js" */
import { Composer } from "./composer.js";
import { Connection } from "./connection.js";
import { renderNote } from "./content.js";
import { createButton, h, setChildren } from "./dom.js";
import { Outbox } from "./outbox.js";
import { createPermissionCard } from "./permission.js";
import { Plans } from "./plan.js";
import { QuestionPanel } from "./question.js";
import { Requests } from "./requests.js";
import { Scroller } from "./scroller.js";
import { Settings } from "./settings.js";
import { Transcript } from "./transcript.js";

/** The view of one conversation. Dispatches each event from the service to the component that renders it. */
export class Chat {
  #send = (/** @type {Command} */ command) => this.#connection.send(command);
  #settings = new Settings(this.#send);
  #plans = new Plans();
  #transcript = new Transcript((text) => this.#composer.restore(text));
  #requests = new Requests(() => this.focus());
  #banner = h("p", { className: "banner", role: "status" });
  #cwdLabel = h("p");
  #connection;
  #composer;
  #outbox;
  #scroller;
  #sidebar;

  /**
   * @param {string} id
   * @param {Sidebar} sidebar
   * @param {() => void} onReplaced Called if the service no longer has the conversation that was rendered.
   */
  constructor(id, sidebar, onReplaced) {
    this.#sidebar = sidebar;
    this.#outbox = new Outbox(id, this.#send);
    this.#composer = new Composer(
      id,
      this.#settings,
      (text) => this.#sendPrompt(text),
      () => this.#send({ type: "stop" }),
    );
    const welcome = h("div", "welcome", h("h2", {}, "What shall we work on?"), this.#cwdLabel);
    this.#scroller = new Scroller(h("div", "column", welcome, this.#transcript.element, this.#outbox.element));
    const dock = h(
      "div",
      "dock column",
      this.#banner,
      this.#plans.element,
      this.#requests.element,
      this.#composer.element,
    );
    this.element = h("div", "chat", this.#scroller.element, dock);
    this.#connection = new Connection({
      onBatch: (batch) => this.#handleBatch(batch),
      onOnlineChange: (online) => this.#setOnline(online),
      onReplaced,
    });
  }

  focus() {
    this.#composer.focus();
  }

  close() {
    this.#connection.close();
    this.#transcript.close();
    this.element.remove();
  }

  /** @param {string} text */
  #sendPrompt(text) {
    this.#outbox.add(text);
    this.#scroller.scrollToEnd();
  }

  /** @param {boolean} online */
  #setOnline(online) {
    setChildren(this.#banner, !online && "Connection lost. Reconnecting…");
    this.#outbox.setOnline(online);
  }

  /** @param {Batch} batch */
  #handleBatch({ events, chats, cwd }) {
    if (chats) this.#sidebar.setChats(chats);
    if (cwd) setChildren(this.#cwdLabel, "The agent works in ", h("code", {}, cwd));
    this.#scroller.applyChange(() => events.forEach((event) => this.#handleEvent(event)));
  }

  /** @param {Event} event */
  #handleEvent(event) {
    const transcript = this.#transcript;
    switch (event.type) {
      case "ready":
        return transcript.markUnfinished();
      case "modes":
        return this.#settings.setModes(event.modes);
      case "options":
        return this.#settings.setOptions(event.options);
      case "auto_approve":
        return this.#settings.setAutoApprove(event.on);
      case "listed":
        return this.#sidebar.addSaved(event.sessions);
      case "sign_in": {
        const methods = event.methods.map(({ id, name }) =>
          createButton("", () => this.#send({ type: "sign_in", method: id }), name),
        );
        return transcript.add(
          renderNote("warning", "The agent needs you to sign in.", h("div", "actions", ...methods)),
        );
      }
      case "queued":
        return this.#outbox.confirm(event);
      case "turn_started":
        this.#outbox.remove(event.key);
        this.#plans.dropFinished();
        this.#composer.setRunning(true);
        return transcript.startTurn(event.text, event.at);
      case "stopping":
        return transcript.showStopping();
      case "turn_ended":
        this.#composer.setRunning(false);
        return transcript.endTurn(event);
      case "text":
        return transcript.getThread(event.session)?.updateText(event);
      case "update":
        return this.#handleUpdate(event.session, event.update);
      case "terminal":
        return transcript.terminals.update(event);
      case "permission": {
        const call =
          transcript.getThread(event.session)?.updateToolCall(event.params.toolCall, false) ?? event.params.toolCall;
        const card = createPermissionCard(
          call,
          event.params.options,
          transcript.terminals,
          this.#createResponder(event.request),
        );
        return this.#requests.open(event.request, card);
      }
      case "question":
        return this.#requests.open(
          event.request,
          new QuestionPanel(event, this.#createResponder(event.request), this.#composer),
        );
      case "closed":
        return transcript.add(this.#requests.close(event));
      case "link_completed":
        return transcript.add(renderNote("check", "The step in the other window is complete."));
      case "problem":
        return transcript.add(renderNote("error", event.message));
    }
  }

  /**
   * @param {number} request
   * @returns {(result: import("./types.js").Result) => boolean}
   */
  #createResponder(request) {
    return (result) => this.#send({ type: "answer", request, result });
  }

  /**
   * @param {string | null} session
   * @param {Update} update
   */
  #handleUpdate(session, update) {
    if (session !== null) return this.#transcript.getThread(session)?.update(update);
    switch (update.sessionUpdate) {
      case "plan":
      case "plan_update":
      case "plan_removed":
        return this.#plans.update(update);
      case "usage_update":
        return this.#settings.setUsage(update);
      case "available_commands_update":
        return this.#composer.setCommands(update.availableCommands);
      case "current_mode_update":
        return this.#transcript.add(renderNote("info", `Mode: ${this.#settings.setMode(update.currentModeId)}`));
      case "config_option_update":
        return this.#settings
          .setOptions(update.configOptions)
          .forEach((change) => this.#transcript.add(renderNote("info", change)));
      default:
        return this.#transcript.getThread(null)?.update(update);
    }
  }
}
