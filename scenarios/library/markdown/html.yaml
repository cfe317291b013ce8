id: markdown.html
title: HTML from the agent does not execute scripts
why: An agent quotes what it reads, so any web page could inject a script into the UI.
steps:
  - send: Quote the page
  - tool:
      id: fetch
      kind: fetch
      status: completed
      title: Fetch <img src="data:," onerror="understudyRan='a tool title';top.understudyRan=understudyRan">
  - plan:
      - status: in_progress
        text: Quote <img src="data:," onerror="understudyRan='a plan';top.understudyRan=understudyRan">
  - say: |+
      It says <img src="data:," onerror="understudyRan='the reply';top.understudyRan=understudyRan"> there.

  # Some UIs render Markdown only after the turn has ended.
  - use: { fragment: last-line, with: { marker: "{{last}}" } }
  - not: { script: window.understudyRan }
