id: turn.one-end
title: A duplicate prompt response does not end the next turn
why: A turn that is ended by a stale frame looks finished while the agent is still working.
fragments:
  end-twice:
    - end
    - end: { again: true }
    - send: Go on
    - use: { fragment: line, with: { marker: "{{second}}" } }
    - end: { again: true }
    - use: { fragment: line, with: { marker: "{{third}}" } }
    - see: { text: ["{{first}}", "{{second}}"], count: 1 }
steps:
  - send: Begin
  - use: { fragment: line, with: { marker: "{{first}}" } }
  # A UI without a busy indicator is checked only for its text.
  - if:
      holds: [not: idle]
      then: [use: end-twice, not: idle]
      else: [use: end-twice]
  - end
