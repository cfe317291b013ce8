id: live.turn
title: A real agent's turn is shown
why: A script shows that a path works; only a real turn shows what the agent really sends.
steps:
  - send: List the files in the working directory and change nothing. Then answer in Markdown, with a heading and a bold phrase.
  - attend
