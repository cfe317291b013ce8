import { connect, formatToolLabel, hasBreakage } from "../shared/acp.js";
import { h, patchChildren } from "../shared/dom.js";
import { createAutoScroller } from "../shared/auto-scroll.js";
import { createMarkdownStream, renderBlock } from "../shared/markdown.js";

const {
  pages: transcript,
  preview,
  draft: composer,
  skip: jumpLink,
  interrupt: stopButton,
  announcer: liveRegion,
} = Object.fromEntries([...document.querySelectorAll("[id]")].map((node) => [node.id, node]));
const autoScroller = createAutoScroller({
  scroller: document.scrollingElement,
  content: transcript,
  onFollowingChange: (on) => (jumpLink.hidden = on),
});
const rows = new WeakMap();
let appendToReply = null;
let plan = null;
let bufferedText = "";
let clockInterval;

const wrapCharacters = (text) => [...text].map((character) => h("span", {}, character));
const createElement = (tag, attributes, children) =>
  tag === "strong" && hasBreakage("asterisks")
    ? h("span", {}, wrapCharacters("**"), children, wrapCharacters("**"))
    : h(tag, attributes, children);

/** Creates a row with a spinner and a clock. Both animate for the whole turn, regardless of `status`. */
const createRow = (text, status) =>
  h("tr", { class: status, "data-since": performance.now() }, h("td", {}, "|"), h("td", {}, text), h("td", {}, "0.0s"));

function updateClocks() {
  for (const { cells, dataset } of transcript.querySelectorAll("tr")) {
    const tenths = Math.floor((performance.now() - dataset.since) / 100);
    cells[0].textContent = "|/–\\"[tenths % 4];
    cells[2].textContent = `${(tenths / 10).toFixed(1)}s`;
  }
}

function appendEntry(child) {
  appendToReply = null;
  return transcript.appendChild(child);
}

function writeChunk(chunk) {
  if (!appendToReply) {
    const section = appendEntry(h("section"));
    appendToReply = createMarkdownStream((from, blocks) =>
      patchChildren(
        section,
        blocks.map((block) => renderBlock(block, { createElement, createTextNodes: wrapCharacters })),
        from,
      ),
    );
  }
  appendToReply(chunk);
  preview.lastChild.textContent = transcript.lastChild.lastChild?.textContent ?? "";
  if (hasBreakage("drags-down")) autoScroller.resume();
}

const agent = connect({
  onTurnStart(prompt) {
    appendEntry(h("p", { class: "asked" }, prompt));
    document.title = preview.firstChild.textContent = prompt;
    liveRegion.textContent = bufferedText = "";
    plan = null;
    clockInterval = setInterval(updateClocks, 100);
    stopButton.hidden = false;
    autoScroller.resume();
  },
  onTurnEnd(errorMessage) {
    if (bufferedText) writeChunk(bufferedText);
    if (errorMessage) appendEntry(h("p", { role: "alert" }, errorMessage));
    clearInterval(clockInterval);
    for (const spinner of transcript.querySelectorAll("td:first-child")) spinner.textContent = "·";
    stopButton.hidden = true;
  },
  onText(chunk) {
    liveRegion.append(chunk);
    if (hasBreakage("live-region-only")) bufferedText += chunk;
    else writeChunk(chunk);
  },
  onToolUpdate(tool) {
    if (!rows.has(tool)) rows.set(tool, appendEntry(h("table", {}, createRow("", ""))).rows[0]);
    rows.get(tool).className = tool.status;
    rows.get(tool).cells[1].textContent = formatToolLabel(tool);
  },
  onPlan(entries) {
    plan ??= appendEntry(h("table", { "aria-label": "Plan" }));
    plan.replaceChildren(
      ...entries.map(({ content, status }) => createRow(content, hasBreakage("clock-only") ? "pending" : status)),
    );
  },
  requestPermission: (tool, options, abortSignal) =>
    new Promise((resolve) => {
      const radios = options.map(({ name }, value) =>
        h("label", {}, h("input", { type: "radio", name: "choice", value, required: "" }), ` ${name}`),
      );
      const fields = h("fieldset", {}, h("legend", {}, formatToolLabel(tool)), radios, h("button", {}, "Confirm"));
      const form = appendEntry(h("form", {}, fields));
      form.onsubmit = (event) => {
        event.preventDefault();
        resolve(options[new FormData(form).get("choice")]);
        fields.disabled = true;
        if (hasBreakage("choice-reset")) form.reset();
      };
      abortSignal.addEventListener("abort", () => (fields.disabled = true));
    }),
});

stopButton.onclick = () => agent.stop();
jumpLink.onclick = (event) => {
  event.preventDefault();
  autoScroller.resume();
};
composer.onkeydown = (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (agent.send(composer.value)) composer.value = "";
};
document.querySelector("nav input").oninput = ({ target }) =>
  (preview.hidden = !preview.textContent.includes(target.value));
