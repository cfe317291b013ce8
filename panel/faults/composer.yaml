- name: flattens-lines
  breaks: composer.exact
  bug: The line breaks in a prompt become spaces.
  patches:
    - { file: composer.js, find: "const text = this.#input.value;", replace: 'const text = this.#input.value.replaceAll("\n", " ");' }

- name: sends-mid-composition
  breaks: composer.ime
  bug: The Enter that confirms an input method's word also sends the message.
  patches:
    - { file: composer.js, find: "if (event.isComposing || event.keyCode === IME_KEY_CODE) return;", replace: "" }

- name: turn-end-clears-draft
  breaks: composer.draft
  bug: The composer is cleared when the turn ends, not when the message is sent.
  patches:
    - file: composer.js
      find: "this.#stop.hidden = !running;"
      replace: 'this.#stop.hidden = !running; if (this.wasRunning && !running) this.#input.value = ""; this.wasRunning = running;'
