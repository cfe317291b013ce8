fragments:
  # Verifies that the conversation still works: one more prompt gets its reply.
  another-turn:
    - send: Once more {{again}}
    - say: "Still here {{alive}}.\n\n"
    - end
    - see: "{{alive}}"

  # A line of the reply. Once it is shown, the page has received everything that was sent before it.
  line:
    params: { marker: null }
    steps:
      - say: "Step {{marker}} is next.\n\n"
      - if:
          holds: [see: "{{marker}}"]
          else:
            - end
            - see: "{{marker}}"
            - skip:
                reason: "text is shown only after its turn has ended, which `stream.grows` reports"
                blocked_by: stream.grows

  # The reply's last line, and the turn's end.
  last-line:
    params: { marker: null }
    steps:
      - say: "Step {{marker}} is next.\n\n"
      - end
      - see: "{{marker}}"

  # A whole short turn.
  short-turn:
    params: { marker: null }
    steps:
      - send: Go on
      - use: { fragment: last-line, with: { marker: "{{marker}}" } }
