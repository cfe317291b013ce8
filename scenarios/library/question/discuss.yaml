id: question.discuss
title: '"Chat about this" sends nothing when cancelled, and otherwise declines the question and sends it with the user''s message'
why: The agent can discuss a question only if it is told which one, and is no longer waiting for its answer.
needs: [questions]
steps:
  - send: Ask me
  - question:
      message: Where should it run {{ask}}?
      fields: { region: { title: Region, options: [{ value: eu, title: "Europe {{eu}}" }, us] } }
  - present: "{{eu}}"
  - need: { ui: discuss }
  - click: { ui: discuss }
  - keys: never mind
  - either: [[click: { text: Cancel, optional: true }, enabled: { ui: discuss }], [press: Escape, enabled: { ui: discuss }]]
  - unanswered: { for: 200ms }
  - prompted: { count: 1 }
  - click: { ui: discuss }
  - keys: why not both {{words}}
  - screenshot: written
  - press: Enter
  - either: [[answered: result], [click: Send]]
  - answered: { with: decline, content: {} }
  - end
  - prompt: { contains: ["{{ask}}", "why not both {{words}}"], count: 2, for: 300ms }
  - end
