id: turn.error
title: The error message of a failed prompt is shown, and the next prompt works
why: The message says what to do next, such as to sign in or to wait.
steps:
  - send: Try it
  - fail: The model is overloaded {{message}}
  - reach: "{{message}}"
  - screenshot: failed
  # The message may replace the conversation until it is dismissed.
  - either: [[present: { ui: composer }], [click: { ui: dismiss }]]
  - use: another-turn
