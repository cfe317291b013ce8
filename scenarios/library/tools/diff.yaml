id: tools.diff
title: An edit's old and new text can be revealed and distinguished
why: The user reviews the agent's changes in the diff.
source: https://agentclientprotocol.com/protocol/tool-calls#diffs
advice: true
steps:
  - send: Change the setting
  - say: "I will start now.\n\n"
  - tool: { id: edit, kind: edit, title: "Edit {{file}}.txt", status: in_progress }
  - tool:
      id: edit
      status: completed
      content:
        - diff:
            path: "{{SCRATCH}}/{{file}}.txt"
            old: "above {{above}}\nvalue {{old}}\nbelow {{below}}\n"
            new: "above {{above}}\nvalue {{new}}\nbelow {{below}}\n"
  - use: { fragment: line, with: { marker: "{{after}}" } }
  - reach: { text: "{{new}}", near: "{{file}}" }
  - reach: { text: "{{old}}", near: "{{file}}" }
  - look: { at: "{{old}}", as: the removed line }
  - either:
      - [look: { at: "{{new}}", unlike: the removed line }]
      - [styled: { text: "{{new}}", as: apart, beside: "{{old}}" }]
      - [see: { meaning: a label on the old text, pattern: "\\b(old|before|original)\\b" }]
  - end
