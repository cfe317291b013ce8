//! The input side of a connection.

use std::time::Instant;

use super::{ConnectionId, dispatch};
use crate::Hub;
use crate::jsonrpc::Message;
use crate::transport::{Effect, FrameOrigin, FrameSender};

/// After this many frames, reading pauses until the queued responses are written. This limits the memory used for a
/// client that writes without reading.
const BACKPRESSURE_INTERVAL: usize = 1024;

/// Passes a transport's input to the server. Dropping it removes the connection.
pub(crate) struct ConnectionReader {
    hub: Hub,
    connection_id: ConnectionId,
    sender: FrameSender,
    frame_count: usize,
}

impl ConnectionReader {
    pub fn new(hub: Hub, connection_id: ConnectionId, sender: FrameSender) -> Self {
        Self { hub, connection_id, sender, frame_count: 0 }
    }

    pub async fn receive_frame(&mut self, frame: &[u8]) {
        if frame.trim_ascii().is_empty() {
            return;
        }
        let received_at = Instant::now();
        let message = Message::parse(frame);
        let text = String::from_utf8_lossy(frame.trim_ascii_end()).into();
        dispatch::receive_frame(&mut self.hub.lock_state(), self.connection_id, text, received_at, message);
        self.frame_count += 1;
        if self.frame_count.is_multiple_of(BACKPRESSURE_INTERVAL) {
            self.sender.flush().await;
        }
    }

    /// Closes the connection after its queued frames have been written.
    pub fn close(&self) {
        self.hub.get_relays().unregister(self.connection_id);
        self.sender.send_effect(Effect::Close, FrameOrigin::Server);
    }

    /// Records that the other end is a [`crate::relay`].
    pub fn register_relay(&self) {
        self.hub.get_relays().register(self.connection_id);
    }

    pub fn record_pong(&self) {
        self.hub.get_relays().record_pong(self.connection_id);
    }

    /// Records that the other end disconnected without a request to close.
    pub fn record_connection_loss(&self) {
        self.hub.get_relays().record_connection_loss(self.connection_id);
    }
}

impl Drop for ConnectionReader {
    fn drop(&mut self) {
        self.hub.get_relays().unregister(self.connection_id);
        self.hub.lock_state().remove_connection(self.connection_id);
    }
}
