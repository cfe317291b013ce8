id: protocol.unknown
title: An unknown update, notification or request does not disrupt the turn
why: The protocol evolves, and agents extend it.
source: https://agentclientprotocol.com/protocol/extensibility
fresh: true
steps:
  - send: Try something new
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - update: { sessionUpdate: forecast_update, sky: "{{payload}}" }
  - notify: { method: session/forecast, params: { sessionId: "{{SESSION}}", sky: "{{payload}}" } }
  - request: { method: workspace/forecast, params: { sessionId: "{{SESSION}}", sky: "{{payload}}" } }
  - say: "Step {{later}} is next.\n\n"
  - answered: { error: -32601 }
  - use: { fragment: line, with: { marker: "{{after}}" } }
  - not_see: { text: "{{payload}}", between: ["{{before}}", "{{after}}"] }
  - end
