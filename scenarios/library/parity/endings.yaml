id: parity.endings
title: Whether each stop reason is distinguishable from the others
steps:
  - parity:
      group: stop reason
      name: end_turn
      after: [say: That is all.]
      steps: [end: end_turn]
  - parity:
      group: stop reason
      name: max_tokens
      against: [end: end_turn]
      steps: [end: max_tokens]
  - parity:
      group: stop reason
      name: max_turn_requests
      against: [end: end_turn]
      steps: [end: max_turn_requests]
  - parity:
      group: stop reason
      name: refusal
      against: [end: end_turn]
      steps: [end: refusal]
  - parity:
      group: stop reason
      name: cancelled
      against: [end: end_turn]
      steps: [end: cancelled]
