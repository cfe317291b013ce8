id: markdown.streaming
title: An unfinished code block is already styled as code, and its closing fence is not shown
why: Code that alternates between prose and code styles while it streams is hard to follow.
steps:
  - send: Show me the script
  - use: { fragment: line, with: { marker: "{{before}}" } }
  - say: "Here is the {{plain}} script:\n\n```sh\necho {{first}}\necho {{second}}\n"
  - see: "{{first}}"
  - styled: { text: "{{first}}", as: code, beside: "{{plain}}" }
  - not_see: "``sh echo {{first}}"
  - screenshot: open
  - say: { chunks: ["echo {{last}}\n`", "``"], every: 40ms }
  - end
  - styled: { text: "{{last}}", as: code, beside: "{{plain}}" }
  - not_see: ["{{last}} `", "``sh echo {{first}}"]
  - screenshot: closed
