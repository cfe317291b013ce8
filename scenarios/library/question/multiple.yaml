id: question.multiple
title: The agent receives every value of a multiple choice, and the free text
why: If only the first value is sent, the agent does only part of the task.
needs: [questions]
steps:
  - send: Check it
  - question:
      message: What should be run?
      fields:
        checks:
          title: Checks
          multiple: true
          options: [{ value: lint, title: "Lint {{lint}}" }, { value: unit, title: "Unit {{unit}}" }, { value: load, title: "Load {{load}}" }]
        note: { title: "Remark {{note}}" }
  - click: "{{lint}}"
  - click: "{{load}}"
  - use: { fragment: go-to-field, with: { field: "{{note}}" } }
  - type: { text: only on main, into: { field: "{{note}}" } }
  - screenshot: filled
  - click: { ui: submit }
  - answered: { with: accept, content: { checks: [lint, load], note: only on main } }
  - end
