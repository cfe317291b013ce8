id: markdown.control
title: Terminal escape sequences are not rendered as control characters
why: Command output often contains colour codes, which a browser renders as boxes.
steps:
  - send: Run the tests
  - tool:
      id: test
      kind: execute
      title: echo {{command}}
      status: completed
      content: "\e[32m passed {{output}} \e[0m\a"
  - say: "The log says \e[1;31m failed {{text}} \e[0m once.\n\n"
  - use: { fragment: line, with: { marker: "{{last}}" } }
  - if: { holds: [reach: { text: "{{output}}", near: "{{command}}" }] }
  - not_see: { meaning: a control character, pattern: "[\\u0001-\\u0008\\u000e-\\u001f]" }
  - end
