//! Errors returned to a client, and protocol violations reported about it.

use std::io;

use serde_json::Value;
use understudy_scenarios::agent::Failure;

use crate::jsonrpc::FrameError;

/// A client and a real agent negotiated this version of ACP, whose frames the peer cannot decode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the client and the agent negotiated ACP v{0}, and Understudy supports only ACP v1")]
pub struct UnsupportedVersion(pub u64);

/// Why a client's request is rejected. [`super::Codec::encode_error`] assigns the error code.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RequestError {
    #[error("Method not found: {0}")]
    UnknownMethod(String),
    #[error("`{0}` was not advertised")]
    NotAdvertised(String),
    #[error("Authentication required")]
    AuthRequired,
    #[error("`{0}` is missing or of the wrong type")]
    MissingParameter(&'static str),
    #[error("`{0}` is blank")]
    BlankParameter(&'static str),
    #[error("`{parameter}` needs exactly one value of the right type for `{option_id}`")]
    InvalidOptionValue { parameter: &'static str, option_id: String },
    #[error("the {kind} `{value}` was not offered")]
    NotOffered { kind: &'static str, value: String },
    #[error("Session not found: {0}")]
    SessionNotFound(String),
    #[error("the session `{0}` belongs to a subagent")]
    SubagentSession(String),
    #[error("cannot access the stored sessions: {0}")]
    Storage(#[from] io::Error),
    #[error("the connection is closed")]
    ConnectionClosed,
    /// The error that the scenario's `agent.errors` gives for the method.
    #[error("{}", .0.message)]
    Scripted(Failure),
}

/// A protocol violation. Its text becomes [`crate::Finding::message`].
#[derive(Debug, thiserror::Error)]
pub(crate) enum Violation {
    #[error(transparent)]
    InvalidFrame(FrameError),
    #[error("`{0}` is not a method of ACP")]
    UnknownMethod(String),
    #[error("`{0}` was sent with an id")]
    NotificationWithId(String),
    #[error("`{0}` was sent without an id")]
    RequestWithoutId(String),
    #[error("{subject} does not fit the ACP schema at `/{path}`: {detail}")]
    Schema { subject: String, path: String, detail: String },
    #[error("the `{method}` request {id} was answered twice")]
    DuplicateResponse { method: String, id: Value },
    #[error("the response with id {0} answers no request")]
    UnmatchedResponse(Value),
    #[error("`{method}` was sent before `{handshake_method}`")]
    BeforeHandshake { method: String, handshake_method: &'static str },
    #[error("`{0}` was sent, although the agent does not advertise it")]
    UnadvertisedMethod(String),
    #[error("`{method}` contains {feature}, which the agent does not advertise")]
    UnadvertisedFeature { method: String, feature: &'static str },
    #[error("`{0}` was sent for an authentication method that runs in a terminal")]
    TerminalAuthMethod(String),
    #[error("`{method}` names the directory {path:?}, which is not an absolute path")]
    RelativePath { method: String, path: String },
    #[error("{0}, so this connection's frames are not validated")]
    UnsupportedVersion(UnsupportedVersion),
}

impl Violation {
    /// See [`crate::Finding::is_tolerated`].
    pub fn is_tolerated(&self) -> bool {
        match self {
            Self::InvalidFrame(_)
            | Self::UnknownMethod(_)
            | Self::NotificationWithId(_)
            | Self::RequestWithoutId(_)
            | Self::Schema { .. }
            | Self::DuplicateResponse { .. }
            | Self::UnmatchedResponse(_) => false,
            Self::BeforeHandshake { .. }
            | Self::UnadvertisedMethod(_)
            | Self::UnadvertisedFeature { .. }
            | Self::TerminalAuthMethod(_)
            | Self::RelativePath { .. }
            | Self::UnsupportedVersion(_) => true,
        }
    }
}
