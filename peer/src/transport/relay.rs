//! An agent process that only connects its standard streams to a hub.

use std::io;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, BufReader};
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};

use super::stdio::{LineSink, read_line};
use super::{ConnectionEnd, Effect, FrameSink};

/// The relay's WebSocket subprotocol. From the hub, a text message is a line, and a binary one is another [`Effect`].
pub(super) const RELAY_SUBPROTOCOL: &str = "understudy.relay";

/// Tells the hub to write its queued frames and close. A line contains no newline, so this is unambiguous.
pub(super) const END_OF_INPUT: &[u8] = b"\n";

/// Connects `input` and `output` to the hub at `url`, and performs the hub's split writes, stderr lines and exits.
pub async fn relay(
    url: &str,
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite + Unpin,
) -> io::Result<ConnectionEnd> {
    let uri = url.parse().map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
    let request = ClientRequestBuilder::new(uri).with_sub_protocol(RELAY_SUBPROTOCOL);
    let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
    let connection = tokio_tungstenite::connect_async_with_config(request, Some(config), true).await;
    let (mut to_hub, mut from_hub) = connection.map_err(io::Error::other)?.0.split();

    let forward_input = async {
        let mut input = BufReader::new(input);
        while let Some(line) = read_line(&mut input).await? {
            // If the hub has closed the socket, its last effects must still be read.
            _ = to_hub.send(Message::binary(line)).await;
        }
        _ = to_hub.send(Message::binary(END_OF_INPUT)).await;
        std::future::pending().await
    };
    // Reading is what responds to the hub's pings, so it must continue while the client blocks `output`.
    let (sender, receiver) = mpsc::unbounded_channel();
    let read_socket = async move {
        while let Some(Ok(message)) = from_hub.next().await {
            _ = sender.send(message);
        }
        drop(sender);
        std::future::pending().await
    };
    tokio::select! {
        error = forward_input => error,
        never = read_socket => never,
        ending = write_effects(receiver, LineSink::new(output)) => ending,
    }
}

async fn write_effects(
    mut messages: mpsc::UnboundedReceiver<Message>,
    mut sink: impl FrameSink,
) -> io::Result<ConnectionEnd> {
    loop {
        let message = match messages.try_recv() {
            Ok(message) => Some(message),
            Err(_) => {
                sink.flush().await?;
                messages.recv().await
            }
        };
        let effect = match message {
            Some(Message::Text(line)) => Effect::Line(line.as_str().into()),
            Some(Message::Binary(effect)) => serde_json::from_slice(&effect)?,
            Some(_) => continue,
            None => Effect::Close,
        };
        sink.write(&effect).await?;
        if let Some(ending) = effect.get_ending() {
            return sink.flush().await.map(|()| ending);
        }
    }
}
