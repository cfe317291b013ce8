//! The public handle to the server.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::task::JoinHandle;
use understudy_scenarios::Instance;

use crate::server::{ConnectionReader, RelayMonitor, ServerState};
use crate::transport::{AccessPolicy, Effect, FrameOrigin, FrameWriter, stdio, websocket};
use crate::{ConnectionEnd, ConnectionStats, Observer, Origins, Performance, ProxyConfig, UnsupportedVersion, proxy};

/// The configuration of a [`Hub`].
#[derive(Clone)]
pub struct Settings {
    /// The seed for jitter.
    pub seed: u64,
    /// Divides every duration in a scenario. Infinity disables pacing.
    pub speed: f64,
    /// Receives every frame and finding. Without an observer, frames are not validated.
    pub observer: Option<Observer>,
    /// An existing directory in which sessions are stored for later processes.
    pub sessions: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 0, speed: 1.0, observer: None, sessions: None }
    }
}

/// An ACP agent that serves many connections and sessions concurrently. Clones share the same state.
#[derive(Clone)]
pub struct Hub(Arc<Shared>);

struct Shared {
    state: Mutex<ServerState>,
    listeners: Mutex<Vec<JoinHandle<()>>>,
    relays: RelayMonitor,
    speed: f64,
}

impl Hub {
    /// Creates a hub that is not listening yet.
    pub fn new(settings: Settings) -> Self {
        Self(Arc::new(Shared {
            speed: settings.speed,
            state: Mutex::new(ServerState::new(settings)),
            listeners: Mutex::default(),
            relays: RelayMonitor::default(),
        }))
    }

    /// Starts a playback of `instance`. `label` identifies it in the frames reported to the observer.
    pub fn start_playback(&self, label: &str, instance: &Instance) -> Performance {
        let playback_id = self.lock_state().start_playback(label, instance);
        Performance::new(self.clone(), playback_id)
    }

    /// Proxies every later connection to a real agent. The hub then sends no frames of its own.
    ///
    /// A [`Performance`] still receives prompts, requests and answers. An approval that its
    /// [policy](Performance::set_policy) does not cover reaches the agent as `cancelled`.
    pub fn enable_proxy(&self, config: ProxyConfig) {
        self.lock_state().proxy.enable(config);
    }

    /// Serves one client on a pair of byte streams, until `input` ends or the scenario closes the connection.
    pub async fn serve(
        &self,
        input: impl AsyncRead + Unpin,
        output: impl AsyncWrite + Unpin,
    ) -> io::Result<ConnectionEnd> {
        self.serve_then(input, output, async {}).await
    }

    /// As [`Hub::serve`], but after `input` ends, `output` stays open until `before_close` completes.
    pub async fn serve_then(
        &self,
        input: impl AsyncRead + Unpin,
        output: impl AsyncWrite + Unpin,
        before_close: impl Future<Output = ()>,
    ) -> io::Result<ConnectionEnd> {
        stdio::serve_streams(self, input, output, before_close).await
    }

    /// Listens on a free loopback port. Returns the `ws://` URL, whose path is a secret token.
    pub async fn listen_privately(&self, origins: Origins) -> io::Result<String> {
        let token = AccessPolicy::generate_token()?;
        let address = self.start_listener(0, AccessPolicy { origins, token: Some(token.clone()) })?;
        Ok(format!("ws://{address}/{token}"))
    }

    /// Listens on the loopback `port`, or on a free one if it is 0. Accepts any path, and requires no token.
    pub async fn listen_on(&self, port: u16, origins: Origins) -> io::Result<SocketAddr> {
        self.start_listener(port, AccessPolicy { origins, token: None })
    }

    /// Returns the current connection and session counts.
    pub fn get_stats(&self) -> ConnectionStats {
        self.lock_state().connections.get_stats()
    }

    /// Waits until `condition` is true. Returns `false` if `timeout` elapses first.
    pub async fn wait_until(&self, timeout: Duration, condition: impl FnMut(&ConnectionStats) -> bool) -> bool {
        let mut stats = self.lock_state().connections.subscribe_to_stats();
        tokio::time::timeout(timeout, stats.wait_for(condition)).await.is_ok()
    }

    /// Waits until every frame read so far has been validated, and its findings reported.
    pub async fn wait_for_validation(&self) {
        let drained = self.lock_state().validator.wait_until_drained();
        drained.await;
    }

    /// Pings every process that runs [`crate::relay`]. Returns whether all of them respond within `timeout`.
    pub async fn ping_relays(&self, timeout: Duration) -> bool {
        for connection_id in self.0.relays.expect_pongs() {
            if let Some(connection) = self.lock_state().connections.get(connection_id) {
                connection.sender.send_effect(Effect::Ping, FrameOrigin::Server);
            }
        }
        tokio::time::timeout(timeout, self.0.relays.wait_for_pongs()).await.is_ok()
    }

    /// Returns an unsupported version of ACP, if a client and a real agent have negotiated one through this hub.
    pub fn get_unsupported_version(&self) -> Option<UnsupportedVersion> {
        self.lock_state().proxy.get_any_unsupported_version()
    }

    /// Closes every connection. Clients may reconnect.
    pub fn disconnect_all(&self) {
        self.lock_state().connections.close_all();
    }

    /// Declares that no more input will arrive. From then on, no step waits for the client, and streams are not paced.
    pub fn wind_down(&self) {
        self.lock_state().begin_shutdown();
    }

    /// Stops listening, closes every connection, and waits for the remaining findings.
    pub async fn close(&self) {
        let listeners = std::mem::take(&mut *self.lock_listeners());
        for listener in listeners {
            listener.abort();
            _ = listener.await;
        }
        self.wind_down();
        self.disconnect_all();
        self.lock_state().sessions.remove_temporary_directory();
        self.wait_for_validation().await;
    }

    pub(crate) fn lock_state(&self) -> MutexGuard<'_, ServerState> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn get_relays(&self) -> &RelayMonitor {
        &self.0.relays
    }

    /// Converts a scenario's duration in `seconds` to real time, by [`Settings::speed`].
    pub(crate) fn scale_duration(&self, seconds: f64) -> Duration {
        Duration::try_from_secs_f64(seconds / self.0.speed).unwrap_or_default()
    }

    /// Registers a new connection, and returns its two halves for a transport to drive.
    pub(crate) fn open_connection(&self) -> (ConnectionReader, FrameWriter) {
        let (connection_id, sender, writer) = self.lock_state().connections.open();
        proxy::start_agent(self, connection_id, &sender);
        (ConnectionReader::new(self.clone(), connection_id, sender), writer)
    }

    fn start_listener(&self, port: u16, policy: AccessPolicy) -> io::Result<SocketAddr> {
        let (address, listener) = websocket::spawn_listener(self.clone(), port, policy)?;
        self.lock_listeners().push(listener);
        Ok(address)
    }

    fn lock_listeners(&self) -> MutexGuard<'_, Vec<JoinHandle<()>>> {
        self.0.listeners.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
