id: parity.events
title: How notices, compaction and subagents are rendered
steps:
  - parity:
      group: update
      name: notice
      steps: [notice: { title: "Near the rate limit {{notice}}", severity: warning }]
      shows: "{{notice}}"
  - parity:
      group: update
      name: compaction_update
      steps: [compaction: { id: first }, compaction: { id: first, status: completed }]
  - parity:
      group: update
      name: compaction_summary_chunk
      steps: [compaction: { id: second }, compaction: { id: second, append: "So far: one fix {{summary}}" }]
      shows: "{{summary}}"
      settle: [compaction: { id: second, status: completed }]
  - parity:
      group: update
      name: subagent_update
      steps: [subagent: { id: scout, title: "Find the callers {{scout}}", state: running }]
      shows: "{{scout}}"
  - parity:
      group: update
      name: session_message
      steps:
        - subagent: { id: reader, title: Read the logs, state: running }
        - message: { id: whole, to: reader, text: "Start with today's {{message}}" }
      shows: "{{message}}"
  - parity:
      group: update
      name: session_message_chunk
      steps:
        - subagent: { id: tester, title: Run the tests, state: running }
        - message: { id: pieces, to: tester, text: "Begin. " }
        - message: { id: pieces, append: true, text: "Only the quick ones {{piece}}" }
      shows: "{{piece}}"
  - parity:
      group: tool content
      name: session
      against:
        - tool: { id: unlinked, title: Delegate, status: completed }
        - subagent: { id: first, title: Check the docs, state: idle }
      steps:
        - subagent: { id: second, title: Check the docs, state: idle }
        - tool: { id: linked, title: Delegate, status: completed, content: { subagent: second } }
