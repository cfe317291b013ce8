//! Processes each frame from a client: routes it, reports it, validates it, and then handles or forwards it.

use std::sync::Arc;
use std::time::Instant;

use super::handler::RequestHandler;
use super::{ConnectionId, ServerState, requests, turns};
use crate::jsonrpc::{self, Call, Message};
use crate::playback::PlaybackId;
use crate::protocol::{ClientNotification, ClientRequest, RequestError};
use crate::transport::FrameOrigin;
use crate::{Direction, Event, Frame, proxy};

/// The result of routing a message.
pub(crate) struct Route {
    /// The playback that the message belongs to.
    pub playback_id: Option<PlaybackId>,
    /// `None` unless the message is a request whose method the scenario does not ignore.
    pub request: Option<Result<ClientRequest, RequestError>>,
}

pub(super) fn receive_frame(
    state: &mut ServerState,
    connection_id: ConnectionId,
    text: Arc<str>,
    received_at: Instant,
    mut message: Message,
) {
    let Some(connection) = state.connections.get_mut(connection_id) else { return };
    let text = state.proxy.confine_directories(connection.codec, &mut message).unwrap_or(text);
    if let Message::Call(call) = &message {
        tracing::debug!(connection_id, method = call.method, "received a call");
        connection.has_sent_handshake |= connection.codec.describe_method(&call.method).is_handshake;
    }
    // Routing a prompt may start a playback, so it is deferred while the connection is stalled.
    let route = if connection.deferred_messages.is_some() {
        Route { playback_id: find_owner(state, connection_id, &message), request: None }
    } else {
        route_message(state, connection_id, &message)
    };

    // The frame is reported before it is handled, so that a log never shows a response before its request.
    let label = route.playback_id.and_then(|id| state.playbacks.get(id)).map(|playback| playback.log.label.clone());
    let frame = Frame {
        connection: connection_id,
        direction: Direction::FromClient,
        text: text.clone(),
        at: received_at,
        label,
    };
    if let Some(observer) = &state.observer {
        observer(Event::Frame(frame.clone()));
    }
    let Some(connection) = state.connections.get_mut(connection_id) else { return };
    if state.proxy.get_unsupported_version(connection_id).is_none() {
        state.validator.validate_frame(connection, frame, &message);
    }

    if state.proxy.is_enabled() {
        proxy::forward_to_agent(state, connection_id, text, message, route);
    } else if let Some(deferred_messages) = &mut connection.deferred_messages {
        deferred_messages.push(message);
    } else {
        handle_message(state, connection_id, message, route);
    }
}

/// Defers the messages on the connection of `session_id` until [`resume_stalled_connection`]. Returns `false` if the
/// session has no open connection.
pub(crate) fn stall_connection(state: &mut ServerState, playback_id: PlaybackId, session_id: &str) -> bool {
    let connection_id = state.sessions.get_connection_id(session_id);
    let Some(connection) = connection_id.and_then(|id| state.connections.get_mut(id)) else { return false };
    connection.deferred_messages.get_or_insert_default();
    state.playbacks[playback_id].stalled_connection = connection_id;
    true
}

/// Handles the messages that arrived while the playback stalled a connection.
pub(crate) fn resume_stalled_connection(state: &mut ServerState, playback_id: PlaybackId) {
    let Some(connection_id) = state.playbacks[playback_id].stalled_connection.take() else { return };
    let Some(connection) = state.connections.get_mut(connection_id) else { return };
    for message in connection.deferred_messages.take().unwrap_or_default() {
        let route = route_message(state, connection_id, &message);
        handle_message(state, connection_id, message, route);
    }
}

/// Stores `call` for the `received` step, with its session if it names a known one, or else with its connection.
pub(crate) fn record_call(state: &mut ServerState, connection_id: ConnectionId, call: Call) {
    let Some(connection) = state.connections.get_mut(connection_id) else { return };
    if let Some(session) = connection.codec.get_session_id(&call.params).and_then(|id| state.sessions.get_mut(id)) {
        session.calls.push(call);
        state.playbacks.notify(session.owner);
    } else {
        connection.calls.push(call);
        state.playbacks.notify(connection.call_watchers.drain());
    }
}

fn route_message(state: &mut ServerState, connection_id: ConnectionId, message: &Message) -> Route {
    let request = match (message, state.connections.get(connection_id)) {
        (Message::Call(call), Some(connection)) if call.id.is_some() && !connection.ignores_method(&call.method) => {
            Some(connection.decode_request(call))
        }
        _ => None,
    };
    let playback_id = if let Some(Ok(ClientRequest::Prompt { session_id, prompt: Ok(prompt) })) = &request
        && state.sessions.require_active(session_id, connection_id).is_ok()
    {
        state.router.route_prompt(prompt, &mut state.playbacks, &state.sessions, &state.connections)
    } else {
        find_owner(state, connection_id, message)
    };
    Route { playback_id, request }
}

/// Returns the playback that owns the session that a call names, or the request that a response answers.
fn find_owner(state: &ServerState, connection_id: ConnectionId, message: &Message) -> Option<PlaybackId> {
    let connection = state.connections.get(connection_id)?;
    match message {
        Message::Call(call) => state.sessions.get(connection.codec.get_session_id(&call.params)?)?.owner,
        Message::Response { id, .. } => Some(connection.sent_requests.find(id)?.playback_id),
        Message::Invalid { .. } => None,
    }
}

fn handle_message(state: &mut ServerState, connection_id: ConnectionId, message: Message, route: Route) {
    match message {
        Message::Call(call) => {
            match (&call.id, route.request) {
                (Some(request_id), Some(request)) => {
                    RequestHandler { state, connection_id, request_id, playback_id: route.playback_id }
                        .respond(request);
                }
                (Some(_), None) => {}
                (None, _) => handle_notification(state, connection_id, &call),
            }
            record_call(state, connection_id, call);
        }
        Message::Response { id, outcome } => requests::record_response(state, connection_id, &id, outcome),
        Message::Invalid { reply_to, error } => {
            if let Some((id, connection)) = reply_to.zip(state.connections.get(connection_id)) {
                connection.send_own_frame(jsonrpc::format_response(&id, Err(error.into())), FrameOrigin::Server);
            }
        }
    }
}

fn handle_notification(state: &mut ServerState, connection_id: ConnectionId, call: &Call) {
    let connection = state.connections.get(connection_id).filter(|connection| !connection.ignores_method(&call.method));
    match connection.and_then(|connection| connection.codec.decode_notification(call)) {
        Some(ClientNotification::CancelTurn { session_id }) => turns::cancel_session_turns(state, &session_id),
        Some(ClientNotification::CancelRequest { request_id }) => {
            turns::cancel_turn_by_request(state, connection_id, &request_id);
        }
        None => {}
    }
}
