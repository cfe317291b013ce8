/** @import { Terminal } from "./types.js" */
import { h, setChildren } from "./dom.js";

/** The output of the commands that the service runs for the agent, which tool calls embed by id. */
export class Terminals {
  /** @type {Map<string, Terminal>} */
  #states = new Map();
  /** @type {Map<string, HTMLElement[]>} */
  #views = new Map();

  /** @param {string} id */
  createView(id) {
    const view = h("pre", "output terminal");
    this.#views.set(id, [...(this.#views.get(id) ?? []).filter((other) => other.isConnected), view]);
    return this.#render(view, this.#states.get(id));
  }

  /** @param {Terminal} state */
  update(state) {
    this.#states.set(state.id, state);
    for (const view of this.#views.get(state.id) ?? []) this.#render(view, state);
  }

  /**
   * @param {HTMLElement} view
   * @param {Terminal | undefined} state
   */
  #render(view, state) {
    const exitLabel = state?.exit && (state.exit.exitCode === null ? "Killed" : `Exit code ${state.exit.exitCode}`);
    return setChildren(
      view,
      h("span", {}, state?.output || (!exitLabel && "No output yet"), exitLabel && h("span", "exit", exitLabel)),
    );
  }
}
