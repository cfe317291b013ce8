- name: always-means-once
  breaks: permission.options
  bug: Every allow button sends the first allow option, and every reject button the first reject.
  patches:
    - file: permission.js
      find: "optionId: option.optionId"
      replace: "optionId: options.find(({ kind }) => kind[0] === option.kind[0]).optionId"

- name: denial-looks-allowed
  breaks: permission.reject
  bug: A denied request leaves the same line as an allowed one.
  patches:
    - file: permission.js
      find: "option.optionId === result.outcome?.optionId"
      replace: 'result.outcome?.optionId !== undefined && option.kind.startsWith("allow")'

- name: needs-a-tool-row
  breaks: permission.unannounced
  bug: A request is rendered inside its tool's row, so one for a tool that was never reported is not rendered.
  patches:
    - { file: thread.js, find: "  markUnfinished() {\n    for", replace: "  hasToolCall(id) { return this.#tools.has(id); }\n  markUnfinished() {\n    for" }
    - file: chat.js
      find: 'case "permission": {'
      replace: 'case "permission": { if (!transcript.getThread(event.session)?.hasToolCall(event.params.toolCall.toolCallId)) return;'

- name: one-request-slot
  breaks: permission.parallel
  bug: A second request replaces the first, which can then never be answered.
  patches:
    - { file: requests.js, find: "this.#cards.append(", replace: "this.#cards.replaceChildren(" }

- name: remembers-request-ids
  breaks: permission.consecutive
  bug: A request whose id was used before is taken for one that is already answered.
  frames: { from: agent, when: { /method: session/request_permission }, repeating: /id, then: drop }

- name: double-click-answers-two
  breaks: permission.once
  bug: The next request slides under the pointer, and the second half of a double click answers it.
  css: ".permission ~ .permission { display: none }"
  patches:
    - { file: requests.js, find: "DOUBLE_CLICK_MS = 500", replace: "DOUBLE_CLICK_MS = 0" }
    - { file: permission.js, find: "selectOption, option.name)", replace: "() => selectOption() && element.remove(), option.name)" }

- name: times-out-requests
  breaks: permission.patient
  bug: A request that nobody answers for two seconds is cancelled.
  patches:
    - file: permission.js
      find: "const heading ="
      replace: 'setTimeout(() => answer({ outcome: { outcome: "cancelled" } }), 2000); const heading ='

- name: stop-strands-request
  breaks: permission.cancel
  bug: Stop clears an open request from the page, but never answers it.
  frames: { from: panel, when: { /result/outcome/outcome: cancelled }, then: drop }

- name: focuses-allow
  breaks: permission.focus/safe
  bug: A request focuses its first button, so the next space that the user types approves it.
  patches:
    - file: requests.js
      find: "this.#cards.append(request.element);"
      replace: 'this.#cards.append(request.element); request.element.querySelector(".decision")?.focus();'

- name: steals-focus
  breaks: permission.focus/stays
  bug: A request takes the focus from the composer.
  patches:
    - file: requests.js
      find: "this.#cards.append(request.element);"
      replace: |
        this.#cards.append(request.element);
        if (request.element.matches(".permission")) Object.assign(request.element, { tabIndex: -1 }).focus();

- name: buttons-off-screen
  breaks: permission.reachable
  bug: A long command pushes the choices out of a card that does not scroll.
  css: ".operation { max-height: none; overflow: visible } .requests { flex-direction: column; overflow: clip }"

- name: reload-loses-request
  breaks: permission.reload
  bug: After a reload an open request is gone, and the agent waits forever.
  patches:
    - file: chat.js
      find: "if (chats) this.#sidebar"
      replace: |
        const reloaded = cwd && performance.getEntriesByType("navigation")[0].type === "reload";
        if (reloaded) events = events.filter(({ type }) => type !== "permission");
        if (chats) this.#sidebar

- name: stale-in-other-window
  breaks: permission.elsewhere
  bug: A request that another window has answered stays actionable.
  patches:
    - file: chat.js
      find: 'this.#send({ type: "answer", request, result })'
      replace: '(this[request] = "answered here") && this.#send({ type: "answer", request, result })'
    - file: chat.js
      find: "if (chats) this.#sidebar"
      replace: |
        if (!cwd) events = events.filter(({ by, request }) => by !== "user" || this[request]);
        if (chats) this.#sidebar

- name: auto-approve-unwired
  breaks: permission.auto
  bug: The Auto approve switch moves, and changes nothing.
  patches:
    - { file: settings.js, find: 'this.#send({ type: "auto_approve", on })', replace: "true" }
