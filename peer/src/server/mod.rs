//! Connections, sessions and prompt routing.
//!
//! All state is behind the hub's one lock, and nothing here blocks on a client: frames go into each connection's queue.
//! Each component of [`ServerState`] owns its data. An operation that spans several components is a function in
//! `dispatch`, `handler`, `requests` or `turns`.

mod connection;
mod default_cwd;
pub(crate) mod dispatch;
mod handler;
mod journal;
mod reader;
mod relays;
pub(crate) mod requests;
mod router;
mod sent_requests;
mod session;
mod session_store;
pub(crate) mod turns;
mod validator;

use std::sync::Arc;

pub use connection::ConnectionStats;
pub(crate) use connection::{Connection, ConnectionId, ConnectionTable};
pub(crate) use reader::ConnectionReader;
pub(crate) use relays::RelayMonitor;
pub(crate) use router::PlaybackFactory;
use router::PromptRouter;
pub(crate) use session::{Session, SessionMetadata};
use session_store::SessionStore;
use understudy_scenarios::Instance;
use understudy_scenarios::agent::StopReason;
use validator::Validator;

use crate::playback::{PlaybackId, PlaybackTable, TurnId, append_saved_session};
use crate::proxy::Proxy;
use crate::{Observer, Settings};

pub(crate) struct ServerState {
    pub connections: ConnectionTable,
    pub sessions: SessionStore,
    pub playbacks: PlaybackTable,
    pub router: PromptRouter,
    pub validator: Validator,
    pub proxy: Proxy,
    observer: Option<Observer>,
    is_shutting_down: bool,
}

impl ServerState {
    pub fn new(settings: Settings) -> Self {
        Self {
            connections: ConnectionTable::new(settings.observer.clone()),
            sessions: SessionStore::new(settings.sessions),
            playbacks: PlaybackTable::new(settings.seed),
            router: PromptRouter::default(),
            validator: Validator::new(settings.observer.clone()),
            proxy: Proxy::default(),
            observer: settings.observer,
            is_shutting_down: false,
        }
    }

    /// Returns the connection that receives the frames of `session_id`, if it is open.
    pub fn get_session_connection(&self, session_id: &str) -> Option<&Connection> {
        self.connections.get(self.sessions.get_connection_id(session_id)?)
    }

    /// Starts a playback that a caller drives step by step.
    pub fn start_playback(&mut self, label: &str, instance: &Instance) -> PlaybackId {
        let playback_id = self.playbacks.insert(label, instance);
        if instance.fresh && !self.router.has_factory() {
            self.connections.insert_setup(Some(playback_id), Arc::new(instance.agent.clone()));
        }
        self.add_saved_sessions(instance, Some(playback_id));
        playback_id
    }

    /// Makes `factory` start a playback for each prompt that has none. `instance` gives the handshake and history.
    pub fn install_factory(&mut self, factory: PlaybackFactory, instance: &Instance) {
        self.add_saved_sessions(instance, None);
        self.connections.insert_setup(None, Arc::new(instance.agent.clone()));
        self.router.set_factory(factory);
    }

    /// Withdraws the playback's requests, ends its turns, and releases its sessions. A second call does nothing.
    pub fn finish_playback(&mut self, playback_id: PlaybackId) {
        if !self.playbacks[playback_id].deactivate() {
            return;
        }
        tracing::debug!(?playback_id, "finishing a playback");
        self.router.remove_claim(playback_id);
        self.connections.remove_setup(playback_id);
        for index in 0..self.playbacks[playback_id].requests.len() {
            requests::withdraw_request(self, playback_id, index);
        }
        for session_id in &self.playbacks[playback_id].session_ids {
            // A factory's saved sessions are shared by all of its playbacks.
            if self.sessions.release(session_id, playback_id) && !self.router.has_factory() {
                self.sessions.remove_if_unopened(session_id);
            }
        }
        for index in 0..self.playbacks[playback_id].turns.len() {
            let turn_id = TurnId { playback_id, index };
            if !turns::reassign_turn(self, turn_id) {
                turns::end_turn(self, turn_id, Ok(StopReason::Cancelled));
            }
        }
        dispatch::resume_stalled_connection(self, playback_id);
        self.playbacks[playback_id].notify();
    }

    /// Removes a closed connection. Its turns and requests remain, because the client may reconnect.
    pub fn remove_connection(&mut self, connection_id: ConnectionId) {
        let Some(connection) = self.connections.remove(connection_id) else { return };
        if self.proxy.remove_connection(connection_id) {
            self.playbacks.notify_all();
        } else {
            requests::handle_connection_loss(self, &connection.sent_requests);
        }
    }

    /// See [`crate::Hub::wind_down`].
    pub fn begin_shutdown(&mut self) {
        self.is_shutting_down = true;
        self.router.stop_factory();
        self.playbacks.notify_all();
    }

    pub fn is_shutting_down(&self) -> bool {
        self.is_shutting_down
    }

    /// Adds each entry of the instance's `history` that is not `current` as a separate session.
    fn add_saved_sessions(&mut self, instance: &Instance, owner: Option<PlaybackId>) {
        self.sessions.set_scratch(&instance.variables.scratch);
        for saved in instance.history.iter().filter(|saved| !saved.current) {
            let mut session = Session::new(saved.id.clone(), "", instance.agent.options.clone());
            session.owner = owner;
            append_saved_session(&mut session, saved, &instance.nonce);
            if let Some(owner) = owner {
                self.playbacks[owner].session_ids.insert(session.id.clone());
            }
            self.sessions.insert(session);
        }
    }
}
