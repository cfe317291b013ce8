# How Understudy starts and opens this app. `understudy doctor` tests it.
app:
  # A shell command that serves the app on $PORT. Omit it if the app is already running.
  start: START
  url: http://127.0.0.1:${PORT}/
  # Point the app at the scripted agent, through the variable that the app reads.
  env:
    AGENT_COMMAND: ${AGENT} # if its server starts the agent as a program
    # VITE_AGENT_URL: ${AGENT_URL} # if it opens a WebSocket to the agent

# agent:
#   as: [claude-agent-acp] # if the app starts the agent by a fixed name
#   listen: 3017 # if the page connects to a fixed port

# open: # the steps that reveal the prompt input after the page loads
#   - click: New chat
