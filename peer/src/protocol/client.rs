//! Messages from the client.

use std::fmt;

use serde_json::Value;
use understudy_scenarios::Need;
use understudy_scenarios::agent::{Capability, PermissionOption};

use super::RequestError;

/// What a client reported about itself in the handshake.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClientInfo {
    /// The client's name.
    pub name: Option<String>,
    /// The client's version.
    pub version: Option<String>,
    /// The client's capabilities as sent, or null.
    pub capabilities: Value,
}

impl ClientInfo {
    /// Whether the client advertises the capability for `need`.
    pub fn advertises(&self, need: Need) -> bool {
        need.is_advertised(&self.capabilities)
    }
}

/// The properties of a method that do not depend on its parameters.
pub(crate) struct MethodInfo {
    /// The capability that the agent must advertise before a client may call it.
    pub required_capability: Option<Capability>,
    pub is_handshake: bool,
    /// Whether it requires a completed handshake, and authentication if the agent demands that.
    pub is_session_method: bool,
    pub opens_session: bool,
}

/// A request from the client.
pub(crate) enum ClientRequest {
    Initialize(ClientInfo),
    Authenticate {
        method_id: String,
    },
    GetAuthStatus,
    Logout,
    NewSession {
        cwd: String,
        option_values: Vec<OptionValue>,
    },
    /// Loads or resumes a session.
    ReopenSession {
        session_id: String,
        cwd: Option<String>,
        option_values: Vec<OptionValue>,
        replays_history: bool,
    },
    ListSessions {
        cwd: Option<String>,
        cursor: Option<String>,
    },
    CloseSession {
        session_id: String,
    },
    DeleteSession {
        session_id: String,
    },
    SetMode {
        session_id: String,
        mode_id: String,
    },
    SetOption {
        session_id: String,
        option: OptionValue,
    },
    /// Queries the options of a session, or of a new one, without opening it.
    GetOptions {
        session_id: Option<String>,
    },
    SetTitle {
        session_id: String,
        title: String,
    },
    Prompt {
        session_id: String,
        /// An error here is reported only if the session exists.
        prompt: Result<Prompt, RequestError>,
    },
}

/// A notification from the client.
pub(crate) enum ClientNotification {
    CancelTurn { session_id: String },
    CancelRequest { request_id: Value },
}

/// A value for one of a session's options.
pub(crate) struct OptionValue {
    pub id: String,
    pub value: Value,
}

/// A prompt from the client.
#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    /// The id of its session.
    pub session: String,
    /// The text of its blocks, including embedded resources, joined by newlines.
    pub text: String,
    /// Its content blocks, as sent.
    pub blocks: Vec<Value>,
    /// The text of each text block.
    pub(crate) text_blocks: Vec<String>,
}

/// The result of a file or terminal request. A field is `None` if it is absent or has the wrong type.
pub(crate) struct WorkspaceResult {
    pub file_content: Option<String>,
    pub terminal_id: Option<String>,
    pub terminal_output: Option<String>,
    pub exit_code: Option<u64>,
    /// The whole result, for error messages.
    pub raw: Value,
}

/// A client's response to a request.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// The client selected this offered option of a permission request.
    Selected(PermissionOption),
    /// The client cancelled a permission request.
    Cancelled,
    /// The client answered a question.
    Action {
        /// `accept`, `decline` or `cancel`.
        action: String,
        /// The form's values, or null.
        content: Value,
    },
    /// Any other result, such as an option that was not offered.
    Result(Value),
    /// A JSON-RPC error.
    Error(Value),
}

impl Answer {
    /// Whether this answer matches `keyword`, as written in an `answered` or `branch` step.
    pub fn matches_keyword(&self, keyword: &str) -> bool {
        match self {
            Self::Error(_) => keyword == "error",
            _ if keyword == "result" => true,
            Self::Selected(option) => option.get_aliases().contains(&keyword),
            Self::Cancelled => keyword == "cancelled",
            Self::Action { action, .. } => keyword == action,
            Self::Result(_) => false,
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Selected(option) => write!(formatter, "{:?} ({})", option.name, option.kind.as_str()),
            Self::Cancelled => formatter.write_str("cancelled"),
            Self::Action { action, content: Value::Null } => formatter.write_str(action),
            Self::Action { action, content } => write!(formatter, "{action} with {content}"),
            Self::Result(result) => write!(formatter, "the result {result}"),
            Self::Error(error) => write!(formatter, "the error {error}"),
        }
    }
}
