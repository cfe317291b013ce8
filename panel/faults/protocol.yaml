- name: null-server-list
  breaks: protocol.valid
  bug: An empty list of MCP servers is sent as null.
  frames:
    from: panel
    when: { /method: session/new }
    then: { set: { /params/mcpServers: null } }

- name: ignores-unknown-requests
  breaks: protocol.unknown
  bug: A request for an unknown method is never answered.
  frames: { from: panel, when: { /error/code: -32601 }, then: drop }

- name: deaf-after-bad-line
  breaks: protocol.malformed
  bug: A line that is not JSON ends the reading loop, without an error.
  frames: { from: agent, when: { /garbled: true }, then: go_deaf }

- name: ignores-session-id
  breaks: protocol.foreign
  bug: Updates are rendered whichever session they name.
  patches:
    - { file: transcript.js, find: "return this.#threads.get(session);", replace: "return this.#threads.get(session) ?? this.#root;" }

- name: waits-for-sign-in
  breaks: protocol.auth
  bug: An agent that lists ways to sign in never gets a session.
  frames: { from: agent, when: { /result/authMethods/0: "*" }, then: drop }

- name: advertises-missing-files
  breaks: protocol.files
  bug: The client advertises `fs/read_text_file`, and has no handler for it.
  frames:
    from: agent
    when: { /method: fs/read_text_file }
    then: { set: { /method: fs/unhandled } }
