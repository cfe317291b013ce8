id: parity.modes
title: How a mode change is rendered
# No `options`: a client that receives both should ignore the modes.
agent:
  modes: [{ value: ask, title: Ask first }, { value: "{{mode}}", title: "Code {{mode}}" }]
steps:
  - parity:
      group: update
      name: current_mode_update
      steps: [mode: "{{mode}}"]
      shows: "{{mode}}"
