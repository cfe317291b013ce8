//! Sends a playback's requests to the client, and records the responses.

use serde_json::Value;

use super::sent_requests::SentRequests;
use super::{ConnectionId, ServerState};
use crate::Answer;
use crate::jsonrpc::{self, ResponseOutcome};
use crate::playback::PlaybackId;
use crate::protocol::AgentNotification;
use crate::transport::{FrameKind, FrameOrigin};

/// Sends the playback's request `index` on its session's connection. Does nothing if that is closed.
pub(crate) fn send_request(state: &mut ServerState, playback_id: PlaybackId, index: usize) {
    let playback = &mut state.playbacks[playback_id];
    let record = &mut playback.requests[index];
    let Some((address, request)) = &record.payload else { return };
    let Some(connection_id) = state.sessions.get_connection_id(&address.root_id) else { return };
    let Some(connection) = state.connections.get_mut(connection_id) else { return };
    let (method, params) = connection.codec.encode_request(request, address);
    let id = record.id.get_or_insert_with(|| connection.sent_requests.generate_id());
    tracing::debug!(connection_id, method, %id, "sending a request");
    connection.sent_requests.insert(id, method.clone(), playback_id, index);
    let origin = FrameOrigin::Playback(playback.log.clone(), FrameKind::Other);
    connection.sender.send_frame(jsonrpc::format_call(Some(id), &method, &params), origin);
    record.method = method;
    record.connection_id = Some(connection_id);
}

/// Tells the client to cancel the playback's request `index`, if it is still open.
pub(crate) fn withdraw_request(state: &mut ServerState, playback_id: PlaybackId, index: usize) {
    let record = &mut state.playbacks[playback_id].requests[index];
    if record.is_open() {
        record.is_withdrawn = true;
        let request_id = record.id.clone();
        notify_recipient(
            state,
            playback_id,
            index,
            AgentNotification::CancelRequest { request_id: request_id.as_ref() },
        );
    }
}

/// Sends `notification` on the connection that received the playback's request `index`, and on no other.
pub(crate) fn notify_recipient(
    state: &ServerState,
    playback_id: PlaybackId,
    index: usize,
    notification: AgentNotification,
) {
    let playback = &state.playbacks[playback_id];
    if let Some(connection) = playback.requests[index].connection_id.and_then(|id| state.connections.get(id)) {
        let origin = FrameOrigin::Playback(playback.log.clone(), FrameKind::Other);
        connection.send_own_frame(connection.codec.encode_notification(notification), origin);
    }
}

pub(crate) fn record_response(
    state: &mut ServerState,
    connection_id: ConnectionId,
    id: &Value,
    outcome: ResponseOutcome,
) {
    let Some(connection) = state.connections.get_mut(connection_id) else { return };
    let Some(sent) = connection.sent_requests.mark_answered(id) else { return };
    let Some(playback) = state.playbacks.get_mut(sent.playback_id) else { return };
    let record = &mut playback.requests[sent.index];
    record.answers.push(match outcome {
        Ok(result) => {
            let answer = record.kind.as_ref().and_then(|kind| connection.codec.decode_answer(kind, &result));
            answer.unwrap_or(Answer::Result(result))
        }
        Err(error) => Answer::Error(error),
    });
    playback.notify();
}

/// Marks the open requests of a closed connection as lost, and resends those whose session has another connection.
pub(super) fn handle_connection_loss(state: &mut ServerState, sent_requests: &SentRequests) {
    for sent in sent_requests.iter() {
        let Some(playback) = state.playbacks.get_mut(sent.playback_id) else { continue };
        let record = &mut playback.requests[sent.index];
        record.has_lost_connection |= record.is_open();
        let session_id = record.get_session_id().map(str::to_owned);
        playback.notify();
        if let Some(session_id) = session_id {
            resend_lost_requests(state, sent.playback_id, &session_id);
        }
    }
}

/// Resends, with a new id, each open request for user input in `session_id` whose connection has closed.
pub(super) fn resend_lost_requests(state: &mut ServerState, playback_id: PlaybackId, session_id: &str) {
    let Some(playback) = state.playbacks.get(playback_id).filter(|playback| playback.is_active()) else { return };
    for index in 0..playback.requests.len() {
        let record = &mut state.playbacks[playback_id].requests[index];
        let is_lost = record.is_open() && !record.is_connected(&state.connections);
        if is_lost && record.kind.is_some() && record.get_session_id() == Some(session_id) {
            record.id = None;
            send_request(state, playback_id, index);
        }
    }
}
