import { connect, formatToolLabel, hasBreakage } from "../shared/acp.js";
import { createIcon, h } from "../shared/dom.js";
import { createMarkdownStream, renderBlock } from "../shared/markdown.js";
import { createVirtualList } from "./virtual.js";

const MONO = "font-family: monospace; background: #232b38;";
const INLINE_STYLES = {
  h: "font-size: 20px; line-height: 28px; font-weight: 600",
  strong: "font-weight: 700",
  em: "font-style: italic",
  code: `${MONO} padding: 1px 4px`,
  pre: `${MONO} padding: 8px; white-space: pre; overflow-x: auto`,
  blockquote: "border-left: 3px solid #3b4659; padding-left: 10px; color: #a5b1c2",
  a: "color: #58a6ff",
  li: "display: list-item; margin-left: 24px",
  ol: "list-style: decimal",
};
const STATUS_LABELS = { pending: "queued", in_progress: "running", completed: "done", failed: "failed" };

const [framePane, planList, viewport, jumpButton, composer, sendButton, stopButton] = [
  ".frames",
  ".tasks",
  ".viewport",
  ".tail",
  "textarea",
  ".run",
  ".halt",
].map((selector) => document.querySelector(selector));
const list = createVirtualList(viewport, (following) => (jumpButton.hidden = following));
const toolRows = new WeakMap();
let appendToReply = null;

/** Renders Markdown as divs and spans with inline styles. Only links keep their semantic tag. */
function createStyledElement(tag, attributes, children) {
  const genericTag = { a: "a", code: "span", em: "span", strong: "span" }[tag] ?? "div";
  return h(genericTag, { ...attributes, style: INLINE_STYLES[tag.replace(/\d/, "")] ?? "" }, children);
}

function appendEntry(content) {
  appendToReply = null;
  return list.setRow(content);
}

const agent = connect({
  onFrame(direction, text) {
    framePane.append(h("div", { class: direction }, `${direction === "in" ? "←" : "→"} ${text}`));
    framePane.scrollTop = framePane.scrollHeight;
  },
  onTurnStart(prompt) {
    appendEntry(h("div", { class: "you" }, `❯ ${prompt}`));
    planList.replaceChildren();
    [sendButton.disabled, stopButton.disabled] = [true, false];
    list.autoScroller.resume();
    if (hasBreakage("exception")) setTimeout(() => window.metrics.count("turn"));
  },
  onTurnEnd(errorMessage) {
    if (errorMessage) appendEntry(h("div", { role: "alert" }, errorMessage));
    [sendButton.disabled, stopButton.disabled] = [false, true];
  },
  onText(chunk) {
    if (hasBreakage("reply-in-debug-pane")) return;
    if (hasBreakage("loses-the-end") && list.rows.length > 5) list.autoScroller.setFollowing(false);
    if (!appendToReply) {
      const first = list.rows.length;
      appendToReply = createMarkdownStream((from, blocks) => {
        blocks.forEach((block, index) =>
          list.setRow(renderBlock(block, { createElement: createStyledElement }), first + from + index),
        );
        for (const { node } of list.rows.splice(first + from + blocks.length)) node.remove();
      });
    }
    appendToReply(chunk);
  },
  onToolUpdate(tool) {
    const name = hasBreakage("tool-in-debug-pane") ? "tool call" : formatToolLabel(tool);
    const row = h("div", { class: "call" }, name, h("span", {}, STATUS_LABELS[tool.status]));
    if (toolRows.has(tool)) list.setRow(row, toolRows.get(tool));
    else toolRows.set(tool, appendEntry(row));
  },
  onPlan: (entries) =>
    planList.replaceChildren(...entries.map(({ content, status }) => h("div", { class: status }, content))),
  requestPermission: (tool, options, abortSignal) =>
    new Promise((resolve) => {
      const disableButtons = () => buttons.forEach((button) => (button.disabled = true));
      const buttons = options.map((option, index) => {
        const onclick = () => {
          disableButtons();
          buttons[index].className = "picked";
          resolve(hasBreakage("name-for-id") ? { optionId: option.name } : option);
        };
        return h("button", { onclick }, option.name);
      });
      appendEntry(h("div", { class: "gate" }, h("div", {}, formatToolLabel(tool)), buttons));
      abortSignal.addEventListener("abort", disableButtons);
    }),
});

jumpButton.append(createIcon("down"));
jumpButton.onclick = () => list.autoScroller.resume();
stopButton.onclick = () => agent.stop();
sendButton.onclick = () => {
  if (agent.send(composer.value)) composer.value = "";
};
composer.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  sendButton.click();
};
