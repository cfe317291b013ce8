id: showcase
title: One turn with reasoning, a plan, tools, a permission and Markdown
steps:
  - prompt
  - think: { text: "The failing test names the date parser, so that is the place to start.", every: 30ms }
  - plan:
      - { text: Read the parser, status: in_progress }
      - Fix the leap year
      - Run the tests
  - say: { text: "I'll look at the parser first.\n\n", every: 40ms }
  - tool: { id: read, kind: read, title: Read src/date.rs, status: in_progress, locations: "{{CWD}}/src/date.rs" }
  - pause: 300ms
  - tool: { id: read, status: completed, content: "year % 4 == 0" }
  - plan:
      - { text: Read the parser, status: completed }
      - { text: Fix the leap year, status: in_progress }
      - Run the tests
  - tool:
      id: edit
      kind: edit
      title: Edit src/date.rs
      status: completed
      content:
        diff:
          path: "{{CWD}}/src/date.rs"
          old: "year % 4 == 0\n"
          new: "year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)\n"
  - plan:
      - { text: Read the parser, status: completed }
      - { text: Fix the leap year, status: completed }
      - { text: Run the tests, status: in_progress }
  - tool: { id: test, kind: execute, title: Run cargo test, status: pending, input: { command: cargo test } }
  - permission: { tool: test, options: { allow_once: Allow, reject_once: Skip } }
  - branch:
      answer:
        allow:
          - tool: { id: test, status: in_progress }
          - pause: 400ms
          - tool: { id: test, status: completed, content: "test result: ok. 12 passed" }
          - plan:
              - { text: Read the parser, status: completed }
              - { text: Fix the leap year, status: completed }
              - { text: Run the tests, status: completed }
      else:
        - tool: { id: test, status: failed }
        - say: { text: "The tests were not run.\n\n", every: 40ms }
  - say:
      every: 25ms
      text: |
        ## The leap year

        **1900 was not a leap year**, but `is_leap` said that it was. The rule is now:

        ```rust
        year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
        ```

        > This turn is a script: no file was read or changed.
  - usage: { used: 5300, size: 200000 }
  - end
