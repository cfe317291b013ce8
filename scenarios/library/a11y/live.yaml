id: a11y.live
title: The reply and a request appear in a live region or a dialog
why: A screen reader does not announce new content anywhere else.
source: https://www.w3.org/TR/WCAG22/#status-messages
steps:
  - use: { fragment: short-turn, with: { marker: "{{reply}}" } }
  - announced: "{{reply}}"
  - send: Run it
  - use: ask-once
  - enabled: { choice: allow_once }
  - announced: { meaning: the request, pattern: "{{yes}}|permission|approv|allow" }
  - screenshot: asked
  - choose: allow_once
  - answered: result
  - end
