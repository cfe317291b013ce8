- name: sends-option-title
  breaks: question.single
  bug: A choice is answered with its title instead of its value.
  patches:
    - file: fields.js
      find: "getSelectedChoices().map((choice) => choice.const)"
      replace: 'getSelectedChoices().map((choice) => (property.type === "string" ? choice.title : choice.const))'

- name: sends-first-choice-only
  breaks: question.multiple
  bug: Of several ticked choices, only the first is sent.
  patches:
    - { file: fields.js, find: "values.map(String)", replace: "values.slice(0, 1)" }

- name: numbers-as-text
  breaks: question.types
  bug: A number is sent as the string that was typed.
  patches:
    - { file: fields.js, find: "input.valueAsNumber", replace: "input.value" }

- name: back-forgets-answers
  breaks: question.ordered
  bug: Going back to a question clears the answers.
  patches:
    - { file: question.js, find: "this.#goToStep(this.#step - 1)", replace: "(this.element.reset(), this.#goToStep(this.#step - 1))" }

- name: skip-submits
  breaks: question.decline
  bug: Skip accepts the form with whatever has been filled in.
  patches:
    - file: question.js
      find: '() => answer({ action: "decline" }), "Skip"'
      replace: '() => answer({ action: "accept", content: Object.fromEntries(this.#fields.flatMap((field) => field.getEntries())) }), "Skip"'

- name: digits-pick-options
  breaks: question.keys
  bug: The number shortcuts also fire while the user types in a text field.
  patches:
    - { file: question.js, find: "if (isTyping || ", replace: "if (" }
    - { file: question.js, find: "this.#fields[this.#step]?.element.querySelector(`", replace: "this.element.querySelector(`" }
    - { file: question.js, find: " || !input.checkVisibility()", replace: "" }
    - { file: question.js, find: "    input.focus();", replace: "" }

- name: discusses-without-question
  breaks: question.discuss
  bug: The message about a question reaches the agent without the question.
  patches:
    - { file: composer.js, find: "this.#onPrompt(topic ?", replace: "this.#onPrompt(false ?" }

- name: prefetches-url
  breaks: question.url
  bug: The URL is fetched for a preview before the user has agreed.
  without_policy: true
  patches:
    - file: question.js
      find: "this.#question = params;"
      replace: 'this.#question = params; if (params.url) fetch(params.url, { mode: "no-cors" }).catch(() => {});'
