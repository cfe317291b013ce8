id: layout.contrast
title: The reply, a tool row and a request meet WCAG AA contrast, in light and dark
why: Low-contrast text is unreadable in daylight, and for users with low vision.
source: https://www.w3.org/TR/WCAG22/#contrast-minimum
fragments:
  judge:
    - look: { as: settled }
    - contrast: "{{reply}}"
    - if: { holds: [see: "{{tool}}"], then: [contrast: "{{tool}}"] }
    - if: { holds: [see: "{{command}}"], then: [contrast: "{{command}}"] }
    - if: { holds: [see: ["{{yes}}", "{{no}}"]], then: [contrast: ["{{yes}}", "{{no}}"]] }
steps:
  - send: Run it
  - tool: { id: read, kind: read, title: "Read {{tool}}.md", status: completed }
  - use: { fragment: line, with: { marker: "{{reply}}" } }
  - use: ask-once
  - if: { holds: [enabled: { choice: allow_once }] }
  - use: judge
  - screenshot: light
  - scheme: dark
  - use: judge
  - screenshot: dark
  - if: { holds: [choose: allow_once, answered: result] }
  - end
