id: stream.long
title: Late in a very long reply, chunks and typing stay within the budget
why: A UI that lays out the whole reply for every chunk gets slower as the reply grows.
# A client that falls behind may still be processing chunks during the next check.
fresh: true
fragments:
  section:
    params: { word: null }
    steps:
      - say:
          rate: 500
          background: true
          chunks: ["### Section ", "{{#}}", "\n\n", "The ", "parser ", "reads ", "each ", "**token** ", "once, ", "and ",
                   "keeps ", "`state` ", "small.\n\n", "```rust\n", "fn next() ", "-> Token ", "{\n", "    lex()\n", "}\n",
                   "```\n\n", "| Name | Cost |\n", "|---|---|\n", "| lex ", "| 1 |\n", "| parse ", "| 2 |\n\n", "That ",
                   "ends ", "the ", "{{word}}.\n\n"]
steps:
  - send: Document everything
  # Ten stages, so that a slow UI fails before its backlog makes the page unresponsive.
  - repeat:
      times: 10
      steps:
        - repeat: { times: 9, steps: [use: { fragment: section, with: { word: section } }] }
        - use: { fragment: section, with: { word: "{{stage#}}" } }
        - streamed
        - see: "{{stage#}}"
        - within_budget
  - repeat: { times: 3, steps: [use: { fragment: section, with: { word: "{{late#}}" } }] }
  - if:
      holds: [enabled: { ui: composer }]
      then: [type: a, keys: b, keys: c]
  - end
  - see: "{{late3}}"
  - within_budget
