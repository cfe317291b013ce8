# understudy run examples/scenarios/live.yaml --agent "opencode acp"
id: live.ledger
title: A real agent's command is approved, and its turn is shown
steps:
  - send: Start the ledger by running touch on a new file, then report in Markdown.
  - attend: { allow: execute, within: 2m }
