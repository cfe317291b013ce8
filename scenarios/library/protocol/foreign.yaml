id: protocol.foreign
title: An update for a session that was never opened is not shown
why: One agent can serve several sessions, and their updates must not mix.
steps:
  - send: Try it
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - notify:
      method: session/update
      params:
        sessionId: never-opened
        update: { sessionUpdate: agent_message_chunk, content: { type: text, text: "Step {{foreign}} is next.\n\n" } }
  - use: { fragment: line, with: { marker: "{{after}}" } }
  - not_see: "{{foreign}}"
  - end
