//! Assertions on the messages that the client sends.

use serde_json::Value;

use crate::{Duration, Many};

/// The outcomes that `answered` and `branch` accept in addition to a permission request's options.
pub const OUTCOMES: [&str; 7] = ["cancelled", "disconnected", "error", "result", "accept", "decline", "cancel"];

record! {
    /// An assertion on prompts.
    Prompted(contains) {
        /// Texts that the latest prompt must contain.
        ?contains: Many<String>,
        /// The exact text of one content block of the latest prompt.
        ?equals: Option<String>,
        /// The expected total number of prompts.
        ?count: Option<usize>,
        /// How long to keep checking that `count` is not exceeded.
        #[serde(rename = "for")]
        ?watch: Option<Duration>,
    }

    /// An assertion on the answer to a request. There must be exactly one answer.
    Answered(with) {
        /// The acceptable answers: an option's label, id or kind, `allow`, `reject` or `cancelled`; for a question
        /// `accept`, `decline` or `cancel`; for any request `result`, `error` or `disconnected`.
        ?with: Many<String>,
        /// The request's name; by default the latest that offers such an answer.
        ?request: Option<String>,
        /// The exact values expected in a form response; `{}` for none.
        ?content: Option<Value>,
        /// Values that a form response must include.
        ?includes: Option<Value>,
        /// The expected JSON-RPC error code.
        ?error: Option<i32>,
        /// How long to keep checking that no second answer arrives.
        #[serde(rename = "for")]
        ?watch: Option<Duration>,
    }

    /// An assertion that a request stays open.
    Unanswered(request) {
        /// The request's name; by default the latest.
        ?request: Option<String>,
        /// How long it must stay open.
        #[serde(rename = "for")]
        ?watch: Option<Duration>,
    }

    /// An assertion that the client has called a method.
    Received(method) {
        /// The method.
        method: String,
        /// Values that its parameters must include.
        ?params: Option<Value>,
        /// The exact expected number of matching calls; by default at least one.
        ?count: Option<usize>,
        /// How long to keep checking that `count` is not exceeded.
        #[serde(rename = "for")]
        ?watch: Option<Duration>,
    }
}
