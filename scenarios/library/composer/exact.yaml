id: composer.exact
title: A multi-line prompt is sent once, exactly as written
why: A pasted stack trace that loses its line breaks, or a prompt that is sent twice, wastes a turn.
steps:
  - use: { fragment: short-turn, with: { marker: "{{first}}" } }
  - if: { holds: [idle] }
  - type: "Fix {{words}} 🎉\nline two: a < b & \"c\"\nlast line"
  # A single-line field cannot contain line breaks, and a rich-text editor converts them to paragraphs.
  - if:
      holds: [value: { contains: "🎉\nline two" }]
      then:
        - submit: { twice: true }
        - prompt: { contains: "Fix {{words}} 🎉\nline two: a < b & \"c\"\nlast line" }
      else:
        - submit: { twice: true }
        - prompt: { contains: ["Fix {{words}} 🎉", "line two: a < b & \"c\"", last line] }
  - end
  - prompted: { count: 2, for: 500ms }
