fragments:
  # A typical turn with reasoning, a plan, tool calls and Markdown. Its request is answered if the UI offers a control.
  whole-turn:
    - send: Fix the failing test
    - think: The fixture is probably out of date.
    - plan: [{ text: Find the cause, status: in_progress }, Mend the fixture]
    - say: "I will look at the test first {{intro}}.\n\n"
    - tool:
        id: read
        name: Read
        kind: read
        title: Read parser_test.py
        status: in_progress
        locations: "{{SCRATCH}}/parser_test.py"
        input: { file_path: "{{SCRATCH}}/parser_test.py" }
    - tool: { id: read, status: completed, content: "assert parse('1') == 2" }
    - plan: [{ text: Find the cause, status: completed }, { text: Mend the fixture, status: in_progress }]
    - use: { fragment: ask, with: { id: run, marker: "{{tests}}", allow: "{{yes}}", reject: "{{no}}" } }
    - if:
        holds: [choose: allow_once, answered: result]
        else: [withdraw]
    - tool: { id: run, status: completed, content: 1 passed }
    - plan: [{ text: Find the cause, status: completed }, { text: Mend the fixture, status: completed }]
    - say: |
        The **fixture** was out of date:

        - `parse('1')` gives 1
        - the test expected 2

        ```python
        assert parse('1') == 1
        ```

        It passes now {{done}}.
    - usage: { used: 5300, size: 200000 }
    - end
    - if: { holds: [see: "{{done}}"] }
