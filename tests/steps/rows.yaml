# Parity rows for the workbench page. Each `group` is the expected classification. Plain text simulates a UI's
# fallbacks.
steps:
  - parity: { group: gap, name: thought, steps: [think: "{{thought}}"], shows: "{{thought}}" }
  - parity: { group: gap, name: usage, steps: [usage: { used: 5, size: 10 }] }
  - parity: { group: gap, name: removal, after: [say: Kept.], steps: [plan: []] }
  - parity: { group: not_offered, name: notice, steps: [notice: { title: Unsent }] }
  - parity: { group: fallback, name: plain, steps: [say: "Just words {{plain}}"], shows: "{{plain}}" }
  - parity: { group: fallback, name: payload, steps: [say: '`{"used": 5}`'] }
  - parity: { group: fallback, name: max_tokens, steps: [say: "**Stopped: max_tokens**"] }
  - parity: { group: gap, name: crash, steps: [script: "!document.body.replaceChildren()"] }
  - parity: { group: native, name: heading, steps: [say: "# {{heading}}"], shows: "{{heading}}" }
  - parity:
      group: gap
      name: kind
      against: [tool: { id: one, kind: other, title: "Step {{step1}}" }]
      steps: [tool: { id: two, kind: read, title: "Step {{step2}}" }]
