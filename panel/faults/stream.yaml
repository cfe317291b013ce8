- name: drops-repeated-chunks
  breaks: stream.exact
  bug: A chunk equal to the one before is taken for a duplicate, so 1000 becomes 100.
  frames:
    from: agent
    when: { /params/update/sessionUpdate: agent_message_chunk }
    repeating: /params/update/content
    then: drop

- name: text-above-tools
  breaks: stream.order
  bug: Text that follows a tool call joins the text before it.
  patches:
    - file: thread.js
      find: "this.#message.view.apply(change);"
      replace: |
        const { element } = this.#message.view;
        if (element.previousElementSibling?.matches(".markdown + .steps")) element.previousElementSibling.before(element);
        this.#message.view.apply(change);

- name: mojibake
  breaks: stream.unicode
  bug: The reply's bytes are read as Latin-1.
  patches:
    - file: markdown.js
      find: "innerHTML: html"
      replace: 'innerHTML: new TextDecoder("latin1").decode(new TextEncoder().encode(html))'

- name: thinks-aloud
  breaks: stream.thought
  bug: Reasoning is rendered as if it were the reply.
  patches:
    - { file: thread.js, find: "thought ? renderReasoning(view.element) : view.element", replace: "view.element" }

- name: no-sign-of-life
  breaks: stream.live
  bug: A running turn and an ended one look the same.
  css: ".status, .ending, .markdown ::after, .sidebar a::after { display: none !important }"
  patches:
    - { file: composer.js, find: "this.#stop.hidden = !running;", replace: "" }

- name: loses-selection
  breaks: stream.selection
  bug: Every chunk puts the whole transcript into the page again, which clears the selection.
  patches:
    - file: chat.js
      find: "if (chats) this.#sidebar"
      replace: |
        const { element } = this.#transcript.getThread(null);
        if (events.some(({ type }) => type === "text")) element.append(...element.childNodes);
        if (chats) this.#sidebar

- name: lags-behind
  breaks: stream.latency
  bug: Everything is rendered three seconds after it arrives.
  patches:
    - file: connection.js
      find: "this.#handleBatch(JSON.parse(data))"
      replace: "setTimeout(() => this.#handleBatch(JSON.parse(data)), 3000)"

- name: chokes-on-long-replies
  breaks: stream.long
  bug: Once a reply is long, laying it out again freezes the page for seconds at a time.
  patches:
    - file: markdown.js
      find: "if (restart) this.#lastSettled = undefined;"
      replace: |
        if (restart) this.#lastSettled = undefined;
        if (this.element.textContent.length + settled.length + open.length > 6000 && performance.now() > (this.nextFreezeTime ?? 0)) {
          for (const until = performance.now() + 2000; performance.now() < until; );
          this.nextFreezeTime = performance.now() + 300;
        }

- name: misses-the-end
  breaks: stream.live
  bug: The agent's end of a turn is never noticed, so the turn runs forever.
  frames: { from: agent, when: { /result/stopReason: "*" }, then: drop }
