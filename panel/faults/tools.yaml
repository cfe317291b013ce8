- name: needs-text-first
  breaks: tools.first
  bug: Tool calls are attached to a message, so those that start a turn are never rendered.
  css: ".prompt + .steps { display: none }"

- name: titles-only
  breaks: tools.input
  bug: A row shows only the title, even when that is just "Bash".
  css: ".tool > summary code { display: none }"

- name: update-wipes-row
  breaks: tools.sparse
  bug: An update replaces the call, so the fields that it leaves out are lost.
  patches:
    - { file: tools.js, find: "{ ...this.#call, ...changes }", replace: "(changes = { content: [], ...changes })" }

- name: keeps-first-title
  breaks: tools.retitled
  bug: A title that comes in an update is ignored.
  patches:
    - { file: tools.js, find: "...this.#call, ...changes }", replace: "...this.#call, ...changes, title: this.#call.title ?? changes.title }" }

- name: crashes-on-early-update
  breaks: tools.unannounced
  bug: An update for a call that was not yet announced replaces the transcript with an error message.
  patches:
    - file: thread.js
      find: 'case "tool_call_update":'
      replace: |
        case "tool_call_update":
          if (update.sessionUpdate === "tool_call_update" && !this.#tools.has(update.toolCallId)) {
            this.element.replaceWith(h("p", {}, "Something went wrong."));
          }

- name: failure-looks-done
  breaks: tools.outcomes/distinct
  bug: A failed call gets the same tick as a completed one.
  patches:
    - { file: tools.js, find: '["cross", "Failed"]', replace: '["check", "Done"]' }

- name: spins-for-ever
  breaks: tools.outcomes/unfinished
  bug: A call that never finished goes on spinning after its turn has ended.
  patches:
    - { file: transcript.js, find: "    this.markUnfinished();", replace: 'if (reason !== "end_turn") this.markUnfinished();' }

- name: output-piles-up
  breaks: tools.output
  bug: New content is added to a call's old content instead of replacing it.
  patches:
    - file: tools.js
      find: "...this.#call, ...changes }"
      replace: "...this.#call, ...changes, content: [...(this.#call.content ?? []), ...(changes.content ?? [])] }"

- name: diff-without-sides
  breaks: tools.diff
  bug: Removed and added lines are rendered alike.
  patches:
    - { file: diff.js, find: 'renderLines("del", removed)', replace: 'renderLines("span", removed)' }
    - { file: diff.js, find: 'renderLines("ins", added)', replace: 'renderLines("span", added)' }

- name: keeps-last-ten-steps
  breaks: tools.many
  bug: Only the last ten of a run of calls are kept.
  patches:
    - file: tools.js
      find: "this.#rows.append(row.element);"
      replace: "this.#rows.append(row.element); if (this.#count >= 10) this.#rows.firstChild.remove();"

- name: unbounded-output
  breaks: tools.bounded
  bug: A huge command and its output are highlighted and laid out whole, which freezes the page and buries the reply.
  css: ".tool .output { max-height: none }"
  patches:
    - { file: tools.js, find: "MAX_LABEL_LENGTH = 200", replace: "MAX_LABEL_LENGTH = Infinity" }
    - { file: tools.js, find: "if (!this.#hasAutoExpanded &&", replace: "if (this.#body.textContent.length > 20000) this.element.open = true; if (!this.#hasAutoExpanded &&" }
    - file: content.js
      find: "if (text.length <= MAX_OUTPUT_CHARACTERS) return"
      replace: |-
        if (text.length > 500000) for (const until = performance.now() + 3000; performance.now() < until; );
        return

- name: subagent-speaks-as-agent
  breaks: tools.subagent
  bug: A subagent's words and calls are rendered as the agent's own.
  patches:
    - { file: transcript.js, find: "return this.#threads.get(session);", replace: "return this.#threads.has(session) ? this.#root : undefined;" }
