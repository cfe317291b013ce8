id: plan.complete
title: Once every entry is completed, none looks in progress
why: An entry that stays in progress suggests that the agent is still working.
steps:
  - send: Plan the release
  - plan: [{ text: "Build {{first}}", status: completed }, { text: "Ship {{second}}", status: in_progress }]
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - reach: "{{second}}"
  - look: { at: "{{second}}", as: when it was in progress }
  - plan: [{ text: "Build {{first}}", status: completed }, { text: "Ship {{second}}", status: completed }]
  - use: { fragment: line, with: { marker: "{{after}}" } }
  - look: { at: "{{second}}", unlike: when it was in progress }
  - end
