id: turn.again
title: '"Ask again" puts the failed prompt back in the composer, and sends nothing'
why: The user may want to edit a prompt that has just failed.
steps:
  - send: Try {{words}}
  - fail: The model is overloaded {{message}}
  - if: { holds: [see: "{{message}}"] }
  - need: { ui: again }
  - click: { ui: again }
  - prompted: { count: 1, for: 400ms }
  - value: { contains: "Try {{words}}" }
