id: tools.sparse
title: An update with only a status keeps the call's title and content
why: An update carries only the changed fields, so replacing the row with it erases the others.
source: https://agentclientprotocol.com/protocol/tool-calls#updating
fragments:
  finish:
    - tool: { id: run, status: completed }
    - use: { fragment: line, with: { marker: "{{after}}" } }
    - reach: "{{title}}"
steps:
  - send: Run it
  - say: "I will start now.\n\n"
  - tool: { id: run, kind: execute, title: "echo {{title}}", status: in_progress, content: "Printed {{content}}" }
  - reach: "{{title}}"
  # A UI that never shows content is checked only for the title.
  - if:
      holds: [reach: { text: "{{content}}", near: "{{title}}" }]
      then: [use: finish, reach: { text: "{{content}}", near: "{{title}}" }]
      else: [use: finish]
  - end
