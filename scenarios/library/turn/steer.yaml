id: turn.steer
title: A message sent during a turn is delivered once, or stays in the composer
why: If a correction is lost, the agent continues with the wrong approach.
steps:
  - send: Run the long job
  - use: { fragment: line, with: { marker: "{{text}}" } }
  - need: { ui: composer }
  - type: Use {{words}}
  - submit
  - screenshot: sent
  - end
  - either:
      - [prompted: { contains: "Use {{words}}", count: 2, for: 400ms }]
      - [prompted: { count: 1, for: 400ms }, value: { contains: "Use {{words}}" }]
