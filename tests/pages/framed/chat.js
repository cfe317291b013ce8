import { connect, formatToolLabel, hasBreakage, isAllowOption } from "../shared/acp.js";
import { h, patchChildren } from "../shared/dom.js";
import { createMarkdownStream, renderBlock } from "../shared/markdown.js";

const STATUS_COLORS = { pending: "#9aa5a2", in_progress: "#e59a00", completed: "#15934f", failed: "#d12f2f" };
const OPTION_LABELS = {
  allow_once: "Approve",
  allow_always: "Always approve",
  reject_once: "Decline",
  reject_always: "Always decline",
};
const [log, currentPlanEntry, jumpButton, composer, stopButton] = ["log", "doing", "newer", "question", "cancel"].map(
  (id) => document.getElementById(id),
);

const rows = new WeakMap();
let appendToReply = null;
let batch = "";

// The log is reversed: its newest child is the first, and scrollTop is 0 at the end and negative above.
const isScrolledUp = () => log.scrollTop < -4;
log.addEventListener("scroll", () => (jumpButton.hidden = !isScrolledUp()));
jumpButton.onclick = () => (log.scrollTop = 0);

/** Runs `change` and restores the offset from the top, because a reversed scroller anchors to its end. */
function preserveScrollPosition(change) {
  const shouldPreserve = isScrolledUp() && !hasBreakage("drifts");
  const fromTop = log.scrollHeight + log.scrollTop;
  change();
  if (shouldPreserve) log.scrollTop = fromTop - log.scrollHeight;
}

function flush() {
  if (!batch) return;
  preserveScrollPosition(() => {
    if (!appendToReply) {
      const element = h("div");
      log.prepend(element);
      appendToReply = createMarkdownStream((from, blocks) =>
        patchChildren(
          element,
          blocks.map((block) => renderBlock(block)),
          from,
        ),
      );
    }
    appendToReply(batch);
  });
  batch = "";
}
if (!hasBreakage("text-at-end")) setInterval(flush, 250);

function appendEntry(element) {
  flush();
  appendToReply = null;
  preserveScrollPosition(() => log.prepend(element));
  return element;
}

const agent = connect({
  onTurnStart(prompt) {
    appendEntry(h("div", { class: "mine" }, prompt));
    log.scrollTop = 0;
    stopButton.hidden = false;
    if (hasBreakage("rejection")) Promise.reject(new Error("The draft could not be saved"));
  },
  onTurnEnd(errorMessage) {
    flush();
    if (errorMessage) appendEntry(h("div", { role: "alert" }, errorMessage));
    currentPlanEntry.textContent = "";
    stopButton.hidden = true;
  },
  onText: (chunk) => (batch += chunk),
  onToolUpdate(tool) {
    if (!rows.has(tool)) rows.set(tool, appendEntry(h("div", { class: "call" })));
    preserveScrollPosition(() =>
      rows
        .get(tool)
        .replaceChildren(h("i", { style: `background: ${STATUS_COLORS[tool.status]}` }), formatToolLabel(tool)),
    );
  },
  onPlan(entries) {
    currentPlanEntry.textContent = entries.find(({ status }) => status === "in_progress")?.content ?? "";
  },
  requestPermission: (tool, options, abortSignal) =>
    new Promise((resolve) => {
      const choices = h("div", { class: hasBreakage("clipped-choices") ? "squashed" : "" });
      const showOutcome = (outcome) =>
        preserveScrollPosition(() => choices.replaceWith(h("div", {}, h("b", {}, outcome))));
      for (const option of options) {
        const onclick = () => {
          showOutcome(isAllowOption(option) || hasBreakage("always-approved") ? "Approved" : "Declined");
          resolve(option);
        };
        choices.append(h("button", { onclick }, OPTION_LABELS[option.kind]));
      }
      appendEntry(h("div", { class: "ask" }, `The assistant asks for: ${formatToolLabel(tool)}`, choices));
      abortSignal.addEventListener("abort", () => showOutcome("No longer needed"));
    }),
});

stopButton.onclick = () => agent.stop();
composer.form.onsubmit = (event) => {
  event.preventDefault();
  if (agent.send(composer.value)) composer.value = "";
};
