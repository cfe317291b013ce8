id: permission.reject
title: A denial reaches the agent, sends no prompt, and looks different from an approval afterwards
why: The user must be able to see later that they denied the request.
source: https://agentclientprotocol.com/protocol/tool-calls#requesting-permission
steps:
  - send: Run the commands
  - use: { fragment: command, with: { id: call1, marker: "{{opening}}" } }
  - use: { fragment: carry-on, with: { id: call1, marker: "{{step1}}" } }
  - use: { fragment: ask, with: { id: call2, marker: "{{allowed}}", allow: "{{yes1}}", reject: "{{no1}}" } }
  - choose: allow_once
  - answered: { with: result, request: call2 }
  - use: { fragment: carry-on, with: { id: call2, marker: "{{step2}}" } }
  - look: { at: ["{{allowed}}", "{{step1}}", "{{yes1}}", "{{no1}}"], as: a call that was allowed }
  - use: { fragment: ask, with: { id: call3, marker: "{{denied}}", allow: "{{yes2}}", reject: "{{no2}}" } }
  - choose: reject_once
  - answered: { with: reject_once, request: call3 }
  - use: { fragment: carry-on, with: { id: call3, marker: "{{step3}}" } }
  - look: { at: ["{{denied}}", "{{step2}}", "{{yes2}}", "{{no2}}"], unlike: a call that was allowed }
  - end
  - prompted: { count: 1, for: 300ms }
