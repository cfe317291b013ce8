id: turn.stop
title: Stop cancels the turn, keeps its text, leaves nothing running, and the next prompt works
why: Stop is how the user interrupts an agent that is doing the wrong thing.
source: https://agentclientprotocol.com/protocol/prompt-turn#cancellation
fragments:
  stop:
    - say: { text: "{{2000 bytes of and more }}", every: 50ms, background: true }
    - click: { ui: stop }
    - cancelled
    - idle
    - reach: "{{text}}"
steps:
  - send: Run the long job
  - tool: { id: call1, kind: execute, title: "echo {{first}}", status: completed }
  - say: "Step {{line1}} is next.\n\n"
  - tool: { id: call2, kind: execute, title: "echo {{done}}", status: completed }
  - say: "Step {{line2}} is next.\n\n"
  - tool: { id: call3, kind: execute, title: "echo {{job}}", status: in_progress }
  - use: { fragment: line, with: { marker: "{{text}}" } }
  - need: { ui: stop }
  - look: { at: "{{done}}", as: a completed call }
  # The call's appearance must change only if the UI showed it as running.
  - if:
      holds: [see: "{{job}}", look: { at: "{{job}}", unlike: a completed call, as: while it was running }]
      then: [use: stop, look: { at: "{{job}}", unlike: while it was running }]
      else: [use: stop]
  - screenshot: stopped
  - use: another-turn
