//! The wire format of ACP v1.

mod confine;
mod decode;
mod encode;
mod method;
mod validate;

use std::path::Path;

use serde_json::{Value, json};
use understudy_scenarios::agent::{Failure, Setup, StopReason};

use super::{
    AgentMessage, AgentNotification, AgentRequest, AgentResponse, Answer, ClientInfo, ClientNotification,
    ClientRequest, Codec, MethodInfo, RequestError, SessionAddress, SessionUpdate, UpdateEnvelope, UserRequestKind,
    Violation, WorkspaceResult,
};
use crate::jsonrpc::{self, Call, Message};

pub(super) const SUBPROTOCOL: &str = "acp.v1";

pub(super) struct V1;

impl Codec for V1 {
    fn describe_method(&self, method: &str) -> MethodInfo {
        method::describe_method(method)
    }

    fn get_cancel_method(&self) -> &'static str {
        "session/cancel"
    }

    fn get_session_id<'a>(&self, payload: &'a Value) -> Option<&'a str> {
        payload["sessionId"].as_str()
    }

    fn get_cwd<'a>(&self, params: &'a Value) -> Option<&'a str> {
        params["cwd"].as_str()
    }

    fn decode_request(&self, call: &Call, setup: &Setup) -> Result<ClientRequest, RequestError> {
        decode::client::decode_request(call, setup)
    }

    fn decode_notification(&self, call: &Call) -> Option<ClientNotification> {
        decode::client::decode_notification(call)
    }

    fn decode_answer(&self, kind: &UserRequestKind, result: &Value) -> Option<Answer> {
        decode::client::decode_answer(kind, result)
    }

    fn decode_workspace_result(&self, result: Value) -> WorkspaceResult {
        decode::client::decode_workspace_result(result)
    }

    fn encode_result(&self, response: &AgentResponse, setup: &Setup, client: &ClientInfo) -> Value {
        encode::response::encode_result(response, setup, client)
    }

    fn encode_error(&self, error: RequestError) -> Failure {
        encode::response::encode_error(error)
    }

    fn encode_turn_end(&self, request_id: &Value, outcome: Result<StopReason, Failure>) -> String {
        jsonrpc::format_response(request_id, outcome.map(|reason| json!({ "stopReason": reason })))
    }

    fn encode_update(&self, update: SessionUpdate, client: &ClientInfo) -> String {
        encode::update::encode_update(update, client)
    }

    fn create_update_envelope(&self, session_id: &str) -> UpdateEnvelope {
        encode::update::create_envelope(session_id)
    }

    fn encode_request(&self, request: &AgentRequest, address: &SessionAddress) -> (String, Value) {
        encode::call::encode_request(request, address)
    }

    fn encode_notification(&self, notification: AgentNotification) -> String {
        encode::call::encode_notification(notification)
    }

    fn find_rule_violation(&self, call: &Call, setup: &Setup, is_initialized: bool) -> Option<Violation> {
        validate::rules::find_violation(call, setup, is_initialized)
    }

    fn find_schema_violation(&self, message: Message, request_method: Option<&str>) -> Option<Violation> {
        validate::schema::find_violation(message, request_method)
    }

    fn decode_agent_call(&self, call: &Call) -> AgentMessage {
        decode::agent::decode_call(call)
    }

    fn collect_display_text(&self, params: &Value) -> String {
        decode::agent::collect_display_text(params)
    }

    fn get_negotiated_version(&self, result: &Value) -> Option<u64> {
        result["protocolVersion"].as_u64()
    }

    fn get_selected_option<'a>(&self, result: &'a Value) -> Option<&'a Value> {
        result["outcome"].get("optionId")
    }

    fn encode_cancelled_permission(&self) -> Value {
        json!({ "outcome": { "outcome": "cancelled" } })
    }

    fn confine_directories(&self, call: &mut Call, root: &Path) -> bool {
        confine::confine_directories(call, root)
    }
}

/// Iterates over the items of `value`, or over nothing if it is not an array.
fn iterate_array(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
