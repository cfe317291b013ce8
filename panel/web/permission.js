/** @import { Closed, PermissionOption, Request, Result, ToolCall } from "./types.js" */
/** @import { Terminals } from "./terminals.js" */
import { renderNote, renderOutput } from "./content.js";
import { createButton, h } from "./dom.js";
import { createIcon } from "./icons.js";
import { getToolLabel, getToolTarget, renderToolDetails } from "./tools.js";

/**
 * Creates the card for a permission request. It grows upward, so its buttons do not move when the details expand.
 * @param {ToolCall} call
 * @param {PermissionOption[]} options
 * @param {Terminals} terminals
 * @param {(result: Result) => boolean} answer
 * @returns {Request}
 */
export function createPermissionCard(call, options, terminals, answer) {
  const { title } = getToolLabel(call);
  const target = getToolTarget(call);
  const details = renderToolDetails(call, terminals);
  const operation = h(
    "div",
    "operation",
    h("p", "title", title),
    !title.includes(target) && renderOutput(target),
    details.length > 0 && h("details", {}, h("summary", {}, "Details"), h("div", "tool-body", ...details)),
  );
  const optionButtons = options.map((option) => {
    const selectOption = () => answer({ outcome: { outcome: "selected", optionId: option.optionId } });
    return createButton(option.kind === "allow_once" ? "decision primary" : "decision", selectOption, option.name);
  });
  const heading = h("h2", {}, createIcon("shield"), "Permission needed");
  const element = h(
    "section",
    { className: "card permission", ariaLabel: "Permission request" },
    heading,
    operation,
    h("div", "actions", ...optionButtons),
  );
  return { element, renderOutcome: (closed) => renderOutcome(title, options, closed) };
}

/**
 * @param {string} title
 * @param {PermissionOption[]} options
 * @param {Closed} closed
 */
function renderOutcome(title, options, { by, result }) {
  const selected = options.find((option) => option.optionId === result.outcome?.optionId);
  const subject = h("span", "muted", ` · ${title}`);
  if (!selected) return renderNote("dash", "Request cancelled", subject);
  if (by === "auto") return renderNote("check", "Approved automatically", subject);
  return renderNote(
    selected.kind.startsWith("allow") ? "check" : "cross",
    "You chose ",
    h("b", {}, selected.name),
    subject,
  );
}
