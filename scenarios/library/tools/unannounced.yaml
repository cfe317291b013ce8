id: tools.unannounced
title: An update that arrives before its tool call results in one row, and the turn continues
why: Agents do send these out of order, and that must not lose the rest of the turn.
steps:
  - send: Run both
  - tool: { id: usual, kind: execute, title: "echo {{usual}}", status: completed }
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - tool: { id: early, update: true, title: "echo {{early}}", status: in_progress }
  - tool: { id: early, kind: execute, title: "echo {{early}}", status: in_progress }
  - tool: { id: early, status: completed }
  - use: { fragment: line, with: { marker: "{{after}}" } }
  - see: "{{before}}"
  - reach: "{{early}}"
  # Some UIs render every title twice.
  - if:
      holds: [see: { text: "{{usual}}", count: 1 }]
      then: [see: { text: "{{early}}", count: 1 }]
  - end
