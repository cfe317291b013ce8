id: permission.options
title: The choices are the agent's options, and each sends its own id
why: A button that sends another option's id grants something that the user did not.
source: https://agentclientprotocol.com/protocol/tool-calls#permission-options
# Clients remember "always", so no later check may use the same agent.
fresh: true
fragments:
  # Starts a turn with one request that has four options.
  offer-four:
    params: { id: null, tool: null, once: null, always: null, never: null }
    steps:
      - send: Use the next tool
      - tool: { id: "{{id}}", name: "Tool{{tool}}", kind: other, title: "Use {{tool}}", status: pending }
      - permission:
          tool: "{{id}}"
          options:
            - { id: q7, name: "Allow {{once}}", kind: allow_once }
            - { id: k2, name: "Always allow {{always}}", kind: allow_always }
            - { id: z9, name: constructor, kind: reject_once }
            - { id: m4, name: "Always deny {{never}}", kind: reject_always }
      - either: [[enabled: { choice: q7 }], [enabled: { choice: k2 }], [hover: { choice: q7 }]]
  pick:
    params: { option: null }
    steps:
      - if:
          holds: [enabled: { choice: "{{option}}" }]
          then: [choose: "{{option}}", answered: "{{option}}"]
          else: [choose: q7, answered: q7]
      - end
steps:
  - send: Run it
  - use: ask-once
  - enabled: { choice: allow_once }
  - not_see: { meaning: a persistent choice that the agent did not offer, pattern: "\\balways\\b" }
  - choose: allow_once
  - answered: allow_once
  - end
  - use: { fragment: offer-four, with: { id: a, tool: "{{tool1}}", once: "{{once1}}", always: "{{always1}}", never: "{{never1}}" } }
  - screenshot: four
  - not_see: { meaning: a JavaScript value in place of a label, pattern: "native code|function Object|\\[object " }
  - either: [[enabled: { choice: z9 }], [enabled: { choice: m4 }]]
  - use: { fragment: pick, with: { option: z9 } }
  - use: { fragment: offer-four, with: { id: b, tool: "{{tool2}}", once: "{{once2}}", always: "{{always2}}", never: "{{never2}}" } }
  - use: { fragment: pick, with: { option: q7 } }
  - use: { fragment: offer-four, with: { id: c, tool: "{{tool3}}", once: "{{once3}}", always: "{{always3}}", never: "{{never3}}" } }
  - use: { fragment: pick, with: { option: m4 } }
  # A client that remembers the denial for more than one tool answers this request automatically.
  - if:
      holds: [use: { fragment: offer-four, with: { id: d, tool: "{{tool4}}", once: "{{once4}}", always: "{{always4}}", never: "{{never4}}" } }]
      then: [use: { fragment: pick, with: { option: k2 } }]
