id: composer.ime
title: The Enter that commits an IME composition does not send the prompt
why: In Japanese, Chinese and Korean, Enter is pressed after nearly every word.
steps:
  - use: { fragment: short-turn, with: { marker: "{{first}}" } }
  - if: { holds: [idle] }
  - type: "{{words}} "
  - compose: にほんご
  - prompted: { count: 1, for: 500ms }
  - value: { contains: "{{words}} にほんご" }
