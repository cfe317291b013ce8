//! Proxies each connection to its own process of a real agent, and tracks the conversation, so that a playback sees
//! the same prompts, requests and answers as with a scripted one.

mod connection;
mod forward;
mod process;

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use connection::ProxiedConnection;
pub(crate) use forward::forward_to_agent;
pub(crate) use process::start_agent;
use tokio::process::{ChildStdin, ChildStdout};

use crate::UnsupportedVersion;
use crate::jsonrpc::{self, Message};
use crate::protocol::Codec;
use crate::server::ConnectionId;

/// A running agent: its stdin, its stdout, and a guard that ends the process when dropped.
pub type AgentProcess = (ChildStdin, ChildStdout, Box<dyn Send>);

/// The configuration of a real agent behind a hub.
#[derive(Clone)]
pub struct ProxyConfig {
    /// Starts a process of the agent.
    pub start: Arc<dyn Fn() -> io::Result<AgentProcess> + Send + Sync>,
    /// The agent's working directory. A session that a client opens outside it is opened in it instead.
    pub directory: PathBuf,
}

#[derive(Default)]
pub(crate) struct Proxy {
    config: Option<ProxyConfig>,
    connections: HashMap<ConnectionId, ProxiedConnection>,
    /// Includes closed connections, so that the cause of an error is still known after a client disconnects.
    unsupported_versions: HashMap<ConnectionId, UnsupportedVersion>,
}

impl Proxy {
    pub fn enable(&mut self, config: ProxyConfig) {
        self.config = Some(config);
    }

    pub fn is_enabled(&self) -> bool {
        self.config.is_some()
    }

    /// Closes the input of the connection's agent. Returns whether the connection was proxied.
    pub fn remove_connection(&mut self, connection_id: ConnectionId) -> bool {
        self.connections.remove(&connection_id).is_some()
    }

    pub fn get_unsupported_version(&self, connection_id: ConnectionId) -> Option<UnsupportedVersion> {
        self.unsupported_versions.get(&connection_id).copied()
    }

    pub fn get_any_unsupported_version(&self) -> Option<UnsupportedVersion> {
        self.unsupported_versions.values().next().copied()
    }

    /// Restricts the directories in `message` to the agent's. Returns the new frame if `message` changed.
    pub fn confine_directories(&self, codec: &dyn Codec, message: &mut Message) -> Option<Arc<str>> {
        let (Some(config), Message::Call(call)) = (&self.config, message) else { return None };
        let has_changed = codec.confine_directories(call, &config.directory);
        has_changed.then(|| jsonrpc::format_call(call.id.as_ref(), &call.method, &call.params).into())
    }
}
