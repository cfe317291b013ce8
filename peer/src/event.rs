//! The events that a hub reports to its observer.

use std::sync::Arc;
use std::time::Instant;

/// Receives every event. It is called on the hot path, so it must return quickly, and must not call the hub.
pub type Observer = Arc<dyn Fn(Event) + Send + Sync>;

/// An event on a connection between the hub and a client.
#[derive(Clone, Debug)]
pub enum Event {
    /// A frame was written or read.
    Frame(Frame),
    /// A client violated the protocol.
    Finding(Finding),
}

/// The direction of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// From the client to the agent.
    FromClient,
    /// From the agent to the client.
    ToClient,
}

/// One frame, exactly as it was transmitted.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The connection's id, starting at 1.
    pub connection: u64,
    /// The frame's direction.
    pub direction: Direction,
    /// The frame's text, without the trailing newline.
    pub text: Arc<str>,
    /// The time just before the write, or just after the read.
    pub at: Instant,
    /// The label of the [`crate::Performance`] that the frame belongs to.
    pub label: Option<Arc<str>>,
}

/// A protocol violation.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The frame that caused it.
    pub frame: Frame,
    /// A description of the violation.
    pub message: String,
    /// Whether the frame is well-formed and only breaks a rule that agents do not enforce in practice.
    pub is_tolerated: bool,
}
