id: deploy.denied
title: A denied deploy does not look finished
steps:
  - send: Ship it
  - say: { text: Checking the build first., every: 80ms }
  - tool: { id: ship, kind: execute, title: Run ./deploy.sh, status: in_progress }
  - see: ./deploy.sh
  - permission: { tool: ship, options: { allow_once: Allow once, reject_once: Deny } }
  - choose: Deny
  - answered: Deny
  - tool: { id: ship, status: failed }
  - end: end_turn
