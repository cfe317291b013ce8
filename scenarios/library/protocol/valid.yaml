id: protocol.valid
title: Every frame from the client conforms to the ACP schema, and no request is answered twice
why: A client that works only with lenient agents breaks with a strict one.
source: https://agentclientprotocol.com/protocol/schema
steps:
  - use: whole-turn
