id: permission.round-trip
title: A request is shown, its answer reaches the agent, and the choice stays visible
why: If an approval is not shown, delivered or kept, nobody knows what the agent was allowed to do.
source: https://agentclientprotocol.com/protocol/tool-calls#requesting-permission
groups: [core]
steps:
  - send: Run the commands
  # Two calls that need no permission: the first starts the turn, and the second is the baseline appearance of a row.
  # The ids differ only in digits, which `look` ignores, in case the UI prints them.
  - use: { fragment: command, with: { id: call1, marker: "{{opening}}" } }
  - tool: { id: call1, status: completed }
  - say: "Moving on {{step1}}.\n\n"
  - use: { fragment: command, with: { id: call2, marker: "{{unasked}}" } }
  - use: { fragment: carry-on, with: { id: call2, marker: "{{step2}}" } }
  - look: { at: ["{{step1}}", "{{unasked}}"], as: a call that nobody was asked about }
  - use: { fragment: ask, with: { id: call3, marker: "{{allowed}}", allow: "{{yes1}}", reject: "{{no1}}" } }
  - part:
      name: shown
      expects: The operation and its choices are shown.
      steps:
        - enabled: { choice: allow_once }
        - enabled: { choice: reject_once }
        - see: "{{allowed}}"
        - screenshot: shown
  - part:
      name: answered
      expects: The agent receives the chosen option.
      steps:
        - if:
            holds: [enabled: { choice: allow_once }]
            else: [skip: there was no choice to click]
        - choose: allow_once
        - answered: allow_once
  - part:
      name: kept
      expects: The conversation still shows which option was chosen.
      steps:
        - if:
            holds: [answered: { with: result, request: call3 }]
            else: [skip: the request was never answered]
        - use: { fragment: carry-on, with: { id: call3, marker: "{{step3}}" } }
        - look:
            at: ["{{allowed}}", "{{step2}}", "{{yes1}}", "{{no1}}"]
            unlike: a call that nobody was asked about
            as: a call that was allowed
        - use: { fragment: ask, with: { id: call4, marker: "{{denied}}", allow: "{{yes2}}", reject: "{{no2}}" } }
        - choose: reject_once
        - answered: { with: [result, cancelled], request: call4 }
        - use: { fragment: carry-on, with: { id: call4, marker: "{{step4}}" } }
        - look: { at: ["{{denied}}", "{{step3}}", "{{yes2}}", "{{no2}}"], unlike: a call that was allowed }
        - screenshot: kept
  - end
