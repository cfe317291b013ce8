# The bundled panel is configured like any other app. `demo` sets UNDERSTUDY, FAULT and the panel's token.
app:
  start: exec "$UNDERSTUDY" panel --agent scripted-agent --port "$PORT" --cwd "$SCRATCH" ${FAULT:+--fault "$FAULT"}
  url: http://127.0.0.1:${PORT}/
agent:
  as: scripted-agent
