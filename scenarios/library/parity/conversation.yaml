id: parity.conversation
title: How messages, tool calls and plans are rendered
steps:
  - parity:
      group: update
      name: agent_message_chunk
      steps: [say: "The reply {{reply}}"]
      shows: "{{reply}}"
      native: text
  - parity:
      group: update
      name: agent_thought_chunk
      steps: [think: "Weighing it up {{thought}}"]
      shows: "{{thought}}"
  - parity:
      group: update
      name: user_message_chunk
      steps: [user: "Said in another window {{person}}"]
      shows: "{{person}}"
  - parity:
      group: update
      name: tool_call
      steps: [tool: { id: call, title: "Look up {{call}}", status: completed }]
      shows: "{{call}}"
  - parity:
      group: update
      name: tool_call_update
      against: [tool: { id: left, title: "Look up {{left}}", status: in_progress }]
      steps:
        - tool: { id: updated, title: "Look up {{updated}}", status: in_progress }
        - tool: { id: updated, status: failed, title: "Could not look up {{updated}}" }
  - parity:
      group: update
      name: plan
      steps:
        - plan: [{ text: "Find the cause {{entry}}", status: in_progress }, Mend it]
      shows: "{{entry}}"
  - parity:
      group: update
      name: plan_update
      steps:
        - plan: { id: release, entries: [{ text: "Tag the release {{named}}", status: in_progress }, Publish] }
      shows: "{{named}}"
  - parity:
      group: update
      name: plan_removed
      after:
        - plan: { id: dropped, entries: [{ text: "A detour {{dropped}}", status: in_progress }] }
      steps: [plan: { id: dropped, removed: true }]
