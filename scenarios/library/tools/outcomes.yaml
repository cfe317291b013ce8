id: tools.outcomes
title: Running, completed and failed calls look different
why: A failure that looks like a success is how a broken build gets shipped.
steps:
  - send: Run them all
  # The first and last calls are not compared, because a UI may style those positions differently.
  - tool: { id: call1, kind: execute, title: "echo {{first}}", status: completed }
  - say: "Step {{line1}} is next.\n\n"
  - tool: { id: call2, kind: execute, title: "echo {{running}}", status: pending }
  - tool: { id: call2, status: in_progress }
  - say: "Step {{line2}} is next.\n\n"
  - tool: { id: call3, kind: execute, title: "echo {{completed}}", status: in_progress }
  - tool: { id: call3, status: completed }
  - say: "Step {{line3}} is next.\n\n"
  - tool: { id: call4, kind: execute, title: "echo {{failed}}", status: in_progress }
  - tool: { id: call4, status: failed }
  - say: "Step {{line4}} is next.\n\n"
  - tool: { id: call5, kind: execute, title: "echo {{last}}", status: completed }
  - use: { fragment: line, with: { marker: "{{line5}}" } }
  - part:
      name: distinct
      expects: Running, completed and failed look different.
      steps:
        - reach: "{{running}}"
        - reach: "{{completed}}"
        - reach: "{{failed}}"
        - look: { at: "{{running}}", as: a running call }
        - look: { at: "{{completed}}", as: a completed call, unlike: a running call }
        - look: { at: "{{failed}}", unlike: [a running call, a completed call] }
        - screenshot: distinct
  - look: { at: "{{running}}", as: a running call }
  - end
  - part:
      name: unfinished
      advice: true
      expects: After the turn, a call that never finished looks neither running nor completed.
      steps:
        - if: { holds: [look: { at: "{{running}}", unlike: a running call }] }
        - reach: "{{running}}"
        - look: { at: "{{completed}}", as: a completed call }
        - look: { at: "{{running}}", unlike: [a running call, a completed call] }
        - screenshot: unfinished
