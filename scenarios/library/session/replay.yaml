id: session.replay
title: A reopened conversation shows every turn once, rendered as it was originally
why: Users return to a conversation to see what was done.
source: https://agentclientprotocol.com/protocol/session-setup#loading-sessions
fragments:
  reopen:
    - reload
    - either:
        - [see: "{{second}}"]
        - [click: { ui: history, optional: true }, click: { ui: conversation, optional: true }, see: "{{second}}"]
        - [skip: "the UI does not return to its conversation after a reload, or list it (`ui.conversation` can name its entry)"]
    - see: { text: ["{{bold}}", "{{first}}", "{{second}}"], count: 1 }
    - order: ["{{first}}", "{{second}}"]
  reopen-with-style:
    - if:
        holds: [styled: { text: "{{bold}}", as: bold, beside: "{{first}}" }]
        then: [use: reopen, styled: { text: "{{bold}}", as: bold, beside: "{{first}}" }]
        else: [use: reopen]
steps:
  - send: Read the file
  - tool: { id: read, kind: read, title: "Read {{tool}}.md", status: completed }
  - say: "It is **{{bold}}** in the {{first}} part.\n\n"
  - end
  - use: { fragment: short-turn, with: { marker: "{{second}}" } }
  - if: { holds: [idle] }
  - screenshot: live
  # Only what was rendered originally has to be rendered again.
  - if:
      holds: [see: "{{tool}}"]
      then: [use: reopen-with-style, reach: "{{tool}}"]
      else: [use: reopen-with-style]
  - screenshot: reopened
