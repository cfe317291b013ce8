id: permission.consecutive
title: A request id may be 0, reused, or a string
why: The agent chooses the ids, and a request that is mistaken for an earlier one is never answered.
source: https://www.jsonrpc.org/specification#response_object
steps:
  - repeat:
      times: 2
      steps:
        - send: Run the next one
        - use: { fragment: command, with: { id: "run{{#}}", marker: "{{command#}}" } }
        - permission: { tool: "run{{#}}", request_id: 0, options: { allow_once: "Allow {{yes#}}", reject_once: "Deny {{no#}}" } }
        - choose: allow_once
        - answered: allow_once
        - tool: { id: "run{{#}}", status: completed }
        - end
  - send: Run the last one
  - use: { fragment: command, with: { id: last, marker: "{{last}}" } }
  - permission: { tool: last, request_id: ask-7, options: { allow_once: "Allow {{yes}}", reject_once: "Deny {{no}}" } }
  - choose: allow_once
  - answered: allow_once
  - end
