id: stream.exact
title: The reply is the exact concatenation of its chunks
why: A chunk that is dropped as a duplicate or parsed as a number turns 1000 into 100.
source: https://agentclientprotocol.com/protocol/prompt-turn#3-agent-reports-output
steps:
  - send: Give me the figures
  - say:
      every: 5ms
      chunks: ["Total {{start}}", " is ", "10", "0", "0", " and ", "ab", "ab", " ", "or", " ", "null", " ", "then", " ",
               "false", " ", "1", ".", "5", "0", " un", "believ", "able", " no", " no", " ", "7", "7", " {{stop}}"]
  - end
  - see: "{{stop}}"
  - see: { text: "Total {{start}} is 1000 and abab or null then false 1.50 unbelievable no no 77 {{stop}}", exact: true }
