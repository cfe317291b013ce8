//! Why a step failed.

use std::fmt::Display;

/// A received item that is longer than this is abbreviated in an error, to keep the error to a few lines.
const MAX_RECEIVED_BYTES: usize = 400;

pub(super) type PlayResult<T = ()> = Result<T, PlayError>;

/// Why a step failed or was skipped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PlayError {
    /// The client did not meet an expectation.
    #[error("expected {expected}; received {}", format_received(received))]
    Unmet {
        /// What was expected, as a noun phrase.
        expected: String,
        /// Everything of the same kind that the client sent.
        received: Vec<String>,
    },
    /// The step does not apply to this client, for the given reason. Nothing was sent.
    #[error("skipped: {0}")]
    Skipped(String),
    /// There is no usable connection for the step.
    #[error("{0}")]
    Disconnected(String),
    /// The step cannot be played at this point of the scenario.
    #[error("the scenario cannot be played: {0}")]
    InvalidScenario(String),
}

impl PlayError {
    pub(super) fn unmet(expected: impl Into<String>, received: impl IntoIterator<Item = impl Display>) -> Self {
        let received = received.into_iter().map(|item| abbreviate(item.to_string())).collect();
        Self::Unmet { expected: expected.into(), received }
    }

    pub(super) fn nothing_received(expected: impl Into<String>) -> Self {
        Self::Unmet { expected: expected.into(), received: Vec::new() }
    }

    pub(super) fn disconnected() -> Self {
        Self::Disconnected("the client has closed the session or its connection, and has not reconnected".to_owned())
    }
}

fn format_received(received: &[String]) -> String {
    if received.is_empty() { "nothing".to_owned() } else { received.join(", ") }
}

/// Keeps whole words from both ends of a long `text`, because clients add a preamble before the user's input, or
/// attachments after it.
fn abbreviate(text: String) -> String {
    if text.len() <= MAX_RECEIVED_BYTES {
        return text;
    }
    let start = &text[..text.floor_char_boundary(MAX_RECEIVED_BYTES / 2)];
    let end = &text[text.ceil_char_boundary(text.len() - MAX_RECEIVED_BYTES / 2)..];
    let prefix = start.rsplit_once(' ').unwrap_or_default().0;
    let suffix = end.split_once(' ').unwrap_or_default().1;
    format!("{prefix} … {suffix} ({} bytes)", text.len())
}
