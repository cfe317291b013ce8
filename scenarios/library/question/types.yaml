id: question.types
title: Answers have the correct JSON types, and a form with an empty required field is not sent
why: An agent that gets "3" for 3, or nothing for a required field, fails far from the cause.
needs: [questions]
steps:
  - send: Set it up
  - question:
      message: How should it be set up?
      fields:
        alerts: { title: "Alerts {{alerts}}", type: boolean }
        copies: { title: "Copies {{copies}}", type: integer, min: 1, max: 9 }
        name: { title: "Name {{name}}", required: true }
  - see: "{{alerts}}"
  - either:
      - [present: "Yes"]
      - [present: { field: "{{alerts}}" }]
  - if: { holds: [present: "Yes"], then: [click: "Yes"], else: [click: { field: "{{alerts}}" }] }
  - use: { fragment: go-to-field, with: { field: "{{copies}}" } }
  - type: { text: "3", into: { field: "{{copies}}" } }
  - use: { fragment: go-to-field, with: { field: "{{name}}" } }
  - click: { ui: submit, optional: true }
  - unanswered: { for: 300ms }
  - type: { text: blue, into: { field: "{{name}}" } }
  - screenshot: filled
  - click: { ui: submit }
  - answered: { with: accept, content: { alerts: true, copies: 3, name: blue } }
  - end
