id: permission.unannounced
title: A request for a tool call that was never announced is shown and can be answered
why: An agent may request permission first, and a hidden request blocks it indefinitely.
source: https://agentclientprotocol.com/protocol/tool-calls#requesting-permission
steps:
  - send: Run it
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - permission:
      tool: { id: run, kind: execute, title: "echo {{command}}", input: { command: "echo {{command}}" } }
      options: { allow_once: "Allow {{yes}}", reject_once: "Deny {{no}}" }
  - enabled: { choice: allow_once }
  - see: "{{command}}"
  - screenshot: asked
  - choose: allow_once
  - answered: allow_once
  - end
