id: scroll.reading
title: The view follows new text, stays in place after the user scrolls up, and offers a jump to the newest text
why: A long reply is unreadable if the view jumps to the bottom, or if the user has to keep scrolling.
groups: [core]
steps:
  - viewport: { width: 1440, height: 640 }
  - send: List every file {{ask}}
  # A real model never replies before the prompt is rendered, and a UI may only then decide whether to auto-scroll.
  - if: { holds: [see: "{{ask}}", look: { as: asked }] }
  - say: "Here they are {{intro}}.\n\n"
  - if:
      holds: [see: "{{intro}}"]
      else:
        - skip: { reason: "no text is shown while a turn runs, which `stream.grows` reports", blocked_by: stream.grows }
  # Each line is rendered before the next is sent, so the result does not depend on the machine's speed.
  - part:
      name: follows
      expects: Without user input, the view scrolls to the newest text.
      steps:
        - repeat:
            times: 26
            steps:
              - say: "File {{first#}} is fine.\n\n"
              - see: { text: "{{first#}}", in_view: true }
        # Then a continuous stream, because some UIs scroll only when the stream pauses.
        - repeat:
            times: 7
            steps: [say: { text: "File {{steady#}} too.\n\n", every: 25ms, background: true }]
        - say: { text: "{{56 bytes of a }}\n\n", every: 25ms, background: true }
        - see: { text: "{{steady7}}", keeps_up: 400ms }
  - hurry
  - repeat: { times: 40, steps: [say: "File {{bulk#}} is fine.\n\n"] }
  - see: "{{bulk40}}"
  - wheel: bottom
  - part:
      name: holds
      expects: After the user scrolls up, the line being read does not move.
      steps:
        - wheel: { up: 700 }
        - pin: { ui: reading }
        - say: { every: 20ms, chunks: ["File {{more1}} is fine.\n\n", "File {{more2}} is fine.\n\n", "File {{more3}} is fine.\n\n"] }
        - anchored: { tolerance: 4 }
  - part:
      name: jumps
      expects: A control returns to the newest text, and auto-scrolling resumes.
      steps:
        - say: "File {{newest}} is fine.\n\n"
        # A UI that failed `holds` is at the bottom again.
        - if:
            holds: [not_see: { text: ["{{more3}}", "{{newest}}"], in_view: true }]
            else: [wheel: { up: 700 }]
        - screenshot: reading
        - click: { ui: jump }
        - see: { text: "{{newest}}", in_view: true }
        # Auto-scrolling can resume only in a UI that has it.
        - if:
            holds: [passed: follows]
            then:
              - repeat:
                  times: 10
                  steps:
                    - say: "File {{last#}} is fine.\n\n"
                    - see: { text: "{{last#}}", in_view: true }
  - end
