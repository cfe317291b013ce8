- name: reload-repeats-text
  breaks: session.reload
  bug: After a reload, the running reply's text so far is rendered twice.
  patches:
    - file: chat.js
      find: "if (chats) this.#sidebar"
      replace: |
        const lastEnd = events.findLastIndex(({ type }) => type === "turn_ended");
        const twice = (event, index) => (event.type === "text" && index > lastEnd ? [{ ...event, message: -event.message }, event] : event);
        if (cwd && performance.getEntriesByType("navigation")[0].type === "reload") events = events.flatMap(twice);
        if (chats) this.#sidebar

- name: replays-twice
  breaks: session.replay
  bug: When a conversation is reopened, each of its finished replies is rendered twice.
  patches:
    - file: chat.js
      find: "if (chats) this.#sidebar"
      replace: |
        const lastEnd = cwd ? events.findLastIndex(({ type }) => type === "turn_ended") : -1;
        events = events.flatMap((event, index) => {
          this.isReady ||= event.type === "ready";
          return event.type === "text" && (!this.isReady || index < lastEnd) ? [{ ...event, message: -event.message }, event] : event;
        });
        if (chats) this.#sidebar

- name: shared-draft
  breaks: session.isolation
  bug: All chats share one draft, which follows the user into the next.
  patches:
    - { file: composer.js, find: "`draft ${chat}`", replace: '"draft"' }

- name: oldest-page-only
  breaks: session.history
  bug: Only the first few hundred messages of a long conversation are rendered.
  css: ".thread > :nth-child(n + 301) { display: none }"
