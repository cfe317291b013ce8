id: stream.live
title: A running turn looks different from an ended one
why: The user has to know whether to wait or to respond.
steps:
  - send: Think it over
  - use: { fragment: line, with: { marker: "{{reply}}" } }
  - look: { as: while the turn was running }
  - screenshot: running
  - end
  - look: { unlike: while the turn was running }
  - screenshot: ended
