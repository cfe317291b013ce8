id: protocol.auth
title: A session opens when authentication methods are listed but not required
why: Agents list their authentication methods even if the user is already signed in.
source: https://agentclientprotocol.com/protocol/initialization
agent:
  auth: [{ id: browser, name: Sign in with a browser }]
steps:
  - use: { fragment: short-turn, with: { marker: "{{reply}}" } }
