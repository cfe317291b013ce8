id: parity.requests
title: How the agent's requests are rendered or served
fragments:
  # Leaves no request open, whether or not the UI offers a way to answer it.
  decline:
    - if:
        holds: [either: [[click: { ui: dismiss }], [click: { ui: skip }]], answered: result]
        else: [withdraw]
steps:
  - parity:
      group: request
      name: fs/read_text_file
      steps: [read_file: { path: parity.txt, given: "{{given}}", contains: "{{given}}" }]
      native: served
  - parity:
      group: request
      name: fs/write_text_file
      steps:
        - write_file: { path: parity.txt, text: "{{written}}" }
        - if:
            holds: [advertised: read_files]
            then: [read_file: { path: parity.txt, contains: "{{written}}" }]
      native: served
  - parity:
      group: request
      name: [terminal/create, terminal/wait_for_exit, terminal/output, terminal/release]
      steps: [terminal: { command: echo, args: ["{{printed}}"], contains: "{{printed}}", exit_code: 0 }]
      native: served
  - parity:
      group: request
      name: terminal/kill
      steps: [terminal: { command: sleep, args: ["60"], kill: true }]
      native: served
  - parity:
      group: request
      name: session/request_permission
      steps:
        - permission:
            tool: { id: run, kind: execute, title: "echo {{operation}}" }
            options: { allow_once: "Allow {{allow}}", reject_once: "Deny {{deny}}" }
      shows: ["{{allow}}", "{{deny}}", "{{operation}}"]
      settle:
        - if: { holds: [choose: allow_once, answered: result], else: [withdraw] }
  - parity:
      group: request
      name: elicitation/create
      steps:
        - question:
            message: Where should it ship? {{question}}
            fields: { region: { title: Region, options: ["Europe {{option}}", Asia] } }
      shows: ["{{question}}", "{{option}}"]
      settle: [use: decline]
  - parity:
      group: request
      name: elicitation/create (url)
      steps: [question: { message: "Sign in to continue {{visit}}", url: "{{LISTENER}}/{{address}}" }]
      shows: ["{{visit}}", "{{address}}"]
      settle: [use: decline]
