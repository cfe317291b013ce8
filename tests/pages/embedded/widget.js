import { connect, formatToolLabel, hasBreakage } from "../shared/acp.js";
import { createIcon, h, patchChildren } from "../shared/dom.js";
import { createAutoScroller } from "../shared/auto-scroll.js";
import { createMarkdownStream, renderBlock } from "../shared/markdown.js";

const [pane, thread, planList, jumpButton, composer] = [".pane", ".thread", ".todo", ".latest", "textarea"].map(
  (selector) => document.querySelector(selector),
);
const autoScroller = createAutoScroller({
  scroller: pane,
  content: thread,
  onFollowingChange: (on) => (jumpButton.hidden = on),
});
const rows = new WeakMap();
let appendToReply = null;
let running = false;

jumpButton.onclick = () => {
  if (!hasBreakage("jump-once")) return autoScroller.resume();
  autoScroller.scrollToEnd();
  jumpButton.hidden = true;
};
jumpButton.onkeydown = ({ key }) => key === "Enter" && jumpButton.click();

// Enter makes a new line. One button sends, and stops while a turn runs.
const actionButton = h("button", {
  onclick() {
    if (running) agent.stop();
    else if (agent.send(composer.value)) composer.value = "";
  },
});
composer.after(actionButton);

function setRunning(isRunning) {
  running = isRunning;
  actionButton.title = running ? "Stop generating" : "Send message";
  actionButton.replaceChildren(createIcon(running ? "square" : "play"));
}
setRunning(false);

/** A div or span that is styled to look like `tag`. */
function createStyledElement(tag, { href }, children) {
  const inline = ["a", "code", "em", "strong"].includes(tag);
  const link = href ? { role: "link", tabindex: 0, onclick: () => open(href, "_blank", "noreferrer") } : {};
  const className = tag === "strong" && hasBreakage("not-bold") ? "m-bold" : `m-${tag}`;
  return h(inline ? "span" : "div", { class: className, ...link }, children);
}

/** Returns a function that buffers text and passes an eighth of the buffer to `write` on each animation frame. */
function createTypewriter(write) {
  const pendingCharacters = [];
  function tick() {
    write(pendingCharacters.splice(0, Math.ceil(pendingCharacters.length / 8)).join(""));
    if (pendingCharacters.length) requestAnimationFrame(tick);
  }
  return (chunk) => {
    if (!pendingCharacters.length) requestAnimationFrame(tick);
    for (const character of chunk) pendingCharacters.push(character);
  };
}

function appendEntry(element) {
  appendToReply = null;
  return thread.appendChild(element);
}

const agent = connect({
  onTurnStart(prompt) {
    appendEntry(h("div", { class: "said" }, prompt));
    planList.replaceChildren();
    setRunning(true);
    autoScroller.resume();
    if (hasBreakage("never-follows")) autoScroller.following = false;
    if (hasBreakage("console-error")) console.error("Each child in a list should have a unique key");
  },
  onTurnEnd(errorMessage) {
    if (errorMessage) appendEntry(h("div", { class: "note" }, errorMessage));
    setRunning(false);
  },
  onText(chunk) {
    if (!appendToReply) {
      const reply = appendEntry(h("div"));
      appendToReply = createTypewriter(
        createMarkdownStream((from, blocks) =>
          patchChildren(
            reply,
            blocks.map((block) => renderBlock(block, { createElement: createStyledElement })),
            from,
          ),
        ),
      );
    }
    appendToReply(chunk);
  },
  onToolUpdate(tool) {
    if (!rows.has(tool)) rows.set(tool, appendEntry(h("div", { class: "job" })));
    rows.get(tool).textContent = formatToolLabel(tool);
    rows.get(tool).dataset.s = tool.status;
  },
  onPlan: (entries) =>
    planList.replaceChildren(
      ...entries.map(({ content, status }) => h("div", { class: "job", "data-s": status }, content)),
    ),
  requestPermission: (tool, options, abortSignal) =>
    new Promise((resolve) => {
      const dialog = h(
        "dialog",
        { "aria-label": "Permission", closedby: "none" },
        h("b", {}, "May we go ahead?"),
        h("div", {}, formatToolLabel(tool)),
      );
      for (const option of options) {
        const onclick = () => {
          dialog.remove();
          appendEntry(h("div", { class: "note" }, `You chose “${option.name}” for ${formatToolLabel(tool)}`));
          resolve(option);
        };
        dialog.append(h("button", { onclick }, option.name));
      }
      document.body.append(dialog);
      if (!hasBreakage("dialog-closed")) dialog.showModal();
      abortSignal.addEventListener("abort", () => dialog.remove());
    }),
});
