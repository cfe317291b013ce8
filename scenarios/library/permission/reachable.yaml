id: permission.reachable
title: The choices of a 200-line request can be clicked in a narrow window and in a short one
why: A choice that is pushed off the screen cannot be clicked.
steps:
  - send: Run the script
  - tool:
      id: run
      kind: execute
      status: pending
      title: "echo {{command}}\n{{200 lines of echo line #}}"
      input: { command: "echo {{command}}\n{{200 lines of echo line #}}" }
  - permission: { tool: run, options: { allow_once: "Allow {{yes}}", reject_once: "Deny {{no}}" } }
  - enabled: { choice: allow_once }
  - viewport: { width: 390, height: 844 }
  - hover: { choice: allow_once }
  - hover: { choice: reject_once }
  - screenshot: narrow
  - viewport: { width: 1440, height: 400 }
  - hover: { choice: reject_once }
  - screenshot: low
  - choose: allow_once
  - answered: result
  - end
