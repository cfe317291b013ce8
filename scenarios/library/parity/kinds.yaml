id: parity.kinds
title: Whether each kind of tool call is distinguishable from the others
fragments:
  # A call that differs from each one below only in its kind.
  unsorted:
    - tool: { id: unsorted, kind: other, title: "Step {{step0}}" }
    - tool: { id: unsorted, status: completed }
steps:
  - parity:
      group: tool kind
      name: read
      against: [use: unsorted]
      steps:
        - tool: { id: step1, kind: read, title: "Step {{step1}}" }
        - tool: { id: step1, status: completed }
  - parity:
      group: tool kind
      name: edit
      against: [use: unsorted]
      steps:
        - tool: { id: step2, kind: edit, title: "Step {{step2}}" }
        - tool: { id: step2, status: completed }
  - parity:
      group: tool kind
      name: delete
      against: [use: unsorted]
      steps:
        - tool: { id: step3, kind: delete, title: "Step {{step3}}" }
        - tool: { id: step3, status: completed }
  - parity:
      group: tool kind
      name: move
      against: [use: unsorted]
      steps:
        - tool: { id: step4, kind: move, title: "Step {{step4}}" }
        - tool: { id: step4, status: completed }
  - parity:
      group: tool kind
      name: search
      against: [use: unsorted]
      steps:
        - tool: { id: step5, kind: search, title: "Step {{step5}}" }
        - tool: { id: step5, status: completed }
  - parity:
      group: tool kind
      name: execute
      against: [use: unsorted]
      steps:
        - tool: { id: step6, kind: execute, title: "Step {{step6}}" }
        - tool: { id: step6, status: completed }
  - parity:
      group: tool kind
      name: think
      against: [use: unsorted]
      steps:
        - tool: { id: step7, kind: think, title: "Step {{step7}}" }
        - tool: { id: step7, status: completed }
  - parity:
      group: tool kind
      name: fetch
      against: [use: unsorted]
      steps:
        - tool: { id: step8, kind: fetch, title: "Step {{step8}}" }
        - tool: { id: step8, status: completed }
  - parity:
      group: tool kind
      name: switch_mode
      against: [use: unsorted]
      steps:
        - tool: { id: step9, kind: switch_mode, title: "Step {{step9}}" }
        - tool: { id: step9, status: completed }
  - parity:
      group: tool kind
      name: other
      steps:
        - tool: { id: step10, kind: other, title: "Step {{step10}}" }
        - tool: { id: step10, status: completed }
      shows: "{{step10}}"
