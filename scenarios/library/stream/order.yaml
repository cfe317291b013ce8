id: stream.order
title: Text, a tool call and more text stay in that order
why: An explanation makes sense only next to the step that it explains.
steps:
  - send: Check the file
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - tool: { id: read, kind: read, title: "Read {{tool}}.md", status: in_progress }
  # A UI without tool rows is checked only for its text.
  - if:
      holds: [see: "{{tool}}"]
      then:
        - tool: { id: read, status: completed }
        - use: { fragment: line, with: { marker: "{{after}}" } }
        - reach: "{{tool}}"
        - order: ["{{before}}", "{{tool}}", "{{after}}"]
      else:
        - tool: { id: read, status: completed }
        - use: { fragment: line, with: { marker: "{{after}}" } }
  - end
  - if: { holds: [idle] }
  - reach: "{{before}}"
  - see: { text: ["{{before}}", "{{after}}"], count: 1 }
  - order: ["{{before}}", "{{after}}"]
