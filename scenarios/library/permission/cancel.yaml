id: permission.cancel
title: Stop answers an open request as cancelled
why: An agent whose request is never answered waits indefinitely.
source: https://agentclientprotocol.com/protocol/prompt-turn#cancellation
steps:
  - send: Run it
  - use: ask-once
  - enabled: { choice: allow_once }
  - need: { ui: stop }
  - click: { ui: stop }
  - answered: cancelled
  - use: choices-are-spent
