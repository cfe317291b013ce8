//! Matches the requests and responses of one ACP connection, and routes each frame to its session.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::effects::convert_effect;
use super::forms::parse_question;
use super::steps::convert_setup;
use super::updates::{self, UpdateConverter};
use crate::import::Entry;
use crate::import::builder::{ScenarioBuilder, parse_step, requests};
use crate::import::json::{get_array, get_str, remove_null_fields};
use crate::import::provider::{create_fail_step, join_prompt_blocks};

const SUPPORTED_VERSION: u64 = 1;

#[derive(Default)]
pub(super) struct Connection {
    /// Whether the log has the client's frames. Without them, the agent's output starts a turn.
    has_client_frames: bool,
    /// Whether the agent selected a protocol version other than [`SUPPORTED_VERSION`].
    is_version_unsupported: bool,
    /// The pending requests of each side, by JSON-RPC id.
    client_requests: HashMap<String, ClientRequest>,
    agent_requests: HashMap<String, AgentRequest>,
    /// The id of each session's latest prompt. The response to an earlier prompt must not end the current turn.
    latest_prompt_ids: HashMap<String, String>,
    /// The sessions whose updates are history that `session/load` replays.
    loading_session_ids: HashSet<String>,
    latest_session_id: String,
    updates: UpdateConverter,
}

enum ClientRequest {
    NewSession { cwd: String },
    LoadSession { session_id: String },
    Prompt { session_id: String },
}

struct AgentRequest {
    session_id: String,
    terminal_id: Option<String>,
}

impl Connection {
    pub fn push(&mut self, builder: &mut ScenarioBuilder, entry: &Entry) {
        let message = &entry.message;
        if let Some(version) = message["result"]["protocolVersion"].as_u64() {
            self.is_version_unsupported = version != SUPPORTED_VERSION;
            if self.is_version_unsupported {
                builder.skip_unsupported_format(&format!("ACP v{version}"));
            }
            return;
        }
        if self.is_version_unsupported {
            return;
        }
        match (message["method"].as_str(), message.get("id").map(Value::to_string)) {
            (Some(method), request_id) => self.handle_call(builder, entry, method, request_id),
            (None, Some(request_id)) => self.handle_response(builder, entry, &request_id),
            (None, None) => builder.report.invalid_line_count += 1,
        }
    }

    fn handle_call(&mut self, builder: &mut ScenarioBuilder, entry: &Entry, method: &str, request_id: Option<String>) {
        let params = &entry.message["params"];
        let session_id = params["sessionId"].as_str().unwrap_or(&self.latest_session_id).to_owned();
        self.updates.select_session(builder, &session_id);
        let is_effect = method.starts_with("fs/") || method.starts_with("terminal/");
        let is_client_method = is_effect || matches!(method, "session/request_permission" | "elicitation/create");
        if let Some(request_id) = request_id.clone().filter(|_| entry.is_from_agent.unwrap_or(is_client_method)) {
            let terminal_id = params["terminalId"].as_str().map(str::to_owned);
            self.agent_requests.insert(request_id, AgentRequest { session_id: session_id.clone(), terminal_id });
        }
        let request_id = request_id.unwrap_or_default();
        match method {
            "session/new" => {
                self.add_client_request(request_id, ClientRequest::NewSession { cwd: get_str(&params["cwd"]).into() });
            }
            "session/load" | "session/resume" => {
                get_str(&params["cwd"]).clone_into(&mut builder.timeline_mut().cwd);
                if method == "session/load" && builder.timeline().has_turn() {
                    self.loading_session_ids.insert(session_id.clone());
                }
                self.add_client_request(request_id, ClientRequest::LoadSession { session_id });
            }
            "session/prompt" => {
                self.loading_session_ids.remove(&session_id);
                self.latest_prompt_ids.insert(session_id.clone(), request_id.clone());
                self.latest_session_id.clone_from(&session_id);
                self.add_client_request(request_id, ClientRequest::Prompt { session_id });
                let prompt = join_prompt_blocks(builder, get_array(&params["prompt"]));
                builder.start_turn(&prompt);
            }
            "session/cancel" if builder.timeline().subagent.is_some() => {
                builder.report_unsupported("the cancellation of a subagent");
            }
            "session/cancel" => builder.set_fallback_end(Some(json!({ "end": "cancelled" }))),
            "session/update" => self.handle_update(builder, &session_id, &params["update"]),
            "session/request_permission" => self.updates.convert_permission(builder, &request_id, params),
            "elicitation/create" => {
                let is_known_mode = params["mode"].as_str().is_none_or(|mode| matches!(mode, "form" | "url"));
                requests::add_question(builder, &request_id, parse_question(params).filter(|_| is_known_mode));
            }
            "$/cancel_request" if entry.is_from_agent != Some(false) => {
                let cancelled_id = params["requestId"].to_string();
                if let Some(request) = self.agent_requests.get(&cancelled_id) {
                    self.updates.select_session(builder, &request.session_id);
                    requests::withdraw_request(builder, &cancelled_id);
                }
            }
            _ if is_effect => convert_effect(builder, method, params),
            // A log without connection ids continues with a new connection, whose request ids start again.
            "initialize" => {
                self.client_requests = HashMap::new();
                self.agent_requests = HashMap::new();
            }
            "authenticate" | "session/list" | "session/close" => {}
            _ => builder.report_unsupported(method),
        }
    }

    fn add_client_request(&mut self, request_id: String, request: ClientRequest) {
        self.has_client_frames = true;
        self.client_requests.insert(request_id, request);
    }

    fn handle_update(&mut self, builder: &mut ScenarioBuilder, session_id: &str, update: &Value) {
        let kind = get_str(&update["sessionUpdate"]);
        let root_session_id = self.updates.get_root_session_id(session_id).to_owned();
        // A scripted v1 agent may send any unknown update, so a v2 update identifies v2 only without a response.
        if kind == "state_update" && !self.has_client_frames {
            return builder.reject_format("ACP v2");
        }
        if self.loading_session_ids.contains(&root_session_id) {
            return builder.report_unsupported("history that `session/load` replayed");
        }
        if updates::is_turn_content(kind) {
            if self.has_client_frames && !builder.timeline().has_turn() {
                return builder.report_unsupported("history from before the first prompt");
            }
            // A subagent may outlive its parent's turn, so its updates do not start another.
            let is_subagent_update = root_session_id != session_id || kind == "subagent_update";
            if !self.has_client_frames && !(is_subagent_update && builder.timeline().has_turn()) {
                builder.ensure_turn();
                self.latest_session_id.clone_from(&root_session_id);
            }
        }
        self.updates.convert_update(builder, &root_session_id, update);
    }

    fn handle_response(&mut self, builder: &mut ScenarioBuilder, entry: &Entry, request_id: &str) {
        let result = &entry.message["result"];
        let error = &entry.message["error"];
        let has_stop_reason = !result["stopReason"].is_null();
        // Both sides number their requests, so without a direction the shape of the result decides.
        let has_agent_shape = has_stop_reason || !result["sessionId"].is_null();
        let may_be_client_response = self.has_client_frames && self.agent_requests.contains_key(request_id);
        if !entry.is_from_agent.unwrap_or(has_agent_shape || !may_be_client_response) {
            return self.handle_client_response(builder, request_id, result);
        }
        match self.client_requests.remove(request_id) {
            Some(ClientRequest::NewSession { cwd }) => {
                builder.select_session(get_str(&result["sessionId"]));
                builder.timeline_mut().cwd = cwd;
                convert_setup(builder, result);
            }
            Some(ClientRequest::LoadSession { session_id }) => {
                self.loading_session_ids.remove(&session_id);
                builder.select_session(&session_id);
                convert_setup(builder, result);
            }
            Some(ClientRequest::Prompt { .. }) if !has_stop_reason && result["messageId"].is_string() => {
                // In v2 this response only acknowledges the prompt.
                builder.reject_format("ACP v2");
            }
            Some(ClientRequest::Prompt { session_id })
                if self.latest_prompt_ids.get(&session_id).is_some_and(|latest_id| latest_id == request_id) =>
            {
                builder.select_session(&session_id);
                end_turn(builder, result, error);
            }
            None if !self.has_client_frames && (has_stop_reason || !error.is_null()) => {
                builder.select_session(&self.latest_session_id);
                end_turn(builder, result, error);
            }
            // acpx reports a timeout or a crash as an error that belongs to no request.
            None if entry.message["id"].is_null() && entry.is_from_agent.is_none() && !error.is_null() => {
                builder.select_session(&self.latest_session_id);
                builder.set_fallback_end(Some(create_fail_step(error)));
            }
            _ if has_stop_reason => builder.report_unsupported("an end of a turn that had already ended"),
            _ => {}
        }
    }

    fn handle_client_response(&mut self, builder: &mut ScenarioBuilder, request_id: &str, result: &Value) {
        let Some(request) = self.agent_requests.remove(request_id) else { return };
        self.updates.select_session(builder, &request.session_id);
        if let Some(option_id) = result["outcome"]["optionId"].as_str() {
            requests::answer_permission(builder, request_id, option_id);
        } else if let Some(action) = result["action"].as_str() {
            requests::answer_question(builder, request_id, action, result["content"].clone());
        } else if let Some((terminal_id, output)) = request.terminal_id.zip(result["output"].as_str()) {
            self.updates.set_terminal_output(builder, terminal_id, output);
        }
        requests::withdraw_request(builder, request_id);
    }
}

fn end_turn(builder: &mut ScenarioBuilder, result: &Value, error: &Value) {
    let end_step = if error.is_null() {
        json!({ "end": result["stopReason"] })
    } else {
        let failure = json!({ "message": get_str(&error["message"]), "code": error["code"], "data": error["data"] });
        json!({ "fail": remove_null_fields(failure) })
    };
    if !result["usage"].is_null() {
        builder.report_unsupported("the token counts in a prompt response");
    }
    if parse_step(&end_step).is_ok() {
        return builder.end_turn(end_step);
    }
    builder.report_unsupported("a prompt response of an unknown form");
    builder.end_turn(if error.is_null() { json!("end") } else { create_fail_step(error) });
}
