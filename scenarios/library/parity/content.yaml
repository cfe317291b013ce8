id: parity.content
title: How each type of content is rendered, in a reply and in a tool call
steps:
  - parity:
      group: content
      name: text
      steps: [say: "Some words {{text}}"]
      shows: "{{text}}"
      native: text
  - parity:
      group: content
      name: image
      steps:
        - say:
            chunks:
              - image:
                  mime: image/png
                  data: iVBORw0KGgoAAAANSUhEUgAAAEAAAAAgAQMAAACYU+zHAAAABlBMVEUobsj6yDxPfOaWAAAAFUlEQVR42mNgYPj/H4IHB2NwuYYBAL1Jf4FNe2c8AAAAAElFTkSuQmCC
  - parity:
      group: content
      name: audio
      steps:
        - say:
            chunks:
              - audio: { mime: audio/wav, data: UklGRigAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQQAAACAgICA }
  - parity:
      group: content
      name: resource_link
      steps:
        - say: { chunks: [link: { uri: "file://{{SCRATCH}}/{{link}}.md", name: "{{link}}.md" }] }
      shows: "{{link}}"
  - parity:
      group: content
      name: resource
      steps:
        - say:
            chunks:
              - resource: { uri: "file://{{SCRATCH}}/{{file}}.txt", mime: text/plain, text: "Its content {{body}}" }
      shows: ["{{body}}", "{{file}}"]
  - parity:
      group: tool content
      name: content
      steps:
        - tool: { id: output, kind: execute, title: Count the lines, status: in_progress }
        - tool: { id: output, status: completed, content: "12 {{output}}" }
      shows: "{{output}}"
  - parity:
      group: tool content
      name: diff
      steps:
        - tool: { id: edit, kind: edit, title: Edit date.py, status: in_progress }
        - tool:
            id: edit
            status: completed
            content:
              - diff: { path: "{{SCRATCH}}/date.py", old: "days = {{old}}\n", new: "days = {{new}}\n" }
      shows: "{{new}}"
  - parity:
      group: tool content
      name: terminal
      steps:
        - tool: { id: shell, kind: execute, title: Print a word, status: in_progress }
        - terminal: { command: echo, args: ["{{printed}}"], tool: shell }
        - tool: { id: shell, status: completed }
      shows: "{{printed}}"
