id: session.isolation
title: Text, requests and drafts stay in their own conversation
why: A user who approves a request in the wrong conversation lacks its context.
steps:
  - send: Run the long job
  - use: { fragment: line, with: { marker: "{{old}}" } }
  - need: { ui: new_chat }
  - if: { holds: [enabled: { ui: composer }], then: [type: "My {{draft}}"] }
  - click: { ui: new_chat }
  - if:
      holds: [hover: { ui: composer }, not_see: "{{old}}"]
      else: [skip: one click on the new chat control does not lead to an empty conversation]
  - not: { value: { contains: "{{draft}}" } }
  - session: second
  - send: Start afresh
  - session: main
  # A UI may have closed the old session.
  - if:
      holds:
        - say: "Step {{more}} is next.\n\n"
        - use: ask-once
  - session: second
  - use: { fragment: line, with: { marker: "{{new}}" } }
  - not_see: ["{{old}}", "{{more}}"]
  - not: { enabled: { choice: allow_once } }
  - end
