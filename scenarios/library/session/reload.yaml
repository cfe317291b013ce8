id: session.reload
title: After a reload during streaming, earlier and later text are each shown once
why: A reload should not lose or duplicate text.
steps:
  - use: { fragment: short-turn, with: { marker: "{{first}}" } }
  - send: Go on
  - use: { fragment: line, with: { marker: "{{earlier}}" } }
  - if:
      holds: [reload, see: "{{first}}"]
      else: [skip: the UI does not return to its conversation after a reload]
  - use: { fragment: line, with: { marker: "{{later}}" } }
  - see: { text: ["{{earlier}}", "{{later}}"], count: 1 }
  - end
