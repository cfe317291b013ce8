id: question.ordered
title: Answers to several questions survive going back and collapsing the form, and are sent once, together
why: The user should not have to answer twice, or find that only some answers were sent.
needs: [questions]
steps:
  - send: Ask me
  - question:
      message: Three things to settle
      fields:
        a: { title: Colour, options: [{ value: red, title: "Red {{red}}" }, { value: blue, title: "Blue {{blue}}" }] }
        b: { title: Size, options: [{ value: small, title: "Small {{small}}" }, { value: large, title: "Large {{large}}" }] }
        c: { title: Shape, options: [{ value: round, title: "Round {{round}}" }, { value: flat, title: "Flat {{flat}}" }] }
  - click: "{{blue}}"
  - use: { fragment: go-to-option, with: { option: "{{large}}" } }
  - click: "{{large}}"
  - use: { fragment: go-to-option, with: { option: "{{flat}}" } }
  - if:
      holds: [enabled: { ui: back }]
      then: [click: { ui: back }, present: "{{large}}", use: { fragment: go-to-option, with: { option: "{{flat}}" } }]
  - if:
      holds: [enabled: { ui: collapse }]
      then: [click: { ui: collapse }, click: { ui: collapse }]
  - unanswered
  - click: "{{flat}}"
  - screenshot: filled
  - use: submit-answers
  - answered: { with: accept, content: { a: blue, b: large, c: flat }, for: 200ms }
  - end
