id: turn.reasons
title: A truncated or refused reply looks different from one that ended normally
why: A user who mistakes a partial answer for a complete one acts on it.
source: https://agentclientprotocol.com/protocol/prompt-turn#stop-reasons
advice: true
fragments:
  # A message may be anywhere. Any other indicator must stay with its turn, so it is compared after a later turn.
  is-marked:
    params: { marker: null, later: null, words: null }
    steps:
      - if:
          holds: [see: { pattern: "{{words}}" }]
          else:
            - use: { fragment: short-turn, with: { marker: "{{later}}" } }
            - look: { at: "{{normal}}", as: a reply that ended normally }
            - look: { at: "{{marker}}", unlike: a reply that ended normally }
steps:
  - use: { fragment: short-turn, with: { marker: "{{first}}" } }
  - use: { fragment: short-turn, with: { marker: "{{normal}}" } }
  - send: Go on
  - use: { fragment: line, with: { marker: "{{long}}" } }
  - end: max_tokens
  - use: { fragment: is-marked, with: { marker: "{{long}}", later: "{{later1}}", words: "max.?tokens|token limit|truncat|cut (short|off)" } }
  - send: Go on
  - use: { fragment: line, with: { marker: "{{denied}}" } }
  - end: refusal
  - use: { fragment: is-marked, with: { marker: "{{denied}}", later: "{{later2}}", words: "refus|declined" } }
