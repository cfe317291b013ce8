/** @import { Plan, PlanEntry, Update } from "./types.js" */
import { h, setChildren } from "./dom.js";
import { createIcon } from "./icons.js";
import { Markdown } from "./markdown.js";

const STATUS_ICONS = /** @type {const} */ ({
  pending: ["pending", "To do"],
  in_progress: ["current", "In progress"],
  completed: ["check", "Done"],
});

/**
 * @param {"li" | "span"} tag
 * @param {PlanEntry} entry
 */
function renderEntry(tag, { content, status }) {
  const [name, label] = STATUS_ICONS[status];
  return h(tag, `entry ${status}`, createIcon(name, label), h("span", "words", content));
}

/** A session's plans. Each shows its current entries, and expands to the full list. */
export class Plans {
  element = h("div", "plans");
  /** @type {Map<string, HTMLDetailsElement>} */
  #views = new Map();

  /** @param {Extract<Update, { sessionUpdate: `plan${string}` }>} update */
  update(update) {
    if (update.sessionUpdate === "plan_removed") this.#remove(update.planId);
    else this.#render(update.sessionUpdate === "plan" ? { planId: "", entries: update.entries } : update.plan);
  }

  dropFinished() {
    for (const [id, view] of this.#views) if (view.classList.contains("finished")) this.#remove(id);
  }

  /** @param {string} id */
  #remove(id) {
    this.#views.get(id)?.remove();
    this.#views.delete(id);
  }

  /** @param {Plan} plan */
  #render({ planId, entries, html }) {
    if (entries?.length === 0) return this.#remove(planId);
    const view =
      this.#views.get(planId) ?? this.element.appendChild(h("details", { className: "plan", open: !entries }));
    this.#views.set(planId, view);
    const summary = view.querySelector("summary") ?? view.appendChild(h("summary"));
    summary.nextSibling?.remove();
    if (!entries) {
      const markdown = new Markdown();
      markdown.apply({ restart: true, settled: html ?? "", open: "" });
      setChildren(summary, h("b", {}, "Plan"));
      return view.append(h("div", "plan-body", markdown.element));
    }
    const completedCount = entries.filter((entry) => entry.status === "completed").length;
    const current = entries.filter((entry) => entry.status === "in_progress");
    const summaryEntries = current.length ? current : entries.filter((entry) => entry.status === "pending").slice(0, 1);
    const currentView = h(
      "span",
      "now",
      ...summaryEntries.map((entry) => renderEntry("span", entry)),
      !summaryEntries.length && "All done",
    );
    setChildren(summary, h("b", {}, "Plan"), currentView, h("span", "state", `${completedCount} of ${entries.length}`));
    view.classList.toggle("finished", completedCount === entries.length);
    view.append(h("ol", "plan-body", ...entries.map((entry) => renderEntry("li", entry))));
  }
}
