# marimo's agent panel. The page itself opens a WebSocket to the agent, on a fixed port.
app:
  start: ./start
  url: http://127.0.0.1:${PORT}/
  storage: # opens the sidebar and selects its Agents tab
    "marimo:sidebar": '{"selectedPanel":"ai","isSidebarOpen":true}'
    "marimo:chrome:ai-panel-tab": '"agents"'
agent:
  listen: 3017
open:
  - click: { css: ".border-b > button", text: New session } # two buttons have this name
  - click: New Claude session
ui:
  root: { css: "#app-chrome-sidebar" } # excludes the notebook's cells, which are also composer candidates
timeout: 30s
known:
  a11y.keyboard: Tab indents in the composer, also after Escape, so the focus cannot leave it
  a11y.live: the reply reaches no live region
  layout.contrast: a completed tool row has a contrast of 2.1 to 1
  layout.narrow: the sidebar is 89 px wide, and the conversation scrolls sideways
  markdown.control: escape characters are rendered
  markdown.copy: it says "Copied" after the clipboard was refused and its own dialog cancelled
  page.clean: a usage update is logged as an error
  permission.cancel: Stop leaves the request unanswered
  permission.parallel: a second request takes the place of the first
  permission.reachable: at 390 px the choices cannot be brought into view
  permission.reject: a denial leaves no trace
  permission.round-trip/kept: an answer leaves no trace
  plan.follows: an entry in progress looks like a pending one
  plan.replaced: earlier plans stay in the conversation
  protocol.files: a write does not create a new file
  scroll.reading/follows: the view moves only once the stream pauses
  stream.long: chunks fall seconds behind
  tools.input: a command that is not in the title is not shown
  tools.retitled: a later title is ignored
  turn.exit: it reconnects and says nothing
  turn.stop: a running tool goes on spinning
