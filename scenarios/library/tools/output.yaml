id: tools.output
title: A call's updated content can be revealed, and replaces the old content
why: An update carries the complete content, so appending it shows stale output.
source: https://agentclientprotocol.com/protocol/tool-calls#updating
advice: true
steps:
  - send: Run it
  - say: "I will start now.\n\n"
  - tool: { id: run, kind: execute, title: "echo {{title}}", status: in_progress }
  - tool: { id: run, content: "Waiting {{old}}" }
  - if: { holds: [see: "{{title}}"] }
  - tool: { id: run, status: completed, content: "Printed {{new}}" }
  - use: { fragment: line, with: { marker: "{{after}}" } }
  - reach: { text: "{{new}}", near: "{{title}}" }
  - not_see: "{{old}}"
  - end
