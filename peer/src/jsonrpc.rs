//! Parses and formats JSON-RPC 2.0 messages. Nothing here depends on ACP.

use std::sync::Arc;

use serde_json::{Value, json};
use understudy_scenarios::agent::Failure;
use understudy_scenarios::syntax::remove_null_fields;

/// The size limit for a frame from a client.
pub const MAX_FRAME_BYTES: usize = 32 << 20;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
pub(crate) const METHOD_NOT_FOUND: i32 = -32601;
pub(crate) const INVALID_PARAMS: i32 = -32602;
pub(crate) const INTERNAL_ERROR: i32 = -32603;

/// A response's `result`, or its `error`.
pub(crate) type ResponseOutcome = Result<Value, Value>;

/// A parsed frame.
pub(crate) enum Message {
    Call(Call),
    Response {
        id: Value,
        outcome: ResponseOutcome,
    },
    /// A malformed response has no `reply_to`, because replying to it could start an infinite loop of errors.
    Invalid {
        reply_to: Option<Value>,
        error: FrameError,
    },
}

/// A request, or a notification if `id` is `None`.
pub(crate) struct Call {
    pub id: Option<Value>,
    pub method: String,
    pub params: Value,
}

/// Why a frame is not a JSON-RPC message.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum FrameError {
    #[error("the frame is larger than {} MiB", MAX_FRAME_BYTES >> 20)]
    TooLarge,
    #[error("the frame is not JSON: {0}")]
    NotJson(Arc<serde_json::Error>),
    #[error("the frame is not a JSON object")]
    NotObject,
    #[error("the id is not a string, a number or null")]
    InvalidId,
    #[error(r#"the frame lacks "jsonrpc": "2.0""#)]
    MissingVersion,
    #[error("the frame has neither a method, nor an id with one result or error")]
    UnknownShape,
}

impl From<FrameError> for Failure {
    fn from(error: FrameError) -> Self {
        let code = if matches!(error, FrameError::NotJson(_)) { PARSE_ERROR } else { INVALID_REQUEST };
        Self { message: error.to_string(), code: Some(code), data: None }
    }
}

impl Message {
    /// Parses a frame of at most [`MAX_FRAME_BYTES`].
    pub fn parse(bytes: &[u8]) -> Self {
        if bytes.len() > MAX_FRAME_BYTES {
            return Self::Invalid { reply_to: Some(Value::Null), error: FrameError::TooLarge };
        }
        Self::parse_unlimited(bytes)
    }

    /// Parses a frame of any size, such as one that the peer wrote itself.
    pub fn parse_unlimited(bytes: &[u8]) -> Self {
        let reject_without_id = |error| Self::Invalid { reply_to: Some(Value::Null), error };
        let mut fields = match serde_json::from_slice(bytes) {
            Ok(Value::Object(fields)) => fields,
            Ok(_) => return reject_without_id(FrameError::NotObject),
            Err(error) => return reject_without_id(FrameError::NotJson(error.into())),
        };
        let [version, id, method, params, result, error] =
            ["jsonrpc", "id", "method", "params", "result", "error"].map(|key| fields.swap_remove(key));
        if id.as_ref().is_some_and(|id| !(id.is_string() || id.is_number() || id.is_null())) {
            return reject_without_id(FrameError::InvalidId);
        }
        let is_response = method.is_none() && (result.is_some() || error.is_some());
        let reply_to = (!is_response).then(|| id.clone().unwrap_or_default());
        if version.is_none_or(|version| version != "2.0") {
            return Self::Invalid { reply_to, error: FrameError::MissingVersion };
        }
        match (method, id, result, error) {
            (Some(Value::String(method)), id, ..) => {
                Self::Call(Call { id, method, params: params.unwrap_or_default() })
            }
            (None, Some(id), Some(result), None) => Self::Response { id, outcome: Ok(result) },
            (None, Some(id), None, Some(error)) => Self::Response { id, outcome: Err(error) },
            _ => Self::Invalid { reply_to, error: FrameError::UnknownShape },
        }
    }
}

/// Formats a request, or a notification if `id` is `None`. Null `params` are omitted.
pub(crate) fn format_call(id: Option<&Value>, method: &str, params: &Value) -> String {
    let id = id.map(|id| format!(r#""id":{id},"#)).unwrap_or_default();
    let params = if params.is_null() { String::new() } else { format!(r#","params":{params}"#) };
    format!(r#"{{"jsonrpc":"2.0",{id}"method":{}{params}}}"#, Value::from(method))
}

/// Formats the response to the request `id`.
pub(crate) fn format_response(id: &Value, outcome: Result<Value, Failure>) -> String {
    let (key, value) = match outcome {
        Ok(result) => ("result", result),
        Err(Failure { message, code, data }) => (
            "error",
            remove_null_fields(json!({ "code": code.unwrap_or(INTERNAL_ERROR), "message": message, "data": data })),
        ),
    };
    format!(r#"{{"jsonrpc":"2.0","id":{id},"{key}":{value}}}"#)
}
