# The jupyterlab-acp extension. The server starts one $AGENT process for each chat.
app:
  start: ./start
  url: http://127.0.0.1:${PORT}/lab?token=example&reset
open:
  - click: { css: .jp-LauncherCard, text: New ACP Chat }
  - click: Scripted agent
timeout: 30s
known:
  a11y.live: the reply reaches no live region
  composer.ime: Enter sends during composition
  layout.contrast: the Allow button has a contrast of 4.1 to 1
  layout.narrow: the chat is 45 px wide, and scrolls sideways
  markdown.control: escape characters are rendered
  markdown.links: Markdown is shown as written
  markdown.rendered: Markdown is shown as written
  markdown.streaming: Markdown is shown as written
  permission.parallel: a second request takes the place of the first
  permission.reachable: at 390 px the choices are cut off
  permission.reject: a denial leaves no trace
  permission.reload: the request is lost, and the agent is not told
  permission.round-trip/kept: an answer leaves no trace
  plan.complete: plans are not rendered
  plan.follows: plans are not rendered
  plan.replaced: plans are not rendered
  protocol.foreign: another session's text is rendered
  scroll.reading/follows: the view does not follow
  scroll.reading/jumps: no control returns to the newest text
  tools.bounded: a line of over 64 KiB ends the reading of the agent's output
  tools.input: a command that is not in the title is not shown
  turn.error: the error's message is not shown
  turn.exit: it says nothing, and goes on "thinking"
