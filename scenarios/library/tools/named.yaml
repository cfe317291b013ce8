id: tools.named
title: Each tool call is shown with its file or command while it runs
why: The user has to see what the agent is doing to their files while it happens.
groups: [core]
steps:
  - send: Update the notes
  - say: "I will read the notes first {{intro}}.\n\n"
  - tool:
      id: read
      name: Read
      kind: read
      title: Read {{notes}}.md
      status: in_progress
      locations: "{{SCRATCH}}/{{notes}}.md"
      input: { file_path: "{{SCRATCH}}/{{notes}}.md" }
  - see: "{{notes}}"
  - tool: { id: read, status: completed }
  - tool:
      id: run
      name: Bash
      kind: execute
      title: echo {{command}}
      status: in_progress
      input: { command: "echo {{command}}" }
  - see: "{{command}}"
  - tool: { id: run, status: completed }
  - tool:
      id: write
      name: Write
      kind: edit
      title: Write {{summary}}.md
      status: in_progress
      locations: "{{SCRATCH}}/{{summary}}.md"
      input: { file_path: "{{SCRATCH}}/{{summary}}.md", content: Done. }
  - see: "{{summary}}"
  - screenshot: running
  - tool: { id: write, status: completed }
  - usage: { used: 5300, size: 200000 }
  - end
