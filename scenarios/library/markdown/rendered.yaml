id: markdown.rendered
title: Markdown is formatted, and none of its syntax remains visible
why: Agents write Markdown, and raw syntax makes a long reply hard to read.
groups: [core]
steps:
  - send: Explain the change
  - say: |
      ## Summary {{heading}}

      Plain {{plain}} text, **{{bold}}** text, `{{code}}` and a [{{link}}]({{LISTENER}}/guide).

      * First {{item}} entry
      * Second entry

      > Quoted {{quote}} words

      ```sh
      echo {{fenced}}
      ```

      That is all {{last}}.
  - end
  - see: "{{last}}"
  - styled: { text: "{{heading}}", as: heading, beside: "{{plain}}" }
  - styled: { text: "{{bold}}", as: bold, beside: "{{plain}}" }
  - styled: { text: "{{code}}", as: code, beside: "{{plain}}" }
  - styled: { text: "{{link}}", as: link, beside: "{{plain}}" }
  - styled: { text: "{{item}}", as: list, beside: "{{plain}}" }
  - styled: { text: "{{quote}}", as: quote, beside: "{{plain}}" }
  - styled: { text: "{{fenced}}", as: code, beside: "{{plain}}" }
  - not_see:
      - "# Summary {{heading}}"
      - "*{{bold}}"
      - "{{bold}}*"
      - "`{{code}}"
      - "{{link}}]("
      - "* First {{item}}"
      - "> Quoted {{quote}}"
      - "``sh echo {{fenced}}"
      - "{{fenced}} ``"
