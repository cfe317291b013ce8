id: tools.many
title: Each of 24 consecutive tool calls can be revealed
why: A UI may collapse a long sequence of calls, but must not lose any.
steps:
  - send: Check every file
  - say: "I will read them all.\n\n"
  - repeat:
      times: 24
      steps:
        - tool: { id: "read{{#}}", kind: read, title: "Read {{file#}}.md", status: in_progress }
        - tool: { id: "read{{#}}", status: completed }
  - use: { fragment: line, with: { marker: "{{after}}" } }
  - repeat: { times: 24, steps: [reach: "{{file#}}"] }
  - end
