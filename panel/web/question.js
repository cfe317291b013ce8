/** @import { Closed, Question, Result } from "./types.js" */
/** @import { Composer } from "./composer.js" */
import { renderNote } from "./content.js";
import { createButton, h, setChildren } from "./dom.js";
import { createFields, formatAnswer } from "./fields.js";
import { createIcon } from "./icons.js";

/** An elicitation: a form, shown one field at a time, or a URL to open. No value is sent before Submit. */
export class QuestionPanel {
  #errorMessage = h("p", { className: "problem", role: "alert" });
  #progress = h("span", "state");
  #back = createButton("", () => this.#goToStep(this.#step - 1), "Back");
  #forward = h("button", "primary");
  #body = h("div", "question-body");
  #collapse = createButton("quiet fold", () => this.#setCollapsed(!this.#body.hidden));
  element = h("form", { className: "card question", noValidate: true, ariaLabel: "Question from the agent" });
  #abortController = new AbortController();
  #step = 0;
  #question;
  #fields;
  #answer;
  #composer;

  /**
   * @param {{ params: Question, order: string[] }} request
   * @param {(result: Result) => boolean} answer
   * @param {Composer} composer
   */
  constructor({ params, order }, answer, composer) {
    this.#question = params;
    this.#fields = createFields(params.requestedSchema ?? {}, order);
    this.#answer = answer;
    this.#composer = composer;
    const dismiss = createButton("quiet", () => answer({ action: "cancel" }), "Dismiss");
    const skip = createButton("", () => answer({ action: "decline" }), "Skip");
    const discuss = createButton("quiet discuss", () => this.#startDiscussion(), "Chat about this");
    const description = params.requestedSchema?.description;
    const urlView = params.url && h("pre", "output", params.url);
    const fields = h(
      "div",
      "question-fields",
      description && h("p", "muted", description),
      urlView,
      ...this.#fields.map((field) => field.element),
    );
    setChildren(this.#body, fields, this.#errorMessage, h("div", "actions", discuss, this.#back, skip, this.#forward));
    const heading = h("h2", {}, createIcon("chat"), "Question", this.#progress);
    setChildren(
      this.element,
      h("div", "question-head", heading, this.#collapse, dismiss),
      h("p", "title", params.message),
      this.#body,
    );
    this.element.onsubmit = (event) => {
      event.preventDefault();
      this.#advance();
    };
    document.addEventListener("keydown", (event) => this.#handleShortcut(event), {
      signal: this.#abortController.signal,
    });
    this.#setCollapsed(false);
    this.#showStep(0);
  }

  /** @param {Closed} closed */
  renderOutcome({ by, result }) {
    this.#abortController.abort();
    this.#composer.dropTopic(this);
    const subject = h("span", "muted", ` · ${this.#question.message}`);
    if (result.action === "decline") return renderNote("dash", "You skipped a question", subject);
    if (result.action !== "accept")
      return renderNote("dash", by === "user" ? "You dismissed a question" : "Question cancelled", subject);
    if (this.#question.url) return renderNote("check", "You opened the link", subject);
    const properties = this.#question.requestedSchema?.properties ?? {};
    const answers = Object.entries(result.content ?? {}).map(([key, value]) =>
      h("p", {}, h("span", "muted", `${properties[key]?.title ?? key}: `), formatAnswer(properties[key], value)),
    );
    return renderNote("check", "You answered", subject, ...answers);
  }

  /** @param {boolean} collapsed */
  #setCollapsed(collapsed) {
    this.#body.hidden = collapsed;
    setChildren(this.#collapse, collapsed ? "Expand" : "Collapse").ariaExpanded = String(!collapsed);
  }

  /** @param {number} step */
  #showStep(step) {
    const count = this.#fields.length;
    this.#step = step;
    this.#fields.forEach((field, index) => (field.element.hidden = index !== step));
    this.#back.hidden = step === 0;
    setChildren(this.#errorMessage);
    setChildren(this.#progress, count > 1 && `${step + 1} of ${count}`);
    setChildren(this.#forward, this.#question.url ? "Open link" : step < count - 1 ? "Next" : "Submit");
  }

  /** @param {number} step */
  #goToStep(step) {
    this.#showStep(step);
    this.#fields[step].element.querySelector("input")?.focus();
  }

  #advance() {
    const { url } = this.#question;
    const error =
      url && !/^https?:\/\//i.test(url) ? "Only web addresses can be opened." : this.#fields[this.#step]?.validate();
    if (error) return void setChildren(this.#errorMessage, error);
    if (this.#step < this.#fields.length - 1) return this.#goToStep(this.#step + 1);
    if (!url)
      this.#answer({
        action: "accept",
        content: Object.fromEntries(this.#fields.flatMap((field) => field.getEntries())),
      });
    else if (this.#answer({ action: "accept" })) window.open(url, "_blank", "noreferrer");
  }

  /** @param {KeyboardEvent} event */
  #handleShortcut(event) {
    const isTyping =
      event.target instanceof Element &&
      event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !/^[1-9]$/.test(event.key)) return;
    const input = this.#fields[this.#step]?.element.querySelector(`[aria-keyshortcuts="${event.key}"]`);
    if (!(input instanceof HTMLElement) || !input.checkVisibility()) return;
    input.focus();
    input.click();
  }

  #startDiscussion() {
    const field = this.#fields[this.#step];
    const text = [this.#question.message, field?.title].filter(Boolean).join("\n");
    this.element.hidden = true;
    this.#composer.setTopic({
      owner: this,
      text,
      accept: () => this.#answer({ action: "decline" }),
      cancel: () => (this.element.hidden = false),
    });
  }
}
