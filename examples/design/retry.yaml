id: design.retry
title: A retry after uncertain delivery sends one command
steps:
  - use: another-turn
  - offline: true
  - type: Restart the workers {{command}}
  - submit
  - see: may not have been delivered
  - click: Retry # the browser is still offline, so this retry cannot be delivered
  - offline: false
  - prompt: "{{command}}"
  - say: Restarting them {{reply}}.
  - see: "{{reply}}"
  - end
  # A duplicate would be queued until the turn above ends. `count` includes the prompt that `another-turn` sent.
  - prompted: { contains: "{{command}}", count: 2, for: 500ms }
  - not: { present: Retry }
