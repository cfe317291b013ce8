id: protocol.files
title: The file and terminal methods that the client advertises work
why: An agent relies on advertised capabilities, and may have no other access to the user's files.
source: https://agentclientprotocol.com/protocol/file-system
steps:
  - send: Use the workspace
  - if:
      holds: [either: [[advertised: read_files], [advertised: write_files], [advertised: terminal]]]
      else: [skip: "the client advertises none of `fs.readTextFile`, `fs.writeTextFile` and `terminal`"]
  - if:
      holds: [advertised: read_files]
      then: [read_file: { path: "{{given}}.txt", given: "one\ntwo {{line}}\nthree\n", contains: "two {{line}}" }]
  - if:
      holds: [advertised: write_files]
      then:
        - write_file: { path: "{{written}}.txt", text: "Written {{text}}\n" }
        # An editor may keep the text in a buffer, so it is read from the client, not from disk.
        - if:
            holds: [advertised: read_files]
            then: [read_file: { path: "{{written}}.txt", contains: "Written {{text}}" }]
  - if:
      holds: [advertised: terminal]
      then: [terminal: { command: echo, args: ["{{output}}"], contains: "{{output}}", exit_code: 0 }]
  - end
