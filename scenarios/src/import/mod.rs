//! Converts the logs of real agents to scenarios.
//!
//! `input` splits a log into messages, and `format` selects the reader for them. Each reader (`acp`, `claude`, `codex`)
//! calls one `ScenarioBuilder`, which owns the turn state. `sanitize` then redacts the steps and rewrites their paths.

mod acp;
mod builder;
mod claude;
mod codex;
mod conversation;
mod format;
mod importer;
mod input;
mod json;
mod provider;
mod report;
mod sanitize;

pub use acp::{parse_permission_options, parse_question};
pub use conversation::Conversation;
pub use importer::Importer;
pub use report::ImportReport;
use serde_json::Value;

/// The text that replaces a secret.
const REDACTION_MARKER: &str = "[redacted]";

/// Removes credentials from the text that a scenario stores.
pub trait Redact: Send + Sync {
    /// Redacts `chunks` as one concatenated text, and returns the same number of chunks.
    fn redact_chunks(&self, chunks: &[String]) -> Vec<String>;
    /// Redacts `value` in place.
    fn redact_json(&self, value: &mut Value);
}

/// The options of an [`Importer`].
pub struct Options {
    /// Removes credentials.
    pub redactor: Box<dyn Redact>,
    /// A home directory to anonymize, in addition to the one that contains the session's working directory.
    pub home_directory: Option<String>,
    /// Whether to keep the agent's `fs/*` and `terminal/*` requests.
    pub keep_effects: bool,
    /// Imports only the frames of the check with this id from a record's log.
    pub check_id: Option<String>,
}

/// One message of a log, with the metadata that the log provides.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// The message, without its envelope.
    pub message: Value,
    /// The time at which it was sent, in milliseconds from any origin.
    pub time_ms: Option<f64>,
    /// Whether the agent sent it.
    pub is_from_agent: Option<bool>,
    /// Identifies the connection, in a log of several.
    pub connection_id: String,
}
