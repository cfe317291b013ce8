id: tools.first
title: A tool call at the start of a turn is shown
why: Agents often call a tool before they write any text.
steps:
  - send: Look around
  - tool: { id: list, kind: execute, title: "echo {{command}}", status: in_progress }
  - see: "{{command}}"
  - screenshot: running
  - tool: { id: list, status: completed }
  - end
