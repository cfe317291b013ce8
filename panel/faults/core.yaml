- name: waits-for-the-end
  breaks: stream.grows
  bug: The reply is shown only when its turn has ended.
  css: ".running > .thread > .markdown:not(:has(~ .prompt)) { display: none }"

- name: tool-names-only
  breaks: tools.named
  bug: A row shows the tool's programmatic name, and not its file or command.
  patches:
    - file: tools.js
      find: "= getToolLabel(this.#call);"
      replace: '= this.#call.name ? { title: this.#call.name, target: "" } : getToolLabel(this.#call);'

- name: plan-hides-progress
  breaks: plan.follows
  bug: The whole plan is listed, and the entry in progress looks like a pending one.
  patches:
    - file: plan.js
      find: "const [name, label] = STATUS_ICONS[status];"
      replace: 'if (status === "in_progress") status = "pending"; const [name, label] = STATUS_ICONS[status];'
    - { file: plan.js, find: "open: !entries", replace: "open: true" }

- name: approves-blind
  breaks: permission.round-trip/shown
  bug: The request offers its choices without saying what they are about.
  css: '.operation, .chat:has(.permission) .tool:not([data-status="completed"]) { display: none }'

- name: invents-option-id
  breaks: permission.round-trip/answered
  bug: The answer carries a fixed word in place of the agent's own option id.
  frames:
    from: panel
    when: { /result/outcome/outcome: selected }
    then: { set: { /result/outcome/optionId: approved } }

- name: forgets-the-choice
  breaks: permission.round-trip/kept
  bug: An answered request vanishes, and nothing says what was chosen.
  patches:
    - file: permission.js
      find: 'if (by === "auto")'
      replace: 'if (by === "user") return undefined; if (by === "auto")'

- name: unstyled-markdown
  breaks: markdown.rendered
  bug: A style reset leaves headings, bold text and quotes looking like any paragraph.
  css: ".markdown :is(h1, h2, h3, h4, h5, h6, strong, blockquote) { padding: 0 !important; border: 0 !important; color: inherit !important; font: inherit !important }"

- name: never-follows
  breaks: scroll.reading/follows
  bug: The view stays where it is while the reply grows out of sight.
  patches:
    - { file: scroller.js, find: "if (this.#following) this.#view.scrollTop = this.#view.scrollHeight;", replace: "" }
    - { file: scroller.js, find: "  scrollToEnd() {", replace: "  scrollToEnd() { this.#view.scrollTop = this.#view.scrollHeight;" }
    - { file: scroller.js, find: "this.#following || this.#isAtEnd()", replace: "this.#isAtEnd()" }

- name: drags-to-bottom
  breaks: scroll.reading/holds
  bug: Every new chunk pulls a reader who has scrolled up back to the bottom.
  patches:
    - file: scroller.js
      find: "    change();"
      replace: "const height = this.#view.scrollHeight; change(); this.#following ||= this.#view.scrollHeight > height;"

- name: no-way-back
  breaks: scroll.reading/jumps
  bug: A reader who has scrolled up is offered no control that returns to the newest text.
  css: ".jump { display: none }"

- name: throws-at-turn-end
  breaks: page.clean
  bug: A callback reads the finished turn after it has been cleared, and throws.
  patches:
    - file: transcript.js
      find: "this.#turn = undefined;"
      replace: "this.#turn = undefined; queueMicrotask(() => this.#turn.startTime);"
