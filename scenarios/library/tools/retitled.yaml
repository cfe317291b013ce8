id: tools.retitled
title: A tool row shows the new title from an update
why: Agents announce a call before they know its arguments.
source: https://agentclientprotocol.com/protocol/tool-calls#updating
steps:
  - send: Run it
  - say: "I will start now.\n\n"
  - tool: { id: run, kind: execute, title: "Terminal {{old}}", status: pending }
  - if: { holds: [see: "{{old}}"] }
  - tool: { id: run, title: "echo {{title}}", status: in_progress }
  - use: { fragment: line, with: { marker: "{{after}}" } }
  - see: "{{title}}"
  - not_see: "{{old}}"
  - end
