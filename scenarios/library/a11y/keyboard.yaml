id: a11y.keyboard
title: A prompt can be sent and a request answered by keyboard alone, through controls with accessible names
why: Not everyone can use a pointer, and a screen reader identifies a control by its name.
source: https://www.w3.org/TR/WCAG22/#keyboard
steps:
  - tab_to: { ui: composer }
  - keys: Run {{words}}
  - submit: { keyboard: true }
  - prompt
  - use: ask-once
  - named: { choice: allow_once }
  - choose: { option: allow_once, keyboard: true }
  - answered: allow_once
  - end
  - named: { ui: composer }
