//! Version-neutral ACP messages, and the [`Codec`] that maps them to one version's wire format.
//!
//! Only a version's own module (`v1`) contains ACP's method and field names.

mod agent;
mod client;
mod error;
mod observed;
mod v1;

use std::path::Path;

pub(crate) use agent::{
    AgentNotification, AgentRequest, AgentResponse, AuthState, SessionAddress, SessionConfig, SessionSummary,
    SessionUpdate, ToolCall, UpdateEnvelope, get_subagent_session_id,
};
pub use agent::{Role, UserRequestKind};
pub use client::{Answer, ClientInfo, Prompt};
pub(crate) use client::{ClientNotification, ClientRequest, MethodInfo, OptionValue, WorkspaceResult};
pub use error::UnsupportedVersion;
pub(crate) use error::{RequestError, Violation};
pub use observed::{AgentFrame, AgentMessage, ToolCallReport};
use serde_json::Value;
use understudy_scenarios::agent::{Failure, Setup, StopReason};

use crate::jsonrpc::{Call, Message};

/// The highest version of ACP that has a codec.
pub(crate) const LATEST_VERSION: u64 = 1;

/// The codec of a new connection, and of a session that no connection has opened.
pub(crate) const DEFAULT_CODEC: &dyn Codec = &v1::V1;

/// The WebSocket subprotocols that name a supported version.
pub(crate) const SUBPROTOCOLS: [&str; 1] = [v1::SUBPROTOCOL];

/// The wire format of one version of ACP. A codec has no state.
pub(crate) trait Codec: Sync {
    // Decoding the client's frames.

    /// Returns the properties of `method` that apply regardless of its parameters.
    fn describe_method(&self, method: &str) -> MethodInfo;
    /// Returns the method by which a client cancels a turn.
    fn get_cancel_method(&self) -> &'static str;
    /// Returns the session that a call's parameters, or a response's result, refer to.
    fn get_session_id<'a>(&self, payload: &'a Value) -> Option<&'a str>;
    /// Returns the working directory in the parameters of a request that opens a session.
    fn get_cwd<'a>(&self, params: &'a Value) -> Option<&'a str>;
    /// Decodes a request. Parameters for a capability that `setup` does not offer are ignored.
    fn decode_request(&self, call: &Call, setup: &Setup) -> Result<ClientRequest, RequestError>;
    /// Decodes a notification. Returns `None` if the peer does not act on it.
    fn decode_notification(&self, call: &Call) -> Option<ClientNotification>;
    /// Decodes the `result` of a request for user input. Returns `None` if it is not one of the offered answers.
    fn decode_answer(&self, kind: &UserRequestKind, result: &Value) -> Option<Answer>;
    /// Decodes the `result` of a file or terminal request.
    fn decode_workspace_result(&self, result: Value) -> WorkspaceResult;

    // Encoding the agent's frames.

    /// Encodes the `result` of a request other than a prompt.
    fn encode_result(&self, response: &AgentResponse, setup: &Setup, client: &ClientInfo) -> Value;
    /// Encodes the `error` of a rejected request.
    fn encode_error(&self, error: RequestError) -> Failure;
    /// Encodes the frame that ends the turn started by the prompt `request_id`.
    fn encode_turn_end(&self, request_id: &Value, outcome: Result<StopReason, Failure>) -> String;
    /// Encodes an update as the payload for [`UpdateEnvelope::wrap`].
    fn encode_update(&self, update: SessionUpdate, client: &ClientInfo) -> String;
    /// Creates the envelope for the updates of `session_id`.
    fn create_update_envelope(&self, session_id: &str) -> UpdateEnvelope;
    /// Encodes a request to the client as its method and parameters.
    fn encode_request(&self, request: &AgentRequest, address: &SessionAddress) -> (String, Value);
    /// Encodes a notification as a frame.
    fn encode_notification(&self, notification: AgentNotification) -> String;

    /// Encodes a single update as a frame.
    fn encode_update_frame(&self, session_id: &str, update: SessionUpdate, client: &ClientInfo) -> String {
        self.create_update_envelope(session_id).wrap(&self.encode_update(update, client))
    }

    // Validating the client's frames.

    /// Returns the first rule outside the schema that `call` breaks, on a connection with the handshake `setup`.
    fn find_rule_violation(&self, call: &Call, setup: &Setup, is_initialized: bool) -> Option<Violation>;
    /// Validates `message` against the schema. For a response, `request_method` is the method of its request.
    fn find_schema_violation(&self, message: Message, request_method: Option<&str>) -> Option<Violation>;

    // Observing and restricting a real agent.

    /// Decodes a request or notification from an agent.
    fn decode_agent_call(&self, call: &Call) -> AgentMessage;
    /// Returns the strings in `params` that a UI might display, each followed by a newline.
    fn collect_display_text(&self, params: &Value) -> String;
    /// Returns the version that an agent selected in the `result` of its handshake.
    fn get_negotiated_version(&self, result: &Value) -> Option<u64>;
    /// Returns the option id in the `result` of a permission request, even if the rest of it is malformed.
    fn get_selected_option<'a>(&self, result: &'a Value) -> Option<&'a Value>;
    /// Encodes the `result` by which a client cancels a permission request.
    fn encode_cancelled_permission(&self) -> Value;
    /// Restricts the directories in `call` to those under `root`. Returns whether it changed `call`.
    fn confine_directories(&self, call: &mut Call, root: &Path) -> bool;
}
