id: question.decline
title: Skip sends `decline` and Dismiss sends `cancel`, both without partial answers
why: Options that the user selected and then abandoned are not an answer.
needs: [questions]
fragments:
  half-answer:
    params: { option: null }
    steps:
      - send: Ask me
      - question:
          message: What should be run?
          fields: { checks: { title: Checks, multiple: true, options: [{ value: lint, title: "Lint {{option}}" }, unit] } }
      - click: "{{option}}"
  dismiss:
    - click: { ui: dismiss }
    - answered: { with: cancel, content: {}, for: 200ms }
steps:
  - use: { fragment: half-answer, with: { option: "{{first}}" } }
  - if:
      holds: [enabled: { ui: skip }]
      then:
        - click: { ui: skip }
        - answered: { with: decline, content: {}, for: 200ms }
        - end
        - use: { fragment: half-answer, with: { option: "{{second}}" } }
        - if: { holds: [enabled: { ui: dismiss }], then: [use: dismiss], else: [withdraw] }
      else: [need: { ui: dismiss }, use: dismiss]
  - end
