id: plan.replaced
title: A new plan replaces the old one
why: An entry that the agent has removed must not look like pending work.
source: https://agentclientprotocol.com/protocol/agent-plan#updating-plans
fragments:
  replace:
    - plan: [{ text: "Build {{kept}}", status: in_progress }, "Ship {{added}}"]
    - use: { fragment: line, with: { marker: "{{after}}" } }
    - reach: "{{kept}}"
    - not_see: "{{dropped}}"
steps:
  - send: Plan the release
  - plan: [{ text: "Audit {{dropped}}", status: in_progress }, "Build {{kept}}"]
  - tool: { id: read, kind: read, title: "Read {{tool}}.md", status: completed }
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - reach: "{{dropped}}"
  - if:
      holds: [see: "{{tool}}"]
      then: [use: replace, reach: "{{tool}}"]
      else: [use: replace]
  - end
