id: composer.draft
title: A draft is preserved through a turn and a permission request
why: Users write their next prompt while the agent works.
steps:
  - send: Run it
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - need: { ui: composer }
  - type: My {{draft}}
  - use: ask-once
  - if: { holds: [choose: allow_once, answered: result], else: [withdraw] }
  - use: { fragment: carry-on, with: { id: run, marker: "{{after}}" } }
  - end
  - not: { value: "" }
  - value: My {{draft}}
