id: stream.selection
title: Selected text stays selected while more arrives
why: Users copy from the start of a reply while the rest is still streaming.
advice: true
steps:
  - send: Write at length
  - say: "Copy the word {{word}} from here.\n\n"
  - use: { fragment: line, with: { marker: "{{second}}" } }
  - select: "{{word}}"
  - selected: "{{word}}"
  - say: { every: 40ms, chunks: ["More ", "text ", "follows.\n\n"] }
  - use: { fragment: line, with: { marker: "{{third}}" } }
  - selected: "{{word}}"
  - end
