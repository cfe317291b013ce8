//! Forwards frames in both directions, records them in the playbacks, and enforces the permission policy.

use std::sync::Arc;
use std::time::Instant;

use serde_json::Value;

use super::connection::PendingRequest;
use crate::jsonrpc::{self, Call, Message, ResponseOutcome};
use crate::playback::{PlaybackId, RequestRecord, TurnId, TurnState};
use crate::protocol::{AgentMessage, ClientRequest, Codec, LATEST_VERSION, Violation};
use crate::server::dispatch::{self, Route};
use crate::server::{ConnectionId, ServerState, Session, requests, turns};
use crate::transport::{FrameKind, FrameOrigin};
use crate::{Direction, Frame, UnsupportedVersion, UserRequestKind};

/// Forwards a client's frame. An approval that the policy does not cover is replaced by a cancellation.
pub(crate) fn forward_to_agent(
    state: &mut ServerState,
    connection_id: ConnectionId,
    mut frame: Arc<str>,
    message: Message,
    route: Route,
) {
    let Some(codec) = state.connections.get(connection_id).map(|connection| connection.codec) else { return };
    let Some(proxied) = state.proxy.connections.get_mut(&connection_id) else { return };
    match message {
        Message::Call(call) => {
            if let Some(id) = &call.id {
                if let Some(pending) = get_pending_request(codec, &call) {
                    proxied.insert_pending_request(id, pending);
                }
                record_client_request(state, connection_id, id, route);
            }
            dispatch::record_call(state, connection_id, call);
        }
        Message::Response { id, outcome } => {
            proxied.close_permission(&id);
            let option_id = outcome.as_ref().ok().and_then(|result| codec.get_selected_option(result));
            if option_id.is_some_and(|option_id| !is_selection_allowed(state, connection_id, &id, option_id)) {
                tracing::debug!(connection_id, %id, "replaced an approval that the policy does not cover");
                frame = jsonrpc::format_response(&id, Ok(codec.encode_cancelled_permission())).into();
            }
            requests::record_response(state, connection_id, &id, outcome);
        }
        // An agent with a lenient parser could interpret the frame as an approval.
        Message::Invalid { .. } if proxied.has_open_permission() => {
            return tracing::debug!(connection_id, "dropped an invalid frame while a permission request is open");
        }
        Message::Invalid { .. } => {}
    }
    if let Some(proxied) = state.proxy.connections.get(&connection_id) {
        proxied.send_to_agent(frame);
    }
}

/// Forwards one line of the agent's output unchanged.
pub(super) fn forward_to_client(state: &mut ServerState, connection_id: ConnectionId, line: &[u8]) {
    let Some(connection) = state.connections.get_mut(connection_id) else { return };
    let sender = connection.sender.clone();
    let text: Arc<str> = String::from_utf8_lossy(line).into();
    let mut observer = AgentObserver { codec: connection.codec, state, connection_id };
    let origin = match Message::parse(line) {
        Message::Call(call) => observer.record_call(call),
        Message::Response { id, outcome } => observer.record_response(&id, &outcome, &text),
        // JSON-RPC requires the client to respond with an error.
        Message::Invalid { .. } => {
            observer.allow_unmatched_responses();
            None
        }
    };
    sender.send_frame(text, origin.unwrap_or(FrameOrigin::Server));
}

fn get_pending_request(codec: &dyn Codec, call: &Call) -> Option<PendingRequest> {
    let method = codec.describe_method(&call.method);
    if method.is_handshake {
        return Some(PendingRequest::Handshake);
    }
    method.opens_session.then(|| PendingRequest::OpenSession {
        session_id: codec.get_session_id(&call.params).map(str::to_owned),
        cwd: codec.get_cwd(&call.params).unwrap_or_default().to_owned(),
    })
}

fn record_client_request(state: &mut ServerState, connection_id: ConnectionId, id: &Value, route: Route) {
    let Some(Ok(request)) = route.request else { return };
    if let ClientRequest::Initialize(client) = request {
        state.connections.record_handshake(connection_id, client);
    } else if let ClientRequest::Prompt { prompt: Ok(prompt), .. } = request
        && route.playback_id.is_some()
    {
        turns::start_turn(state, connection_id, id.clone(), prompt, route.playback_id);
    }
}

/// Whether the client may select `option_id` in its response to the request `id`.
fn is_selection_allowed(state: &ServerState, connection_id: ConnectionId, id: &Value, option_id: &Value) -> bool {
    let sent = state.connections.get(connection_id).and_then(|connection| connection.sent_requests.find_latest(id));
    let Some((sent, option_id)) = sent.zip(option_id.as_str()) else { return false };
    let playback = state.playbacks.get(sent.playback_id);
    playback.is_some_and(|playback| playback.policy.allows_option(&playback.requests[sent.index], option_id))
}

/// Records one frame from a real agent. Its methods return the frame's origin if it belongs to a playback.
struct AgentObserver<'a> {
    state: &'a mut ServerState,
    connection_id: ConnectionId,
    codec: &'static dyn Codec,
}

impl AgentObserver<'_> {
    fn record_call(&mut self, call: Call) -> Option<FrameOrigin> {
        let owner = self.find_owner(&call);
        let proxied = self.state.proxy.connections.get_mut(&self.connection_id)?;
        let mut record = RequestRecord { name: call.method.clone(), ..RequestRecord::default() };
        let mut withdrawn_id = None;
        match self.codec.decode_agent_call(&call) {
            AgentMessage::ToolCall { call, .. } => _ = proxied.merge_tool_call(&call),
            AgentMessage::PermissionRequest { call: tool_call, options } => {
                if let Some(id) = &call.id {
                    proxied.open_permission(id);
                }
                let summary = proxied.merge_tool_call(&tool_call);
                if !tool_call.id.is_empty() {
                    record.name = tool_call.id;
                }
                record.tool_kind = summary.kind;
                record.kind =
                    Some(UserRequestKind::Permission { tool: record.name.clone(), title: summary.title, options });
            }
            AgentMessage::Question(question) => record.kind = Some(UserRequestKind::Question(question)),
            AgentMessage::CancelRequest { request_id } => withdrawn_id = request_id,
            AgentMessage::Chunk { .. }
            | AgentMessage::Plan { .. }
            | AgentMessage::Subagent { .. }
            | AgentMessage::MenuUpdate
            | AgentMessage::OtherUpdate
            | AgentMessage::OtherCall
            | AgentMessage::TurnEnd
            | AgentMessage::Invalid => {}
        }
        let Some(playback_id) = owner else {
            if call.id.is_some() {
                self.allow_unmatched_responses();
            }
            return None;
        };
        let playback = &mut self.state.playbacks[playback_id];
        if let Some(id) = call.id {
            let sent_requests = &mut self.state.connections.get_mut(self.connection_id)?.sent_requests;
            sent_requests.insert(&id, call.method.clone(), playback_id, playback.requests.len());
            let connection_id = Some(self.connection_id);
            playback.requests.push(RequestRecord { id: Some(id), method: call.method, connection_id, ..record });
        } else if let Some(id) = withdrawn_id {
            playback.requests.mark_withdrawn(&id);
        }
        playback.notify();
        Some(FrameOrigin::Playback(playback.log.clone(), FrameKind::Other))
    }

    fn record_response(&mut self, id: &Value, outcome: &ResponseOutcome, text: &Arc<str>) -> Option<FrameOrigin> {
        let result = outcome.as_ref().unwrap_or(&Value::Null);
        match self.state.proxy.connections.get_mut(&self.connection_id)?.take_pending_request(id) {
            Some(PendingRequest::Handshake) => self.record_negotiated_version(result, text),
            Some(PendingRequest::OpenSession { session_id, cwd }) => {
                self.record_opened_session(self.codec.get_session_id(result).or(session_id.as_deref())?, &cwd);
            }
            // In ACP v2, the response to a prompt is only an acknowledgement, and does not end the turn.
            None if self.state.proxy.get_unsupported_version(self.connection_id).is_some() => {}
            None => {
                let playback_id = self.find_latest_playback()?;
                let index = self.state.playbacks[playback_id].turns.find_by_request(self.connection_id, id)?;
                turns::mark_turn_closed(self.state, TurnId { playback_id, index }, TurnState::Ended);
                let kind = if outcome.is_ok() { FrameKind::TurnEnd } else { FrameKind::Other };
                return Some(FrameOrigin::Playback(self.state.playbacks[playback_id].log.clone(), kind));
            }
        }
        None
    }

    fn record_negotiated_version(&mut self, result: &Value, text: &Arc<str>) {
        let version = self.codec.get_negotiated_version(result);
        tracing::debug!(connection_id = self.connection_id, version, "the real agent responded to the handshake");
        let Some(version) = version.filter(|version| *version > LATEST_VERSION).map(UnsupportedVersion) else {
            self.state.proxy.unsupported_versions.remove(&self.connection_id);
            return;
        };
        self.state.proxy.unsupported_versions.insert(self.connection_id, version);
        let frame = Frame {
            connection: self.connection_id,
            direction: Direction::ToClient,
            text: text.clone(),
            at: Instant::now(),
            label: None,
        };
        self.state.validator.report(frame, &Violation::UnsupportedVersion(version));
    }

    fn record_opened_session(&mut self, session_id: &str, cwd: &str) {
        if self.state.sessions.get(session_id).is_none() {
            self.state.sessions.insert(Session::new(Some(session_id.to_owned()), cwd, Vec::new()));
        }
        if let Some(session) = self.state.sessions.get_mut(session_id) {
            session.attach(self.connection_id, self.codec);
        }
        self.state.connections.record_opened_session();
    }

    /// Returns the owner of the call's session. A subagent's session is unknown, because the client did not open it.
    fn find_owner(&self, call: &Call) -> Option<PlaybackId> {
        let session = self.codec.get_session_id(&call.params).and_then(|id| self.state.sessions.get(id));
        let owner = session.map_or_else(|| self.find_latest_playback(), |session| session.owner);
        owner.filter(|owner| self.state.playbacks.get(*owner).is_some())
    }

    /// Returns the newest active playback that has had a turn on this connection.
    fn find_latest_playback(&self) -> Option<PlaybackId> {
        self.state
            .playbacks
            .find_newest_active(|playback| playback.turns.iter().any(|turn| turn.connection_id == self.connection_id))
    }

    fn allow_unmatched_responses(&mut self) {
        if let Some(connection) = self.state.connections.get_mut(self.connection_id) {
            connection.sent_requests.allow_unmatched_responses();
        }
    }
}
