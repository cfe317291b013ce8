id: design.permission
title: The permission card has its padding, and buttons that stay under the pointer
steps:
  - send: Deploy to staging
  - permission:
      tool:
        id: ship
        kind: execute
        title: Run ./deploy.sh
        content: "{{8 lines of Host # will restart.}}\n{{details}}"
      options: { allow_once: Allow once, reject_once: Deny }
  - part:
      name: padding
      expects: The card has 12 px of padding.
      steps:
        - measure: { of: { css: .permission }, padding: 12 }
  - part:
      name: buttons
      expects: The decision buttons are 28 px high, side by side in the card.
      steps:
        - measure: { of: { css: .decision, text: Allow once }, height: 28, inside: { css: .permission } }
        - measure: { of: { css: .decision, text: Deny }, height: 28, aligned: { with: Allow once, edges: top } }
  - part:
      name: anchored
      expects: They do not move when the details open.
      steps:
        - pin: { css: .decision, text: Allow once }
        - click: { css: .permission summary }
        - see: { text: "{{details}}", inside: { css: .permission } }
        - anchored
  - screenshot: expanded
  - choose: Deny
  - answered: Deny
  - end
