id: parity.session
title: How options, commands, usage and the title are rendered
agent:
  # Some UIs show an id, and some a title.
  options:
    - { id: model, name: Model, category: model, choices: [small, { value: "{{model}}", title: "Large {{model}}" }] }
steps:
  - parity:
      group: update
      name: config_option_update
      steps:
        - options:
            - id: model
              name: Model
              category: model
              choices: [small, { value: "{{model}}", title: "Large {{model}}" }]
              value: "{{model}}"
      shows: "{{model}}"
  - parity:
      group: update
      name: usage_update
      steps: [usage: { used: 53000, size: 200000, cost: 0.42, currency: USD }]
  - parity:
      group: update
      name: session_info_update
      steps: [info: { title: "{{title}}" }]
      shows: "{{title}}"
  - parity:
      group: update
      name: available_commands_update
      steps: [commands: [{ name: "review{{command}}", description: "Review the changes {{about}}" }]]
      reveal: [clear, type: /, if: { holds: [see: "{{command}}"] }]
      shows: ["{{command}}", "{{about}}"]
      settle: [clear]
