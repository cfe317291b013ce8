/** @import { SavedSession, Summary } from "./types.js" */
import { createButton, h, setChildren } from "./dom.js";
import { createIcon } from "./icons.js";

/**
 * Returns the URL of a chat.
 * @param {string} chat
 * @param {string} [session] One of the agent's saved sessions, for the chat to load.
 */
export function getChatUrl(chat, session) {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  return `/?${new URLSearchParams({ token, chat, ...(session && { session }) })}`;
}

/** The list of chats: a column in a wide window, a drawer in a narrow one. */
export class Sidebar {
  #list = h("ul");
  element = h("nav", { className: "sidebar", popover: "auto", ariaLabel: "Chats" }, h("h2", {}, "Chats"), this.#list);
  toggle = Object.assign(
    createButton("quiet drawer-toggle", () => {}, createIcon("menu", "Chats")),
    { popoverTargetElement: this.element },
  );
  /** @type {Summary[]} */
  #chats = [];
  /** @type {Map<string, SavedSession>} */
  #saved = new Map();
  /** Rows are reused, so that an update does not move focus or lose a click. @type {Map<string, HTMLElement>} */
  #rows = new Map();
  #selected = "";
  #onTitle;

  /**
   * @param {(url: string) => void} navigate
   * @param {(title: string | undefined) => void} onTitle Called with the selected chat's title.
   */
  constructor(navigate, onTitle) {
    this.#onTitle = onTitle;
    this.#list.onclick = (event) => {
      const row = event.target instanceof Element && event.target.closest("a");
      if (!row || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.element.hidePopover();
      navigate(row.href);
    };
  }

  /** @param {string} id */
  select(id) {
    this.#selected = id;
    this.#render();
  }

  /** @param {Summary[]} chats */
  setChats(chats) {
    this.#chats = chats;
    this.#render();
  }

  /** @param {SavedSession[]} sessions */
  addSaved(sessions) {
    for (const session of sessions) this.#saved.set(session.sessionId, session);
    this.#render();
  }

  #render() {
    const loaded = new Map(this.#chats.map((chat) => [chat.session, chat]));
    const getTitle = (/** @type {Summary} */ chat) =>
      (chat.id === `saved-${chat.session}` && this.#saved.get(chat.session ?? "")?.title) || chat.title;
    const saved = [...this.#saved.values()].filter(({ sessionId }) => !loaded.has(sessionId));
    const rows = new Set([
      ...this.#chats.map((chat) => this.#updateRow(chat.id, getTitle(chat), chat.activity)),
      ...saved.map(({ sessionId, title }) =>
        this.#updateRow(`saved-${sessionId}`, title ?? "Untitled", "idle", sessionId),
      ),
    ]);
    for (const [id, row] of this.#rows) if (!rows.has(row) && this.#rows.delete(id)) row.remove();
    let next = this.#list.firstElementChild;
    for (const row of rows) {
      if (row === next) next = row.nextElementSibling;
      else this.#list.insertBefore(row, next);
    }
    const selected = this.#chats.find((chat) => chat.id === this.#selected);
    this.#onTitle(selected && getTitle(selected));
  }

  /**
   * @param {string} id
   * @param {string} title
   * @param {Summary["activity"]} activity
   * @param {string} [session]
   */
  #updateRow(id, title, activity, session) {
    const row = this.#rows.get(id) ?? h("li", {}, h("a", { href: getChatUrl(id, session) }));
    this.#rows.set(id, row);
    const anchor = /** @type {HTMLElement} */ (row.firstElementChild);
    if (anchor.title !== title) setChildren(anchor, title).title = title;
    anchor.ariaCurrent = id === this.#selected ? "page" : null;
    anchor.dataset.activity = activity;
    return row;
  }
}
