id: example.every-kind
title: Every kind of tool, then a turn for each way of stopping
steps:
  - prompt
  - tool: { id: read, kind: read, title: Read notes.md, status: completed }
  - tool: { id: edit, kind: edit, title: Edit notes.md, status: completed }
  - tool: { id: delete, kind: delete, title: Delete draft.md, status: completed }
  - tool: { id: move, kind: move, title: Move notes.md to docs, status: completed }
  - tool: { id: search, kind: search, title: Search for TODO, status: completed }
  - tool: { id: execute, kind: execute, title: Run make, status: failed }
  - tool: { id: think, kind: think, title: Weigh the options, status: completed }
  - tool: { id: fetch, kind: fetch, title: Fetch the changelog, status: completed }
  - tool: { id: switch, kind: switch_mode, title: Switch to planning, status: completed }
  - tool: { id: other, kind: other, title: Ring the bell, status: completed }
  - end
  - prompt
  - say: This reply runs out of
  - end: max_tokens
  - prompt
  - say: This turn has taken too many steps.
  - end: max_turn_requests
  - prompt
  - end: refusal
