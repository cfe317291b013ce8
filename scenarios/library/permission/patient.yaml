id: permission.patient
title: A request that is left open for five seconds is neither answered nor removed by the UI
why: Users step away, and the UI must not decide for them.
steps:
  - send: Run it
  - use: ask-once
  - enabled: { choice: allow_once }
  - unanswered: { for: 5s }
  - screenshot: waiting
  - choose: allow_once
  - answered: allow_once
  - end
