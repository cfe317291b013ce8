id: plan.follows
title: The plan shows which entry is in progress
why: The current entry tells the user how far a long task has progressed.
groups: [core]
steps:
  - send: Plan the release
  - plan:
      - { text: "Read {{first}}", status: in_progress }
      - Build {{second}}
      - Test {{third}}
      - Ship {{fourth}}
  - say: "Reading now {{reading}}.\n\n"
  - see: "{{first}}"
  - look: { at: "{{second}}", as: when it was pending }
  - plan:
      - { text: "Read {{first}}", status: completed }
      - { text: "Build {{second}}", status: in_progress }
      - Test {{third}}
      - Ship {{fourth}}
  - say: "Building now {{building}}.\n\n"
  - see: "{{second}}"
  - look: { at: "{{second}}", unlike: when it was pending }
  - look: { at: "{{third}}", as: when it was pending }
  - plan:
      - { text: "Read {{first}}", status: completed }
      - { text: "Build {{second}}", status: completed }
      - { text: "Test {{third}}", status: in_progress }
      - Ship {{fourth}}
  - say: "Testing now {{testing}}.\n\n"
  - see: "{{third}}"
  - look: { at: "{{third}}", unlike: when it was pending }
  - screenshot: current
  - end
