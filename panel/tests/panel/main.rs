//! Tests of the panel's service through both of its interfaces: the window's WebSocket and the agent's stdio.

mod access;
mod conversation;
mod faults;
mod fixture;
