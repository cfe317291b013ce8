//! Access to one playback's state from async code.

use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use tokio::time::Instant;

use super::slots::SessionSlot;
use super::{PlayError, PlayResult, PlaybackId, PlaybackState};
use crate::server::{ServerState, Session};
use crate::transport::{Effect, FrameKind, FrameLog, FrameOrigin};
use crate::{ClientInfo, Hub, Prompt, UnsupportedVersion};

/// Shared by a [`crate::Performance`] and its background streams. Dropping it removes the playback's state.
pub(super) struct PlaybackHandle {
    pub hub: Hub,
    pub id: PlaybackId,
    pub log: Arc<FrameLog>,
}

impl PlaybackHandle {
    pub fn new(hub: Hub, id: PlaybackId) -> Self {
        let log = hub.lock_state().playbacks[id].log.clone();
        Self { hub, id, log }
    }

    pub fn lock_state(&self) -> MutexGuard<'_, ServerState> {
        self.hub.lock_state()
    }

    /// Calls `access` with the playback's state, under the lock.
    pub fn with_playback<T>(&self, access: impl FnOnce(&mut PlaybackState) -> T) -> T {
        access(&mut self.lock_state().playbacks[self.id])
    }

    /// Calls `access` with the current slot and its session, under the lock.
    pub fn with_session<T>(&self, access: impl FnOnce(&mut SessionSlot, &mut Session) -> T) -> PlayResult<T> {
        let ServerState { playbacks, sessions, .. } = &mut *self.lock_state();
        let slot = playbacks[self.id].slots.get_current_mut();
        let session =
            slot.session_id.as_ref().and_then(|id| sessions.get_mut(id)).ok_or_else(PlayError::disconnected)?;
        Ok(access(slot, session))
    }

    /// Returns the id of the current slot's session, if the slot is bound.
    pub fn get_session_id(&self) -> Option<String> {
        self.with_playback(|playback| playback.slots.get_current().session_id.clone())
    }

    /// Returns the id and working directory of the current slot's session, if it exists.
    pub fn get_session_id_and_cwd(&self) -> Option<(String, String)> {
        self.with_session(|_, session| (session.id.clone(), session.get_metadata().cwd.clone())).ok()
    }

    /// Returns the client on the current session's connection, or else the client of the most recent handshake.
    pub fn get_client(&self) -> Option<ClientInfo> {
        let session_id = self.get_session_id();
        let state = self.lock_state();
        match session_id.and_then(|id| state.get_session_connection(&id)) {
            Some(connection) => Some(ClientInfo::clone(&connection.client)),
            None => state.connections.get_stats().client,
        }
    }

    /// Returns the unsupported version, if any, of a connection on which the playback has received a prompt.
    pub fn get_unsupported_version(&self, state: &ServerState) -> Option<UnsupportedVersion> {
        if !state.proxy.is_enabled() {
            return None;
        }
        state.playbacks[self.id].turns.iter().find_map(|turn| state.proxy.get_unsupported_version(turn.connection_id))
    }

    /// Converts a scenario's `duration` to real time. `None` is zero.
    pub fn scale_duration(&self, duration: Option<understudy_scenarios::Duration>) -> Duration {
        self.hub.scale_duration(duration.unwrap_or_default().0.as_secs_f64())
    }

    /// Queues `effect` on the connection of `session_id`, as output of this playback.
    pub fn send_effect(&self, session_id: &str, effect: Effect) -> PlayResult {
        let state = self.lock_state();
        let connection = state.get_session_connection(session_id).ok_or_else(PlayError::disconnected)?;
        connection.sender.send_effect(effect, FrameOrigin::Playback(self.log.clone(), FrameKind::Other));
        Ok(())
    }

    /// Waits until the frames queued on the connection of `session_id` have been written.
    pub async fn flush(&self, session_id: &str, timeout: Duration) -> PlayResult {
        let sender = self.lock_state().get_session_connection(session_id).map(|connection| connection.sender.clone());
        let Some(sender) = sender else { return Ok(()) };
        let result = tokio::time::timeout(timeout, sender.flush()).await;
        result.map_err(|_| PlayError::Disconnected("the client has stopped reading from the agent".to_owned()))
    }

    /// Waits for a prompt that has not been started, starts its turn, and binds the current slot to its session.
    pub async fn start_next_turn(&self, timeout: Duration) -> PlayResult<Prompt> {
        let prompt = self.wait_for_value(timeout, |state| state.playbacks[self.id].start_next_turn()).await;
        prompt.ok_or_else(|| match self.hub.get_stats() {
            stats if stats.connected == 0 => PlayError::Disconnected("no client has connected to the agent".to_owned()),
            stats if stats.open == 0 => PlayError::disconnected(),
            _ => PlayError::nothing_received("a prompt"),
        })
    }

    /// Waits until `condition` is true of the playback. Returns `false` if [`Self::wait_for_value`] returns `None`.
    pub async fn wait_until(&self, timeout: Duration, condition: impl Fn(&PlaybackState) -> bool) -> bool {
        self.wait_for_value(timeout, |state| condition(&state.playbacks[self.id]).then_some(())).await.is_some()
    }

    /// Calls `poll` now and after each change of the playback, until it returns a value.
    ///
    /// Returns `None` if `timeout` elapses, the playback is finished, or the hub shuts down first.
    pub async fn wait_for_value<T>(
        &self,
        timeout: Duration,
        poll: impl FnMut(&mut ServerState) -> Option<T>,
    ) -> Option<T> {
        self.wait_with_deadline(Instant::now().checked_add(timeout), poll).await
    }

    /// As [`Self::wait_for_value`], with an optional absolute `deadline`.
    pub async fn wait_with_deadline<T>(
        &self,
        deadline: Option<Instant>,
        mut poll: impl FnMut(&mut ServerState) -> Option<T>,
    ) -> Option<T> {
        loop {
            let mut changes = {
                let mut state = self.lock_state();
                let value = poll(&mut state);
                let has_timed_out = deadline.is_some_and(|deadline| deadline <= Instant::now());
                if value.is_some() || has_timed_out || state.is_shutting_down() || !state.playbacks[self.id].is_active()
                {
                    return value;
                }
                state.playbacks[self.id].subscribe()
            };
            match deadline {
                Some(deadline) => _ = tokio::time::timeout_at(deadline, changes.changed()).await,
                None => _ = changes.changed().await,
            }
        }
    }
}

impl Drop for PlaybackHandle {
    fn drop(&mut self) {
        self.lock_state().playbacks.remove(self.id);
    }
}
