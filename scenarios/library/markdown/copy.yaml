id: markdown.copy
title: A code block is copied exactly, and success is reported only if the copy succeeded
why: A user who is told that the code was copied pastes it straight into a terminal.
fragments:
  copy:
    params: { code: null }
    steps:
      - hover: "{{code}}"
      - click: { ui: copy, near: "{{code}}" }
      - hover: "{{code}}"
steps:
  - send: Give me two scripts
  - say: |
      The first {{one}} script:

      ```sh
      if true; then
          echo "<{{first}}> & more"
      fi
      ```

      The second {{two}} script:

      ```sh
      if true; then
          echo "<{{second}}> & more"
      fi
      ```

      That is all {{last}}.
  - end
  - see: "{{last}}"
  - if: { holds: [idle] }
  - hover: "{{first}}"
  - need: { ui: copy, near: "{{first}}" }
  - look: { at: "{{first}}", as: before any click }
  - deny_clipboard
  - use: { fragment: copy, with: { code: "{{first}}" } }
  - if: { holds: [look: { at: "{{first}}", unlike: before any click }] }
  - look: { at: "{{first}}", as: after a copy that was refused }
  - screenshot: denied
  - if:
      holds: [see: { pattern: "(?<!(not|n['’]t)( be)? )\\bcopied" }]
      # A UI may write to the clipboard through another API.
      then: [clipboard: "if true; then\n    echo \"<{{first}}> & more\"\nfi"]
      else:
        - if:
            holds: [clipboard: "if true; then\n    echo \"<{{first}}> & more\"\nfi"]
            else:
              - use: { fragment: copy, with: { code: "{{second}}" } }
              - clipboard: "if true; then\n    echo \"<{{second}}> & more\"\nfi"
              - if:
                  holds: [look: { at: "{{second}}", unlike: before any click }]
                  then: [look: { at: "{{second}}", unlike: after a copy that was refused }]
