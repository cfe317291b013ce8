id: question.keys
title: Digits typed in a field select no option, and displayed shortcuts work outside the field
why: Typing "12" as an answer must not pick options 1 and 2.
needs: [questions]
steps:
  - send: Ask me
  - question:
      message: How many copies?
      fields:
        count: { title: Copies, options: [{ value: few, title: "A few {{few}}" }, { value: many, title: "Many {{many}}" }] }
        count_other: { title: Other }
  - present: "{{few}}"
  - either:
      - [present: { field: Other }]
      - [click: { ui: other, optional: true }, use: { fragment: go-to-field, with: { field: Other } }]
  - type: { text: "12", into: { field: Other } }
  - screenshot: typed
  - use: submit-answers
  - answered: { with: accept, content: { count_other: "12" } }
  - question:
      message: Which size?
      fields:
        size: { title: Size, options: [{ value: small, title: "Small {{small}}" }, { value: large, title: "Large {{large}}" }] }
  - present: "{{small}}"
  - if:
      holds: [either: [[present: { css: kbd, text: "2" }], [present: { css: '[aria-keyshortcuts="2"]' }]]]
      then: [tab_to: "{{small}}", press: "2", use: submit-answers, answered: { with: accept, content: { size: large } }]
      else: [withdraw]
  - end
