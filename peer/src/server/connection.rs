//! The open connections, and the state of each one's handshake.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use tokio::sync::watch;
use understudy_scenarios::agent::Setup;

use super::sent_requests::SentRequests;
use crate::Observer;
use crate::jsonrpc::{Call, Message};
use crate::playback::PlaybackId;
use crate::protocol::{AgentNotification, AuthState, ClientInfo, ClientRequest, Codec, DEFAULT_CODEC, RequestError};
use crate::transport::{Effect, FrameOrigin, FrameSender, FrameWriter, create_frame_channel};

/// Starts at 1, and is never reused.
pub(crate) type ConnectionId = u64;

/// Counts of connections and sessions. All except `open` only increase.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConnectionStats {
    /// The number of connections accepted.
    pub connected: u64,
    /// The number of connections that are open now.
    pub open: usize,
    /// The number of completed handshakes.
    pub initialized: u64,
    /// The number of sessions created, loaded or resumed.
    pub sessions: u64,
    /// The client of the most recent handshake.
    pub client: Option<ClientInfo>,
}

pub(crate) struct Connection {
    pub sender: FrameSender,
    pub codec: &'static dyn Codec,
    pub setup: Arc<Setup>,
    pub client: Arc<ClientInfo>,
    /// Whether the client has sent the handshake request, even if it was rejected.
    pub has_sent_handshake: bool,
    pub sent_requests: SentRequests,
    /// The client's calls that name no known session.
    pub calls: Vec<Call>,
    /// The playbacks to notify of the next addition to `calls`.
    pub call_watchers: HashSet<PlaybackId>,
    /// The messages deferred by a `stall` step. `None` if the connection is not stalled.
    pub deferred_messages: Option<Vec<Message>>,
    is_proxied: bool,
    is_authenticated: bool,
    /// The state last reported to the client, if it has requested one.
    reported_auth_state: Option<AuthState>,
}

impl Connection {
    fn new(sender: FrameSender, setup: Arc<Setup>) -> Self {
        Self {
            sender,
            codec: DEFAULT_CODEC,
            setup,
            client: Arc::default(),
            has_sent_handshake: false,
            sent_requests: SentRequests::default(),
            calls: Vec::new(),
            call_watchers: HashSet::new(),
            deferred_messages: None,
            is_proxied: false,
            is_authenticated: false,
            reported_auth_state: None,
        }
    }

    /// Sends a frame that the peer generated. A proxied connection carries only its real agent's frames.
    pub fn send_own_frame(&self, frame: String, origin: FrameOrigin) {
        if !self.is_proxied {
            self.sender.send_frame(frame, origin);
        }
    }

    /// The real agent performs the handshake, so a scenario's handshake no longer applies to the client.
    pub fn mark_proxied(&mut self) {
        self.is_proxied = true;
        self.setup = Arc::default();
    }

    /// Whether the scenario lists `method` under `agent.ignores`.
    pub fn ignores_method(&self, method: &str) -> bool {
        self.setup.ignores.iter().any(|ignored| ignored == method)
    }

    /// Decodes a request, unless the handshake or the authentication state rejects its method.
    pub fn decode_request(&self, call: &Call) -> Result<ClientRequest, RequestError> {
        if let Some(failure) = self.setup.errors.get(&call.method) {
            return Err(RequestError::Scripted(failure.0.clone()));
        }
        let method = self.codec.describe_method(&call.method);
        if method.required_capability.is_some_and(|capability| !self.setup.advertises(capability)) {
            return Err(RequestError::NotAdvertised(call.method.clone()));
        }
        if method.is_session_method && self.get_auth_state() == AuthState::Unauthenticated {
            return Err(RequestError::AuthRequired);
        }
        self.codec.decode_request(call, &self.setup)
    }

    pub fn authenticate(&mut self, method_id: String) -> Result<(), RequestError> {
        if !self.setup.auth.iter().any(|method| method.id == method_id) {
            return Err(RequestError::NotOffered { kind: "auth method", value: method_id });
        }
        self.is_authenticated = true;
        Ok(())
    }

    pub fn log_out(&mut self) {
        self.is_authenticated = false;
    }

    /// Returns the authentication state, and subscribes the client to its changes.
    pub fn subscribe_to_auth_state(&mut self) -> AuthState {
        *self.reported_auth_state.insert(self.get_auth_state())
    }

    /// Notifies only a client that has requested the state, because an older client may log the notification as an
    /// error.
    pub fn send_auth_state_if_changed(&mut self) {
        let state = self.get_auth_state();
        if self.reported_auth_state.is_some_and(|reported| reported != state) {
            self.reported_auth_state = Some(state);
            self.send_own_frame(
                self.codec.encode_notification(AgentNotification::AuthStatus(state)),
                FrameOrigin::Server,
            );
        }
    }

    fn get_auth_state(&self) -> AuthState {
        match (self.is_authenticated, self.setup.auth_required) {
            (true, _) => AuthState::Authenticated,
            (false, true) => AuthState::Unauthenticated,
            (false, false) => AuthState::NotRequired,
        }
    }
}

pub(crate) struct ConnectionTable {
    connections: HashMap<ConnectionId, Connection>,
    /// Handshakes by the playback that needs them, or by `None` for the default. A new connection gets the newest.
    setups: BTreeMap<Option<PlaybackId>, Arc<Setup>>,
    stats: watch::Sender<ConnectionStats>,
    observer: Option<Observer>,
}

impl ConnectionTable {
    pub fn new(observer: Option<Observer>) -> Self {
        Self { connections: HashMap::new(), setups: BTreeMap::new(), stats: watch::Sender::default(), observer }
    }

    pub fn open(&mut self) -> (ConnectionId, FrameSender, FrameWriter) {
        self.stats.send_modify(|stats| {
            stats.connected += 1;
            stats.open += 1;
        });
        let connection_id = self.stats.borrow().connected;
        tracing::debug!(connection_id, "connection opened");
        let (sender, writer) = create_frame_channel(connection_id, self.observer.clone());
        let setup = self.setups.values().next_back().cloned().unwrap_or_default();
        self.connections.insert(connection_id, Connection::new(sender.clone(), setup));
        (connection_id, sender, writer)
    }

    pub fn remove(&mut self, connection_id: ConnectionId) -> Option<Connection> {
        let connection = self.connections.remove(&connection_id)?;
        tracing::debug!(connection_id, "connection closed");
        self.stats.send_modify(|stats| stats.open -= 1);
        Some(connection)
    }

    pub fn get(&self, connection_id: ConnectionId) -> Option<&Connection> {
        self.connections.get(&connection_id)
    }

    pub fn get_mut(&mut self, connection_id: ConnectionId) -> Option<&mut Connection> {
        self.connections.get_mut(&connection_id)
    }

    pub fn is_open(&self, connection_id: ConnectionId) -> bool {
        self.connections.contains_key(&connection_id)
    }

    pub fn close_all(&self) {
        for connection in self.connections.values() {
            connection.sender.send_effect(Effect::Close, FrameOrigin::Server);
        }
    }

    pub fn insert_setup(&mut self, playback_id: Option<PlaybackId>, setup: Arc<Setup>) {
        self.setups.insert(playback_id, setup);
    }

    pub fn remove_setup(&mut self, playback_id: PlaybackId) {
        self.setups.remove(&Some(playback_id));
    }

    pub fn record_handshake(&mut self, connection_id: ConnectionId, client: ClientInfo) {
        self.stats.send_modify(|stats| {
            stats.initialized += 1;
            stats.client = Some(client.clone());
        });
        if let Some(connection) = self.get_mut(connection_id) {
            connection.client = Arc::new(client);
        }
    }

    pub fn record_opened_session(&self) {
        self.stats.send_modify(|stats| stats.sessions += 1);
    }

    pub fn get_stats(&self) -> ConnectionStats {
        self.stats.borrow().clone()
    }

    pub fn subscribe_to_stats(&self) -> watch::Receiver<ConnectionStats> {
        self.stats.subscribe()
    }
}
