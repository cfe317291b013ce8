id: tools.input
title: A tool row names its file or command even when the title does not
why: A row that says only "Bash" does not tell the user what is being run.
steps:
  - send: Look around
  - say: "I will start now.\n\n"
  - tool: { id: run, name: Bash, kind: execute, title: Bash, status: in_progress, input: { command: "echo {{command}}" } }
  - tool:
      id: read
      name: Read
      kind: read
      title: Read file
      status: in_progress
      locations: "{{SCRATCH}}/{{file}}.md"
      input: { file_path: "{{SCRATCH}}/{{file}}.md" }
  - use: { fragment: line, with: { marker: "{{later}}" } }
  - see: ["{{command}}", "{{file}}"]
  - end
