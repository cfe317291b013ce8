import { connect, formatToolLabel, hasBreakage, isAllowOption } from "../shared/acp.js";
import { createIcon, h, patchChildren } from "../shared/dom.js";
import { createAutoScroller } from "../shared/auto-scroll.js";
import { createMarkdownStream, renderBlock } from "../shared/markdown.js";
import { createComponent } from "./elements.js";

const STATUS_ICONS = { pending: "ring", in_progress: "play", completed: "tick", failed: "cross" };
const createButton = (name, label, onclick) =>
  createComponent("button", h("button", { "aria-label": label, onclick }, createIcon(name)));
const wrapWords = (text) => (text.match(/\S+\s*|\s+/g) ?? []).map((word) => h("span", {}, word));

// The feed's children are slotted, so their scroller is an ancestor only in the flat tree.
const column = h("div", {}, h("slot"));
const feed = createComponent("feed", column);
const composer = h("div", { contenteditable: "plaintext-only", role: "textbox", "aria-label": "Ask Orchid" });
const sendButton = createButton("up", "Send", submit);
const stopButton = createButton("square", "Stop", () => agent.stop());
const jumpButton = createButton("down", "Scroll to bottom", () => hasBreakage("dead-jump") || autoScroller.resume());
stopButton.hidden = jumpButton.hidden = true;
document
  .querySelector("orchid-chat")
  .shadowRoot.append(
    h("header", {}, "Orchid"),
    h("div", { class: "view" }, feed, jumpButton),
    createComponent("composer", composer, sendButton, stopButton),
  );

const autoScroller = createAutoScroller({
  scroller: feed,
  content: column,
  smooth: true,
  onFollowingChange: (on) => (jumpButton.hidden = on),
});
const rows = new WeakMap();
let appendToReply = null;
let plan = null;

function appendEntry(element) {
  appendToReply = null;
  return feed.appendChild(element);
}

function submit() {
  if (agent.send(composer.innerText)) composer.replaceChildren();
}

composer.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  submit();
});

const agent = connect({
  onTurnStart(prompt) {
    appendEntry(createComponent("prompt", prompt));
    plan = null;
    [sendButton.hidden, stopButton.hidden] = [true, false];
    autoScroller.resume();
  },
  onTurnEnd(errorMessage) {
    if (errorMessage) appendEntry(createComponent("card", errorMessage));
    [sendButton.hidden, stopButton.hidden] = [false, true];
  },
  onText(chunk) {
    if (!appendToReply) {
      const element = appendEntry(createComponent("reply"));
      element.toggleAttribute("stalled", hasBreakage("transparent"));
      appendToReply = createMarkdownStream((from, blocks) =>
        patchChildren(
          element.shadowRoot,
          blocks.map((block) => renderBlock(block, { createTextNodes: wrapWords })),
          from,
        ),
      );
    }
    appendToReply(chunk);
  },
  onToolUpdate(tool) {
    if (!rows.has(tool)) rows.set(tool, appendEntry(createComponent("step")));
    const row = rows.get(tool);
    row.dataset.call = JSON.stringify(tool);
    row.shadowRoot.replaceChildren(
      createIcon(STATUS_ICONS[tool.status]),
      hasBreakage("tool-in-attribute") ? "Using a tool" : formatToolLabel(tool),
    );
  },
  onPlan(entries) {
    plan ??= appendEntry(createComponent("card"));
    const steps = entries.map(({ content, status }) => {
      const step = createComponent(
        "step",
        createIcon(hasBreakage("status-in-attribute") ? "ring" : STATUS_ICONS[status]),
        content,
      );
      step.dataset.status = status;
      return step;
    });
    plan.shadowRoot.replaceChildren(h("b", {}, "Plan"), ...steps);
  },
  requestPermission: (tool, options, abortSignal) =>
    new Promise((resolve) => {
      const buttons = options.map((option, index) =>
        createButton(isAllowOption(option) ? "tick" : "cross", option.name, () => {
          showOutcome(isAllowOption(option) ? "Allowed" : "Refused");
          resolve(hasBreakage("wrong-option") ? options[(index + 1) % options.length] : option);
        }),
      );
      const card = appendEntry(createComponent("request", h("span", {}, formatToolLabel(tool)), ...buttons));
      function showOutcome(outcome) {
        if (!buttons[0].isConnected) return;
        for (const button of buttons) button.remove();
        card.shadowRoot.append(h("b", {}, outcome));
      }
      abortSignal.addEventListener("abort", () => showOutcome("Withdrawn"));
    }),
});
