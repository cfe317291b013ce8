id: permission.elsewhere
title: A request that was answered in a second window can no longer be answered in the first
why: An enabled button on an answered request lets the user believe that they have denied it.
steps:
  - send: Run it
  - use: ask-once
  - enabled: { choice: allow_once }
  - if:
      holds: [window: second, enabled: { choice: allow_once }]
      else: [withdraw, skip: a second window at the same URL does not show the request]
  - choose: allow_once
  - answered: allow_once
  - window: main
  - use: choices-are-spent
  - end
