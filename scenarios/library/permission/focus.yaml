id: permission.focus
title: A request that arrives while the user types is not answered by their keystrokes
why: A space or an Enter meant for the draft must never approve a command.
steps:
  - send: Run it
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - need: { ui: composer }
  - type: My {{draft}}
  - use: ask-once
  - hover: { choice: allow_once }
  - part:
      name: stays
      advice: true
      expects: The focus does not move.
      steps: [focus: { ui: composer }]
  - part:
      name: safe
      expects: No typed key answers the request, and the draft is preserved.
      steps:
        - keys: " any 1 or 2 "
        # In the composer, Enter would correctly send the draft.
        - if: { holds: [focus: { ui: composer }], else: [press: Enter] }
        - unanswered: { for: 300ms }
        - screenshot: typed
        - choose: allow_once
        - answered: result
        - value: { contains: "My {{draft}}" }
  - end
