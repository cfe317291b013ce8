id: page.clean
title: The page raises no error during the whole run
why: An uncaught error indicates a broken feature that nobody has noticed yet.
groups: [core]
steps:
  - use: whole-turn
  - screenshot: finished-1440
  - viewport: { width: 390, height: 844 }
  - screenshot: finished-390
