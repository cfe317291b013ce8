id: permission.auto
title: With auto approve on, a request is answered with `allow_once` automatically, and its row remains
why: A user who turns on auto approve still has to see what was run, and has not agreed to "always".
fresh: true
steps:
  - need: { ui: auto_approve }
  - click: { ui: auto_approve }
  - send: Run it
  - use: { fragment: command, with: { id: run, marker: "{{command}}" } }
  - permission:
      tool: run
      options: { allow_always: "Always {{always}}", allow_once: "Allow {{yes}}", reject_once: "Deny {{no}}" }
  - answered: allow_once
  - use: { fragment: carry-on, with: { id: run, marker: "{{after}}" } }
  - reach: "{{command}}"
  - end
  - screenshot: allowed
  - click: { ui: auto_approve, optional: true }
