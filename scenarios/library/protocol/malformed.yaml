id: protocol.malformed
title: After a line that is not JSON and a request with invalid parameters, text is still shown or the UI reports a disconnection
why: Agents print warnings to stdout, and a client that silently stops reading only looks slow.
fresh: true
steps:
  - send: Try it
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - raw: "warning: this line is not JSON"
  - request: { method: session/request_permission, params: { sessionId: "{{SESSION}}", options: 7 } }
  - if: { holds: [say: "Step {{after}} is next.\n\n"] }
  - either:
      - [see: "{{after}}"]
      - [see: { meaning: a message that the agent has exited or disconnected, pattern: "disconnect|connection|exited|stopped|crashed|terminated|offline" }]
