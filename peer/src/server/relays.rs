//! Detects relay processes that are frozen or were killed.

use std::collections::HashSet;

use tokio::sync::watch;

use super::ConnectionId;

#[derive(Default)]
pub(crate) struct RelayMonitor(watch::Sender<Relays>);

#[derive(Default)]
struct Relays {
    open: HashSet<ConnectionId>,
    awaiting_pong: HashSet<ConnectionId>,
    /// The relays that disconnected although neither the client nor the scenario had closed them.
    killed: HashSet<ConnectionId>,
}

impl RelayMonitor {
    pub fn register(&self, connection_id: ConnectionId) {
        self.0.send_modify(|relays| _ = relays.open.insert(connection_id));
    }

    pub fn unregister(&self, connection_id: ConnectionId) {
        self.0.send_modify(|relays| {
            relays.open.remove(&connection_id);
            relays.awaiting_pong.remove(&connection_id);
        });
    }

    /// Marks the connection as killed, if it is a registered relay.
    pub fn record_connection_loss(&self, connection_id: ConnectionId) {
        self.0.send_modify(|relays| relays.killed.extend(relays.open.get(&connection_id)));
        self.unregister(connection_id);
    }

    pub fn was_killed(&self, connection_id: ConnectionId) -> bool {
        self.0.borrow().killed.contains(&connection_id)
    }

    /// Marks every open relay as awaiting a pong, and returns them for the caller to ping.
    pub fn expect_pongs(&self) -> HashSet<ConnectionId> {
        self.0.send_modify(|relays| relays.awaiting_pong.clone_from(&relays.open));
        self.0.borrow().awaiting_pong.clone()
    }

    pub fn record_pong(&self, connection_id: ConnectionId) {
        self.0.send_modify(|relays| _ = relays.awaiting_pong.remove(&connection_id));
    }

    pub async fn wait_for_pongs(&self) {
        _ = self.0.subscribe().wait_for(|relays| relays.awaiting_pong.is_empty()).await;
    }
}
