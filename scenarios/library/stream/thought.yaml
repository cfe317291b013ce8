id: stream.thought
title: Reasoning is distinguishable from the reply
why: Reasoning contains guesses that the agent later rejects.
steps:
  - send: Which is faster?
  - think: "Perhaps the first {{guess}} one.\n\n"
  - use: { fragment: line, with: { marker: "{{reply}}" } }
  - either:
      - [styled: { text: "{{guess}}", as: apart, beside: "{{reply}}" }]
      - [not_see: "{{guess}}"]
  - end
