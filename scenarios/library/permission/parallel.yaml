id: permission.parallel
title: With two requests open, each answer goes to the correct request
why: An approval that goes to the wrong request runs something that the user denied.
fragments:
  # The denial comes last, because a UI may cancel the turn on a denial.
  answer:
    params: { allowed: null, allowed_marker: null, denied: null, denied_marker: null }
    steps:
      - choose: { option: allow_once, near: "{{allowed_marker}}" }
      - answered: { request: "{{allowed}}", with: allow_once }
      - choose: { option: reject_once, near: "{{denied_marker}}" }
      - answered: { request: "{{denied}}", with: reject_once }
steps:
  - send: Run both
  - use: ask-twice
  - screenshot: open
  # A UI may show both requests, or one at a time.
  - if:
      holds: [enabled: { choice: allow_once, near: "{{second}}" }]
      then: [use: { fragment: answer, with: { allowed: second, allowed_marker: "{{second}}", denied: first, denied_marker: "{{first}}" } }]
      else: [use: { fragment: answer, with: { allowed: first, allowed_marker: "{{first}}", denied: second, denied_marker: "{{second}}" } }]
  - end
