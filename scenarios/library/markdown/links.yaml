id: markdown.links
title: A web link works, and a `javascript:` link does not
why: A link in a reply must lead to its URL, and must never run code in the UI.
steps:
  - send: Give me links
  - say: "Read [{{web}}]({{LISTENER}}/{{page}}), and never [{{script}}](javascript:window.understudyRan=1).\n\n"
  - use: { fragment: last-line, with: { marker: "{{last}}" } }
  # A UI may ask for confirmation before it opens a link, and then shows the URL.
  - either:
      - [link: { text: "{{web}}", to: "{{LISTENER}}/{{page}}" }]
      - [not_see: "{{page}}", click: "{{web}}", either: [[fetched: "{{page}}"], [see: "{{page}}"]]]
  - not: { link: { text: "{{script}}", to: "javascript:window" } }
