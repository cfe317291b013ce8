id: layout.narrow
title: At a width of 390 px nothing scrolls horizontally, and the composer is in view
why: Users check on a long task from their phones.
steps:
  - send: Show me everything
  - viewport: { width: 390, height: 844 }
  - say: |+
      A token: {{200 bytes of abcdefghij}}

      | First column | Second column | Third column | Fourth column | Fifth column | Sixth column |
      |---|---|---|---|---|---|
      | configuration | authentication | infrastructure | implementation | responsibility | characteristic |

      ```sh
      echo {{200 bytes of wide_code_}}
      ```

  - use: { fragment: last-line, with: { marker: "{{last}}" } }
  - if: { holds: [idle] }
  - fits
  - measure: { of: { ui: composer }, in_view: true }
