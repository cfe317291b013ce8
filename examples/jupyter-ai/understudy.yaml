# Jupyter AI's chat. The server starts `claude-agent-acp` from PATH, and all chats share that process.
app:
  start: ./start
  url: http://127.0.0.1:${PORT}/lab?token=example&reset
agent:
  as: [claude-agent-acp]
open:
  - click: { css: .jp-LauncherCard, text: Chat }
timeout: 30s
known:
  a11y.live: the reply reaches no live region
  composer.ime: Enter sends during composition
  layout.contrast: the Allow button has a contrast of 4.1 to 1
  layout.narrow: the file browser leaves the chat a few characters wide
  markdown.control: escape characters are rendered
  plan.complete: plans are not rendered
  plan.follows: plans are not rendered
  plan.replaced: plans are not rendered
  scroll.reading/jumps: no control returns to the end of the current message
  session.replay: in about one run of six, the replayed turns are appended a second time
  stream.long: chunks fall seconds behind
  tools.bounded: a 64 KiB command is rendered in full
  tools.input: a command that is not in the title is not shown
