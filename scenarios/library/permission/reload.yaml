id: permission.reload
title: After a reload, an open request can still be answered, or the agent is notified
why: A request that is lost on reload leaves the agent waiting indefinitely.
steps:
  - send: Run it
  - use: ask-once
  - enabled: { choice: allow_once }
  - reload
  - either:
      - [answered: [cancelled, disconnected, error, reject]]
      - [enabled: { choice: allow_once }]
  - screenshot: reloaded
  # A request that is rendered again may still be removed, if the agent is notified shortly afterwards.
  - if: { holds: [unanswered, choose: allow_once] }
  - answered: [allow_once, cancelled, disconnected, error, reject]
  - end
