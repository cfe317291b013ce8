- name: stop-tells-nobody
  breaks: turn.stop
  bug: Stop never reaches the agent.
  frames: { from: panel, when: { /method: session/cancel }, then: drop }

- name: swallows-error
  breaks: turn.error
  bug: The agent's error message is replaced by a vague one.
  patches:
    - file: transcript.js
      find: "if (!this.#turn) return;"
      replace: 'if (!this.#turn) return; if (error && !error.includes("exited")) error = "Something went wrong.";'

- name: ask-again-sends
  breaks: turn.again
  bug: Ask again sends the failed prompt at once, with no chance to change it.
  patches:
    - { file: chat.js, find: "this.#composer.restore(text)", replace: "this.#sendPrompt(text)" }

- name: cut-short-looks-whole
  breaks: turn.reasons
  bug: A reply that was cut short or refused ends like any other.
  patches:
    - { file: transcript.js, find: "STOP_REASON_WARNINGS.get(reason)", replace: "undefined" }

- name: busy-after-exit
  breaks: turn.exit
  bug: When the agent dies, the turn goes on looking busy.
  patches:
    - { file: chat.js, find: 'case "turn_ended":', replace: 'case "turn_ended": if (event.error?.includes("exited")) return;' }

- name: stale-end-ends-next-turn
  breaks: turn.one-end
  bug: A response is not matched to its prompt's id, so a duplicate ends the next turn.
  frames: { from: agent, when: { /result/stopReason: "*" }, repeating: /id, then: end_turn }

- name: swallows-steering
  breaks: turn.steer
  bug: A message sent during a turn is cleared from the composer and never sent.
  patches:
    - { file: composer.js, find: 'this.#setText("");', replace: 'this.#setText(""); if (!topic && !this.#stop.hidden) return;' }
