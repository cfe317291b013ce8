//! The turns of one playback.

use std::ops::Index;

use serde_json::Value;

use super::PlaybackId;
use crate::Prompt;
use crate::protocol::Codec;
use crate::server::ConnectionId;
use crate::transport::FrameKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TurnId {
    pub playback_id: PlaybackId,
    /// The turn's index in the playback's queue.
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TurnState {
    Open,
    Ended,
    /// Ended by the client.
    Cancelled,
}

#[derive(Clone)]
pub(crate) struct Turn {
    pub prompt: Prompt,
    /// The connection that sent the prompt.
    pub connection_id: ConnectionId,
    pub codec: &'static dyn Codec,
    /// The prompt's JSON-RPC id.
    pub request_id: Value,
    pub state: TurnState,
}

impl Turn {
    pub fn has_request(&self, connection_id: ConnectionId, request_id: &Value) -> bool {
        self.connection_id == connection_id && self.request_id == *request_id
    }
}

/// The frame that ended a turn.
pub(crate) struct TurnEnd {
    pub connection_id: ConnectionId,
    pub frame: String,
    pub kind: FrameKind,
}

/// One turn for each prompt received. The scenario starts them in order.
#[derive(Default)]
pub(crate) struct TurnQueue {
    turns: Vec<Turn>,
    started_count: usize,
    /// Kept for `end: { again: true }`.
    pub last_end: Option<TurnEnd>,
}

impl TurnQueue {
    /// Appends `turn`, and returns its index.
    pub fn push(&mut self, turn: Turn) -> usize {
        self.turns.push(turn);
        self.turns.len() - 1
    }

    pub fn len(&self) -> usize {
        self.turns.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Turn> {
        self.turns.iter()
    }

    pub fn get_started_count(&self) -> usize {
        self.started_count
    }

    /// Returns the number of turns that have not been started.
    pub fn get_waiting_count(&self) -> usize {
        self.turns.len() - self.started_count
    }

    /// Starts the oldest waiting turn, and returns its index.
    pub fn start_next(&mut self) -> Option<usize> {
        if self.get_waiting_count() == 0 {
            return None;
        }
        self.started_count += 1;
        Some(self.started_count - 1)
    }

    pub fn set_state(&mut self, index: usize, state: TurnState) -> &Turn {
        self.turns[index].state = state;
        &self.turns[index]
    }

    /// Returns the index of the most recent turn of `session_id` that is started and open.
    pub fn find_open(&self, session_id: &str) -> Option<usize> {
        let started = &self.turns[..self.started_count];
        started.iter().rposition(|turn| turn.state == TurnState::Open && turn.prompt.session == session_id)
    }

    /// Returns the index of the most recent turn whose prompt had `request_id` on `connection_id`.
    pub fn find_by_request(&self, connection_id: ConnectionId, request_id: &Value) -> Option<usize> {
        self.turns.iter().rposition(|turn| turn.has_request(connection_id, request_id))
    }
}

impl Index<usize> for TurnQueue {
    type Output = Turn;

    fn index(&self, index: usize) -> &Turn {
        &self.turns[index]
    }
}
