id: tools.subagent
title: A subagent's calls are grouped under it, and its text is not shown as the reply
why: A subagent's findings are not the agent's answer, and its steps should not flood the conversation.
advice: true
needs: [subagents]
steps:
  - send: Find the callers
  - say: "I will start now.\n\n"
  - tool: { id: own, kind: search, title: "Search {{own}}", status: completed }
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - subagent: { id: scout, title: "Scout {{scout}}", state: running }
  - session: scout
  - tool: { id: theirs, kind: search, title: "Search {{theirs}}", status: completed }
  - say: "Step {{words}} is next.\n\n"
  - session: main
  - subagent: { id: scout, state: idle, reason: end_turn }
  - use: { fragment: line, with: { marker: "{{after}}" } }
  - reach: "{{scout}}"
  - either:
      - [styled: { text: "{{words}}", as: apart, beside: "{{after}}" }]
      - [not_see: "{{words}}"]
  - either:
      - [styled: { text: "{{theirs}}", as: nested, beside: "{{own}}" }]
      - [not_see: "{{theirs}}", reach: { text: "{{theirs}}", near: "{{scout}}" }]
  - end
