id: permission.once
title: A double click answers one request, once
why: The second click must not approve a request that the user has not read.
fragments:
  double-click:
    params: { clicked: null, marker: null, other: null }
    steps:
      - choose: { option: allow_once, near: "{{marker}}", twice: true }
      - answered: { request: "{{clicked}}", with: allow_once }
      - unanswered: { request: "{{other}}", for: 500ms }
      - answered: { request: "{{clicked}}", with: allow_once }
      - screenshot: after
      - if: { holds: [choose: allow_once, answered: { request: "{{other}}" }] }
steps:
  - send: Run both
  - use: ask-twice
  - if:
      holds: [enabled: { choice: allow_once, near: "{{first}}" }]
      then: [use: { fragment: double-click, with: { clicked: first, marker: "{{first}}", other: second } }]
      else: [use: { fragment: double-click, with: { clicked: second, marker: "{{second}}", other: first } }]
  - end
