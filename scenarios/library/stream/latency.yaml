id: stream.latency
title: Chunks are rendered within the budget
why: Text that lags behind the agent makes a fast model feel slow.
steps:
  - send: Count slowly
  - repeat: { times: 25, steps: [say: { text: "{{word#}} ", every: 80ms, background: true }] }
  - end
  - see: "{{word25}}"
  - within_budget
