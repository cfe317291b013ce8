//! Runs a real agent's process for one connection.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncWriteExt, BufReader};
use tokio::sync::mpsc;

use super::forward::forward_to_client;
use super::{ProxiedConnection, ProxyConfig};
use crate::Hub;
use crate::server::ConnectionId;
use crate::transport::stdio::read_line;
use crate::transport::{Effect, FrameOrigin, FrameSender};

/// How long an agent may take to exit after its input closes, before it is killed.
const EXIT_GRACE_PERIOD: Duration = Duration::from_secs(1);

/// Starts an agent for a new connection, if the proxy is enabled. The connection closes when the agent exits.
pub(crate) fn start_agent(hub: &Hub, connection_id: ConnectionId, sender: &FrameSender) {
    let mut state = hub.lock_state();
    let Some(config) = state.proxy.config.clone() else { return };
    let Some(connection) = state.connections.get_mut(connection_id) else { return };
    connection.mark_proxied();
    let (to_agent, frames) = mpsc::unbounded_channel();
    state.proxy.connections.insert(connection_id, ProxiedConnection::new(to_agent));
    let hub = hub.clone();
    let sender = sender.clone();
    tokio::spawn(async move {
        if let Err(error) = run_agent(&hub, &config, connection_id, frames).await {
            sender.send_effect(Effect::Stderr(format!("the agent cannot be reached: {error}")), FrameOrigin::Server);
        }
        tracing::debug!(connection_id, "the real agent has ended");
        sender.send_effect(Effect::Close, FrameOrigin::Server);
    });
}

async fn run_agent(
    hub: &Hub,
    config: &ProxyConfig,
    connection_id: ConnectionId,
    mut frames: mpsc::UnboundedReceiver<Arc<str>>,
) -> io::Result<()> {
    let (mut stdin, stdout, _process_guard) = (config.start)()?;
    let write_input = async move {
        while let Some(frame) = frames.recv().await {
            // A WebSocket message may contain multi-line JSON. A write error is detected as the end of the output.
            _ = stdin.write_all(format!("{}\n", frame.replace('\n', " ")).as_bytes()).await;
        }
        drop(stdin);
        tokio::time::sleep(EXIT_GRACE_PERIOD).await;
        Ok(())
    };
    let read_output = async {
        let mut stdout = BufReader::new(stdout);
        while let Some(line) = read_line(&mut stdout).await? {
            forward_to_client(&mut hub.lock_state(), connection_id, &line);
        }
        Ok(())
    };
    tokio::select! {
        result = write_input => result,
        result = read_output => result,
    }
}
