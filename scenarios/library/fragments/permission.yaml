fragments:
  # A pending tool call with a harmless command.
  command:
    params: { id: null, marker: null }
    steps:
      - tool:
          id: "{{id}}"
          name: Bash
          kind: execute
          title: echo {{marker}}
          status: pending
          input: { command: "echo {{marker}}" }

  # A command, and a request to run it whose two labels carry markers.
  ask:
    params: { id: null, marker: null, allow: null, reject: null }
    steps:
      - use: { fragment: command, with: { id: "{{id}}", marker: "{{marker}}" } }
      - permission:
          tool: "{{id}}"
          options: { allow_once: "Allow {{allow}}", reject_once: "Deny {{reject}}" }

  # Sends the same frames after any answer, so that a difference between two rows can only come from the UI.
  carry-on:
    params: { id: null, marker: null }
    steps:
      - tool: { id: "{{id}}", status: completed }
      - say: "Moving on {{marker}}.\n\n"
      # Optional: a UI may cancel the turn on a denial, or render text only when the turn ends.
      - if: { holds: [see: "{{marker}}"] }

  ask-once:
    - use: { fragment: ask, with: { id: run, marker: "{{command}}", allow: "{{yes}}", reject: "{{no}}" } }

  # Two concurrent requests.
  ask-twice:
    - use: { fragment: ask, with: { id: first, marker: "{{first}}", allow: "{{yes1}}", reject: "{{no1}}" } }
    - use: { fragment: ask, with: { id: second, marker: "{{second}}", allow: "{{yes2}}", reject: "{{no2}}" } }
    - either:
        - [enabled: { choice: allow_once, near: "{{second}}" }]
        - [hover: { choice: allow_once, near: "{{first}}" }]

  # The choices of an answered request are removed or disabled.
  choices-are-spent:
    - not: { enabled: { choice: allow_once } }
