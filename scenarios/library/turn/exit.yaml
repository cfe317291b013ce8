id: turn.exit
title: When the agent exits, the UI reports it and stops looking busy
why: Otherwise the user keeps waiting for an agent that is no longer running.
steps:
  - send: Run the long job
  - use: { fragment: line, with: { marker: "{{text}}" } }
  - exit: 1
  - see: { meaning: a message that the agent has exited or disconnected, pattern: "disconnect|connecti|exit|error|fail|stopped|crash|\\blost|closed|\\bended|died|gone|terminat|unavailable|offline|went wrong|restart|interrupted" }
  - idle
