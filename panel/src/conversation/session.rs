//! The ACP session lifecycle: initialization, authentication, opening and listing sessions, and changing settings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use agent_client_protocol_schema::v1::{
    AuthMethod, Error, ErrorCode, InitializeResponse, ListSessionsResponse, LoadSessionResponse,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::client::{AgentClient, CallKind, format_error};
use super::transcript::Transcript;
use crate::files::invalid_params;
use crate::log::{Event, Origin};

const PROTOCOL_VERSION: u64 = 1;
/// The maximum number of `session/list` pages to request.
const MAX_LIST_PAGES: usize = 10;

/// An error after which the agent process is unusable. Holds the message for the user.
pub struct FatalError(pub String);

#[derive(Default)]
pub struct Session {
    cwd: PathBuf,
    id: Option<String>,
    subagent_ids: HashSet<String>,
    /// The parameters of each `session/update` that arrived before the `session/new` response.
    buffered_updates: Vec<Value>,
    handshake: Option<InitializeResponse>,
    is_open: bool,
    /// Whether the event log already contains the history that `session/load` would replay.
    has_history: bool,
    list_page_count: usize,
}

impl Session {
    /// `id` is the saved session to load, or `None` for a new one.
    pub fn new(id: Option<String>, cwd: &Path) -> Self {
        Self { id, cwd: cwd.to_owned(), ..Self::default() }
    }

    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn is_replaying_logged_history(&self) -> bool {
        self.has_history && !self.is_open
    }

    pub fn close(&mut self) {
        self.is_open = false;
        self.handshake = None;
    }

    pub fn get_origin(&self, session_id: &str) -> Origin {
        (self.id() != Some(session_id)).then(|| session_id.to_owned())
    }

    /// Whether `session_id` is this session or one of its subagents.
    fn is_known_id(&self, session_id: &str) -> bool {
        self.id() == Some(session_id) || self.subagent_ids.contains(session_id)
    }

    /// Records a subagent session. Returns `false` if it is already recorded or `parent_id` is unknown.
    pub fn register_subagent(&mut self, parent_id: &str, subagent_id: String) -> bool {
        self.is_known_id(parent_id) && self.subagent_ids.insert(subagent_id)
    }

    pub fn buffer_update(&mut self, params: Value) {
        self.buffered_updates.push(params);
    }

    /// Deserializes a request's `params`, and rejects an unknown `sessionId`.
    pub fn parse_params<T: DeserializeOwned>(&self, params: &Value) -> Result<T, Error> {
        match params["sessionId"].as_str() {
            Some(id) if !self.is_known_id(id) => Err(invalid_params(format!("unknown session `{id}`"))),
            _ => T::deserialize(params).map_err(invalid_params),
        }
    }

    /// Spawns the agent and sends `initialize`.
    pub fn start_agent(&self, client: &mut AgentClient) -> Result<(), FatalError> {
        client.connect(&self.cwd).map_err(|error| FatalError(format!("The agent could not be started: {error}")))?;
        let params = json!({
            "protocolVersion": PROTOCOL_VERSION,
            "clientInfo": { "name": "understudy-panel", "title": "Understudy panel", "version": env!("CARGO_PKG_VERSION") },
            "clientCapabilities": {
                "fs": { "readTextFile": true, "writeTextFile": true },
                "terminal": true,
                "elicitation": { "form": {}, "url": {} },
                "session": { "compaction": {}, "notices": {}, "configOptions": { "boolean": {} } },
                "plan": {},
                "subagents": {},
            },
        });
        client.send_request(CallKind::Initialize, "initialize", &params);
        Ok(())
    }

    pub fn handle_initialize_result(
        &mut self,
        result: &Value,
        client: &mut AgentClient,
        transcript: &mut Transcript,
    ) -> Result<(), FatalError> {
        match InitializeResponse::deserialize(result) {
            Ok(handshake) if result["protocolVersion"] == PROTOCOL_VERSION => {
                self.handshake = Some(handshake);
                self.request_open(client, transcript);
                Ok(())
            }
            _ => Err(FatalError(format!("The agent does not support ACP version {PROTOCOL_VERSION}."))),
        }
    }

    /// Sends `session/new`, `session/resume` or `session/load`, depending on the state and the agent's capabilities.
    pub fn request_open(&mut self, client: &mut AgentClient, transcript: &mut Transcript) {
        let Some(handshake) = &self.handshake else { return };
        let capabilities = &handshake.agent_capabilities;
        let method = match &self.id {
            None => "session/new",
            Some(_) if self.has_history && capabilities.session_capabilities.resume.is_some() => "session/resume",
            Some(_) if capabilities.load_session => "session/load",
            Some(_) => return self.fall_back_to_new_session("it cannot reopen sessions", client, transcript),
        };
        let mut params = json!({ "cwd": self.cwd.to_string_lossy(), "mcpServers": [] });
        if let Some(id) = &self.id {
            params["sessionId"] = json!(id);
        }
        client.send_request(CallKind::OpenSession, method, &params);
    }

    fn fall_back_to_new_session(&mut self, reason: &str, client: &mut AgentClient, transcript: &mut Transcript) {
        self.id = None;
        transcript.push_problem(format!("The agent starts without this chat's history ({reason})."));
        self.request_open(client, transcript);
    }

    /// Marks the session as open, and returns the buffered updates for the caller to apply.
    pub fn handle_open_result(
        &mut self,
        result: &Value,
        transcript: &mut Transcript,
    ) -> Result<Vec<Value>, FatalError> {
        if self.id.is_none() {
            let Some(id) = result["sessionId"].as_str() else {
                return Err(FatalError("The agent opened a session without an id.".to_owned()));
            };
            self.id = Some(id.to_owned());
        }
        self.is_open = true;
        self.has_history = true;
        transcript.push_entry(Event::Ready);
        log_settings(result, transcript);
        Ok(std::mem::take(&mut self.buffered_updates))
    }

    pub fn handle_open_error(
        &mut self,
        error: &Value,
        client: &mut AgentClient,
        transcript: &mut Transcript,
    ) -> Result<(), FatalError> {
        let mut methods: Vec<_> = self.handshake.iter().flat_map(|handshake| handshake.auth_methods.clone()).collect();
        methods.retain(|method| matches!(method, AuthMethod::Agent(_)));
        if error["code"] == i32::from(ErrorCode::AuthRequired) && !methods.is_empty() {
            transcript.push_entry(Event::SignIn { methods });
        } else if self.id.is_some() {
            self.fall_back_to_new_session(&format_error(error), client, transcript);
        } else {
            return Err(FatalError(format_error(error)));
        }
        Ok(())
    }

    pub fn authenticate(&self, method_id: &str, client: &mut AgentClient) {
        if !self.is_open && !client.has_pending_calls() {
            client.send_request(CallKind::Authenticate, "authenticate", &json!({ "methodId": method_id }));
        }
    }

    /// Requests the page of saved sessions at `cursor`, if the agent can both list and load sessions.
    pub fn list_sessions(&mut self, cursor: Option<String>, client: &mut AgentClient) {
        let is_supported = self.handshake.as_ref().is_some_and(|handshake| {
            let capabilities = &handshake.agent_capabilities;
            capabilities.load_session && capabilities.session_capabilities.list.is_some()
        });
        if !self.is_open || !is_supported {
            return;
        }
        self.list_page_count = if cursor.is_some() { self.list_page_count + 1 } else { 1 };
        let params = json!({ "cwd": self.cwd.to_string_lossy(), "cursor": cursor });
        client.send_request(CallKind::ListSessions, "session/list", &params);
    }

    pub fn handle_list_result(&mut self, result: &Value, client: &mut AgentClient, transcript: &Transcript) {
        let Ok(page) = ListSessionsResponse::deserialize(result) else { return };
        transcript.push_event(Event::Listed { sessions: page.sessions });
        if page.next_cursor.is_some() && self.list_page_count < MAX_LIST_PAGES {
            self.list_sessions(page.next_cursor, client);
        }
    }

    pub fn set_mode(&self, mode: String, client: &mut AgentClient, transcript: &mut Transcript) {
        let params = json!({ "sessionId": self.id, "modeId": mode });
        if self.require_open(transcript) {
            client.send_request(CallKind::SetMode(mode), "session/set_mode", &params);
        }
    }

    pub fn set_option(&self, option: &str, value: &Value, client: &mut AgentClient, transcript: &mut Transcript) {
        let mut params = json!({ "sessionId": self.id, "configId": option, "value": value });
        if value.is_boolean() {
            params["type"] = json!("boolean");
        }
        if self.require_open(transcript) {
            client.send_request(CallKind::SetOption, "session/set_config_option", &params);
        }
    }

    /// Returns whether the session is open, and logs a problem if it is not.
    fn require_open(&self, transcript: &mut Transcript) -> bool {
        if !self.is_open {
            transcript.push_problem("The agent is not running. Send a message first.".to_owned());
        }
        self.is_open
    }
}

/// Logs the modes and config options in `result`. All responses use the field names of `session/load` for them.
pub fn log_settings(result: &Value, transcript: &Transcript) {
    let Ok(settings) = LoadSessionResponse::deserialize(result) else { return };
    if let Some(modes) = settings.modes {
        transcript.push_event(Event::Modes { modes });
    }
    if let Some(options) = settings.config_options {
        transcript.push_event(Event::Options { options });
    }
}
