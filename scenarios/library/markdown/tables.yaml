id: markdown.tables
title: A table has aligned columns, and a nested list is indented
why: Agents compare things in tables, which are unreadable as rows of pipes.
advice: true
steps:
  - send: Compare the options
  - say: |+
      | Name | Cost |
      |---|---|
      | {{name1}} is a longer name | {{cost1}} |
      | {{name2}} | {{cost2}} |

      - Outer {{outer}}
          - Inner {{inner}}

  - use: { fragment: last-line, with: { marker: "{{last}}" } }
  - see: ["{{name1}}", "{{cost2}}"]
  - not_see: ["| {{cost1}}", "{{name2}} |"]
  - measure: { of: "{{cost1}}", aligned: { with: "{{cost2}}", edges: left }, tolerance: 4 }
  - measure: { of: "{{name2}}", aligned: { with: "{{cost2}}", edges: top }, tolerance: 12 }
  - styled: { text: "{{inner}}", as: nested, beside: "{{outer}}" }
