//! Starts, ends and cancels turns.

use serde_json::Value;
use understudy_scenarios::agent::{Content, Failure, StopReason};

use super::{ConnectionId, ServerState};
use crate::Prompt;
use crate::playback::{PlaybackId, Turn, TurnEnd, TurnId, TurnState, append_saved_session};
use crate::protocol::{Role, SessionUpdate};
use crate::transport::{FrameKind, FrameOrigin};

/// The reply to a prompt that belongs to no playback.
const FALLBACK_REPLY: &str = "Understudy has no script for this prompt.";

/// Records `prompt` in its session, and gives its turn to the playback, or else ends it with the fallback reply.
pub(crate) fn start_turn(
    state: &mut ServerState,
    connection_id: ConnectionId,
    request_id: Value,
    prompt: Prompt,
    playback_id: Option<PlaybackId>,
) {
    let Some(connection) = state.connections.get(connection_id) else { return };
    let Some(session) = state.sessions.get_mut(&prompt.session) else { return };
    let codec = connection.codec;
    session.attach(connection_id, codec);
    if let Some(playback) = playback_id.and_then(|id| state.playbacks.get_mut(id)) {
        for saved in std::mem::take(&mut playback.pending_history) {
            append_saved_session(session, &saved, &playback.log.nonce);
        }
    }
    session.record_prompt(&prompt);
    if let Some(playback_id) = playback_id {
        let turn = Turn { prompt, connection_id, codec, request_id, state: TurnState::Open };
        return assign_turn(state, playback_id, turn);
    }
    let content = Content::Text(FALLBACK_REPLY.to_owned());
    let update = SessionUpdate::Chunk { role: Role::Agent, message_id: None, content };
    let reply = codec.encode_update_frame(&session.id, update, &connection.client);
    session.append_history(None, reply.as_str().into());
    connection.send_own_frame(reply, FrameOrigin::Server);
    connection.send_own_frame(codec.encode_turn_end(&request_id, Ok(StopReason::EndTurn)), FrameOrigin::Server);
}

/// Moves a turn that a factory's finished playback never started to another playback. Returns whether it did.
pub(super) fn reassign_turn(state: &mut ServerState, turn_id: TurnId) -> bool {
    let turns = &state.playbacks[turn_id.playback_id].turns;
    // If the playback started no turn at all, the next one would not either.
    let is_unstarted = turns.get_started_count() > 0 && turn_id.index >= turns.get_started_count();
    if !state.router.has_factory() || !is_unstarted || turns[turn_id.index].state != TurnState::Open {
        return false;
    }
    let turn = turns[turn_id.index].clone();
    let next_playback =
        state.router.route_prompt(&turn.prompt, &mut state.playbacks, &state.sessions, &state.connections);
    let Some(playback_id) = next_playback else { return false };
    mark_turn_closed(state, turn_id, TurnState::Ended);
    assign_turn(state, playback_id, turn);
    true
}

/// Ends a turn if it is open. Nothing is sent if the prompt's connection has closed.
pub(crate) fn end_turn(state: &mut ServerState, turn_id: TurnId, outcome: Result<StopReason, Failure>) {
    close_turn(state, turn_id, TurnState::Ended, outcome);
}

/// Sends the end of the playback's most recently ended turn. Returns `false` if no turn has ended.
pub(crate) fn send_last_turn_end(state: &ServerState, playback_id: PlaybackId) -> bool {
    let playback = &state.playbacks[playback_id];
    let Some(TurnEnd { connection_id, frame, kind }) = &playback.turns.last_end else { return false };
    if let Some(connection) = state.connections.get(*connection_id) {
        connection.send_own_frame(frame.clone(), FrameOrigin::Playback(playback.log.clone(), *kind));
    }
    true
}

pub(super) fn cancel_session_turns(state: &mut ServerState, session_id: &str) {
    let turn_ids = state.sessions.get(session_id).map(|session| session.open_turns.clone()).unwrap_or_default();
    cancel_turns(state, turn_ids);
}

/// Cancels the turn that the prompt `request_id` started on `connection_id`.
pub(super) fn cancel_turn_by_request(state: &mut ServerState, connection_id: ConnectionId, request_id: &Value) {
    let open_turns = state.sessions.iter().flat_map(|session| &session.open_turns).copied();
    let turn_ids = open_turns
        .filter(|turn_id| {
            state.playbacks[turn_id.playback_id].turns[turn_id.index].has_request(connection_id, request_id)
        })
        .collect();
    cancel_turns(state, turn_ids);
}

/// Records that a turn is no longer open, without sending anything.
pub(crate) fn mark_turn_closed(state: &mut ServerState, turn_id: TurnId, new_state: TurnState) {
    let playback = &mut state.playbacks[turn_id.playback_id];
    let turn = playback.turns.set_state(turn_id.index, new_state);
    tracing::debug!(?turn_id, ?new_state, "closed a turn");
    if let Some(session) = state.sessions.get_mut(&turn.prompt.session) {
        session.open_turns.retain(|open_turn| *open_turn != turn_id);
    }
    playback.notify();
}

fn assign_turn(state: &mut ServerState, playback_id: PlaybackId, turn: Turn) {
    state.router.remove_claim(playback_id);
    let Some(playback) = state.playbacks.get_mut(playback_id) else { return };
    let Some(session) = state.sessions.get_mut(&turn.prompt.session) else { return };
    if session.owner.replace(playback_id).is_some_and(|previous_owner| previous_owner != playback_id) {
        session.calls.clear();
    }
    session.open_turns.push(TurnId { playback_id, index: playback.turns.push(turn) });
    playback.session_ids.insert(session.id.clone());
    playback.notify();
}

fn cancel_turns(state: &mut ServerState, turn_ids: Vec<TurnId>) {
    for turn_id in turn_ids {
        close_turn(state, turn_id, TurnState::Cancelled, Ok(StopReason::Cancelled));
    }
}

fn close_turn(state: &mut ServerState, turn_id: TurnId, new_state: TurnState, outcome: Result<StopReason, Failure>) {
    let turns = &mut state.playbacks[turn_id.playback_id].turns;
    let turn = &turns[turn_id.index];
    if turn.state != TurnState::Open {
        return;
    }
    let kind = if outcome.is_ok() { FrameKind::TurnEnd } else { FrameKind::Other };
    let frame = turn.codec.encode_turn_end(&turn.request_id, outcome);
    turns.last_end = Some(TurnEnd { connection_id: turn.connection_id, frame, kind });
    send_last_turn_end(state, turn_id.playback_id);
    mark_turn_closed(state, turn_id, new_state);
}
