id: tools.bounded
title: A huge command and a huge output leave the conversation usable
why: One generated file in a command should not push everything else out of view or freeze the page.
# A client that fails on these frames may stop reading from the agent.
fresh: true
steps:
  - send: Write the data
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - tool:
      id: run
      kind: execute
      title: "echo {{command}} {{64KiB of some data }}"
      status: in_progress
      input: { command: "echo {{command}} {{64KiB of some data }}" }
  - tool: { id: run, status: completed, content: "{{1MiB of a line of output\n}}" }
  - use: { fragment: last-line, with: { marker: "{{after}}" } }
  # A virtualised list may have removed the earlier line from the DOM.
  - if:
      holds: [present: "{{before}}"]
      then: [measure: { of: "{{after}}", within: { of: "{{before}}", px: 4500 } }]
  - measure: { of: { ui: composer }, in_view: true }
  - use: another-turn
