id: session.history
title: A saved conversation of 500 turns opens at its latest turn, and accepts a prompt
why: The conversations that users return to are the long ones.
source: https://agentclientprotocol.com/protocol/session-setup#loading-sessions
fresh: true
history:
  - title: Saved {{title}}
    steps:
      - repeat: { times: 500, steps: [user: "Question {{#}}", say: "Answer {{answer#}}.\n\n"] }
steps:
  - use: { fragment: short-turn, with: { marker: "{{first}}" } }
  - either:
      - [present: "{{title}}"]
      - [click: { ui: history, optional: true }, need: "{{title}}"]
  - click: "{{title}}"
  - see: "{{answer500}}"
  - session: saved
  - use: another-turn
