//! Responds to one request from a client.

use serde_json::Value;

use super::{Connection, ConnectionId, ServerState, Session, requests, turns};
use crate::jsonrpc;
use crate::playback::PlaybackId;
use crate::protocol::{AgentResponse, ClientRequest, OptionValue, RequestError, SessionConfig, SessionUpdate};

pub(super) struct RequestHandler<'a> {
    pub state: &'a mut ServerState,
    pub connection_id: ConnectionId,
    pub request_id: &'a Value,
    /// The playback that the request was routed to.
    pub playback_id: Option<PlaybackId>,
}

impl RequestHandler<'_> {
    /// Executes `request`, and sends its response and the notifications that follow it.
    pub fn respond(mut self, request: Result<ClientRequest, RequestError>) {
        let Some(response) = request.and_then(|request| self.execute(request)).transpose() else { return };
        let origin = self.state.playbacks.get_server_origin(self.playback_id);
        let Ok(connection) = self.get_connection() else { return };
        let (outcome, response) = match response {
            Ok(response) => {
                (Ok(connection.codec.encode_result(&response, &connection.setup, &connection.client)), Some(response))
            }
            Err(error) => (Err(connection.codec.encode_error(error)), None),
        };
        if let Err(failure) = &outcome {
            tracing::debug!(connection_id = self.connection_id, code = failure.code, "rejected a request");
        }
        connection.send_own_frame(jsonrpc::format_response(self.request_id, outcome), origin);
        if let Some(AgentResponse::SessionOpened { session_id, .. }) = response {
            self.announce_session(&session_id);
        }
        if let Ok(connection) = self.get_connection_mut() {
            connection.send_auth_state_if_changed();
        }
    }

    /// Returns `None` for an accepted prompt, whose response is sent when its turn ends.
    fn execute(&mut self, request: ClientRequest) -> Result<Option<AgentResponse>, RequestError> {
        Ok(Some(match request {
            ClientRequest::Prompt { session_id, prompt } => {
                self.require_active_session(&session_id)?;
                turns::start_turn(self.state, self.connection_id, self.request_id.clone(), prompt?, self.playback_id);
                return Ok(None);
            }
            ClientRequest::Initialize(client) => {
                self.state.connections.record_handshake(self.connection_id, client);
                AgentResponse::Initialized
            }
            ClientRequest::Authenticate { method_id } => {
                self.get_connection_mut()?.authenticate(method_id)?;
                AgentResponse::Empty
            }
            ClientRequest::GetAuthStatus => {
                AgentResponse::AuthStatus(self.get_connection_mut()?.subscribe_to_auth_state())
            }
            ClientRequest::Logout => {
                self.get_connection_mut()?.log_out();
                AgentResponse::Empty
            }
            ClientRequest::NewSession { cwd, option_values } => {
                let options = self.get_connection()?.setup.options.clone();
                let session_id = self.state.sessions.create(&cwd, options);
                let config = self.attach_session(&session_id, None, option_values)?;
                AgentResponse::SessionOpened { session_id, is_new: true, config }
            }
            ClientRequest::ReopenSession { session_id, cwd, option_values, replays_history } => {
                self.state.sessions.require_existing(&session_id)?;
                let config = self.attach_session(&session_id, cwd, option_values)?;
                if replays_history {
                    self.replay_history(&session_id)?;
                }
                AgentResponse::SessionOpened { session_id, is_new: false, config }
            }
            // The list has one page, so no cursor is valid.
            ClientRequest::ListSessions { cursor: Some(cursor), .. } => {
                return Err(RequestError::NotOffered { kind: "cursor", value: cursor });
            }
            ClientRequest::ListSessions { cwd, cursor: None } => {
                AgentResponse::Sessions(self.state.sessions.list(cwd.as_deref())?)
            }
            ClientRequest::CloseSession { session_id } => self.close_session(&session_id)?,
            ClientRequest::DeleteSession { session_id } => self.delete_session(&session_id)?,
            ClientRequest::SetMode { session_id, mode_id } => self.set_mode(&session_id, mode_id)?,
            ClientRequest::SetOption { session_id, option } => {
                let session = self.require_active_session(&session_id)?;
                session.set_option(option)?;
                AgentResponse::Options(session.get_config().options)
            }
            ClientRequest::GetOptions { session_id } => AgentResponse::SessionConfig(match session_id {
                Some(session_id) => self.state.sessions.require_existing(&session_id)?.get_config(),
                None => SessionConfig { mode_id: None, options: self.get_connection()?.setup.options.clone() },
            }),
            ClientRequest::SetTitle { session_id, title } => {
                let session = self.state.sessions.require_existing(&session_id)?;
                session.update_metadata(|metadata| metadata.title = Some(title.clone()));
                AgentResponse::Title(title)
            }
        }))
    }

    /// Moves a session to this connection, and applies the initial `option_values`.
    fn attach_session(
        &mut self,
        session_id: &str,
        cwd: Option<String>,
        option_values: Vec<OptionValue>,
    ) -> Result<SessionConfig, RequestError> {
        let codec = self.get_connection()?.codec;
        let session = self.state.sessions.require_with_cwd(session_id, cwd)?;
        session.attach(self.connection_id, codec);
        for option in option_values {
            // The specification says to ignore an initial value that does not apply.
            _ = session.set_option(option);
        }
        Ok(session.get_config())
    }

    fn replay_history(&self, session_id: &str) -> Result<(), RequestError> {
        let connection = self.get_connection()?;
        if let Some(session) = self.state.sessions.get(session_id) {
            let origin = self.state.playbacks.get_server_origin(session.owner);
            for frame in session.get_history(&connection.client) {
                connection.sender.send_frame(frame.clone(), origin.clone());
            }
        }
        Ok(())
    }

    /// Sends what follows the response that opens a session: its commands, and its lost requests.
    fn announce_session(&mut self, session_id: &str) {
        let owner = self.state.sessions.get(session_id).and_then(|session| session.owner);
        if let Ok(connection) = self.get_connection()
            && !connection.setup.commands.is_empty()
        {
            let update = SessionUpdate::Commands(&connection.setup.commands);
            let frame = connection.codec.encode_update_frame(session_id, update, &connection.client);
            connection.send_own_frame(frame, self.state.playbacks.get_server_origin(owner));
        }
        if let Some(owner) = owner {
            requests::resend_lost_requests(self.state, owner, session_id);
        }
        self.state.playbacks.notify(owner);
        self.state.connections.record_opened_session();
    }

    /// Succeeds for a session that does not exist or is not active, as the specification recommends. A session that has
    /// moved to another open connection continues there.
    fn close_session(&mut self, session_id: &str) -> Result<AgentResponse, RequestError> {
        self.prepare_removal(session_id)?;
        let is_active_elsewhere = (self.state.sessions.get_connection_id(session_id))
            .is_some_and(|id| id != self.connection_id && self.state.connections.is_open(id));
        if !is_active_elsewhere {
            turns::cancel_session_turns(self.state, session_id);
        }
        if let Some(session) = self.state.sessions.get_mut(session_id) {
            session.mark_closed_by(self.connection_id);
            if !is_active_elsewhere {
                session.detach();
            }
        }
        Ok(AgentResponse::Empty)
    }

    /// Succeeds for a session that does not exist, as the specification recommends.
    fn delete_session(&mut self, session_id: &str) -> Result<AgentResponse, RequestError> {
        self.prepare_removal(session_id)?;
        turns::cancel_session_turns(self.state, session_id);
        self.state.playbacks.notify(self.state.sessions.get(session_id).and_then(|session| session.owner));
        self.state.sessions.delete(session_id)?;
        Ok(AgentResponse::Empty)
    }

    /// Reads the session from disk if it is stored there, and rejects a subagent's session, which the agent owns.
    fn prepare_removal(&mut self, session_id: &str) -> Result<(), RequestError> {
        self.state.sessions.read_from_disk(Some(session_id))?;
        if self.state.sessions.iter().any(|session| session.subagent_ids.contains(session_id)) {
            return Err(RequestError::SubagentSession(session_id.to_owned()));
        }
        Ok(())
    }

    fn set_mode(&mut self, session_id: &str, mode_id: String) -> Result<AgentResponse, RequestError> {
        if !self.get_connection()?.setup.modes.iter().any(|mode| mode.value == mode_id) {
            return Err(RequestError::NotOffered { kind: "mode", value: mode_id });
        }
        self.require_active_session(session_id)?.update_metadata(|metadata| metadata.mode_id = Some(mode_id));
        Ok(AgentResponse::Empty)
    }

    fn require_active_session(&mut self, session_id: &str) -> Result<&mut Session, RequestError> {
        self.state.sessions.require_active(session_id, self.connection_id)
    }

    fn get_connection(&self) -> Result<&Connection, RequestError> {
        self.state.connections.get(self.connection_id).ok_or(RequestError::ConnectionClosed)
    }

    fn get_connection_mut(&mut self) -> Result<&mut Connection, RequestError> {
        self.state.connections.get_mut(self.connection_id).ok_or(RequestError::ConnectionClosed)
    }
}
