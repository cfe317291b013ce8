import { connect, formatToolLabel } from "../shared/acp.js";
import { h, patchChildren } from "../shared/dom.js";
import { createMarkdownStream, renderBlock } from "../shared/markdown.js";

const $ = (selector) => document.querySelector(selector);
const rows = new WeakMap();
let appendToReply = null;

function appendEntry(element) {
  appendToReply = null;
  return $("#log").appendChild(element);
}

const agent = connect({
  onTurnStart(prompt) {
    appendEntry(h("p", {}, prompt));
    $("#stop").hidden = false;
  },
  onTurnEnd: () => ($("#stop").hidden = true),
  onText(chunk) {
    if (!appendToReply) {
      const element = appendEntry(h("div"));
      const renderBlocks = (blocks) => blocks.map((block) => renderBlock(block));
      appendToReply = createMarkdownStream((from, blocks) => patchChildren(element, renderBlocks(blocks), from));
    }
    appendToReply(chunk);
  },
  onToolUpdate(tool) {
    if (!rows.has(tool)) rows.set(tool, appendEntry(h("p")));
    rows.get(tool).textContent = `${formatToolLabel(tool)}: ${tool.status}`;
  },
  onPlan() {},
  requestPermission: (tool, options) =>
    new Promise((resolve) => {
      const createOptionButton = (option) =>
        h("button", { onclick: () => (card.remove(), resolve(option)) }, option.name);
      const card = appendEntry(h("p", {}, formatToolLabel(tool), ...options.map(createOptionButton)));
    }),
});

$("#composer").onsubmit = (event) => {
  event.preventDefault();
  if (agent.send($("textarea").value)) $("textarea").value = "";
};
$("textarea").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("#composer").requestSubmit();
};
$("#stop").onclick = () => agent.stop();
$("#paint").onclick = () => $("#swatch").classList.toggle("repainted");
$("#widen").onclick = () => document.body.classList.toggle("wide");
$("#copy").onclick = async () => {
  const written = navigator.clipboard.writeText("taken text");
  $("#copied").textContent = await written.then(
    () => "Text was taken",
    () => "Text was refused",
  );
};
for (const state of ["online", "offline"]) addEventListener(state, () => ($("#network").textContent = state));
localStorage.visits = Number(localStorage.visits ?? 0) + 1;
$("#visits").textContent = `number ${localStorage.visits}`;
$("#clock").textContent = new Date().toISOString().slice(11, 23);
