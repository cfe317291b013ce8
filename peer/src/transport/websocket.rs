//! Frames over WebSocket, on the loopback interface.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::JoinHandle;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::http::{HeaderValue, StatusCode, header};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use super::relay::{END_OF_INPUT, RELAY_SUBPROTOCOL};
use super::writer::split_line;
use super::{AccessPolicy, Effect, FrameSink};
use crate::protocol::SUBPROTOCOLS;
use crate::server::ConnectionReader;
use crate::{Hub, MAX_FRAME_BYTES};

/// Releases the socket of a client that connects and sends no HTTP upgrade.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Allows thousands of clients to connect at once.
const LISTEN_BACKLOG: u32 = 4096;
/// `accept` usually fails because the process has no free file descriptor, so an immediate retry would spin.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(50);
/// The margin lets a relay forward the start of an oversized line, which then gets the usual JSON-RPC error.
const MAX_MESSAGE_BYTES: usize = MAX_FRAME_BYTES + 1024;
/// Smaller than the library's default, because every connection has its own buffer.
const READ_BUFFER_BYTES: usize = 1 << 13;

type Socket = WebSocketStream<TcpStream>;

/// Binds the loopback `port`. Returns the bound address and the task that accepts connections.
pub(crate) fn spawn_listener(hub: Hub, port: u16, policy: AccessPolicy) -> io::Result<(SocketAddr, JoinHandle<()>)> {
    let socket = TcpSocket::new_v4()?;
    socket.set_reuseaddr(true)?;
    socket.bind((Ipv4Addr::LOCALHOST, port).into())?;
    let listener = socket.listen(LISTEN_BACKLOG)?;
    let address = listener.local_addr()?;
    tracing::debug!(%address, "listening");
    Ok((address, tokio::spawn(accept_connections(hub, listener, Arc::new(policy)))))
}

async fn accept_connections(hub: Hub, listener: TcpListener, policy: Arc<AccessPolicy>) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => _ = tokio::spawn(serve_connection(hub.clone(), stream, policy.clone())),
            Err(error) => {
                tracing::debug!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
            }
        }
    }
}

async fn serve_connection(hub: Hub, stream: TcpStream, policy: Arc<AccessPolicy>) {
    let (socket, is_relay) = match accept_handshake(stream, &policy).await {
        Ok(accepted) => accepted,
        Err(error) => return tracing::debug!(%error, "the WebSocket handshake failed"),
    };
    let (sink, messages) = socket.split();
    let (mut reader, mut writer) = hub.open_connection();
    if is_relay {
        reader.register_relay();
    }
    let uses_newlines = AtomicBool::new(false);
    let mut sink = SocketSink { sink, is_relay, uses_newlines: &uses_newlines };
    tokio::select! {
        () = read_messages(messages, &mut reader, is_relay, &uses_newlines) => {}
        Ok(_) = writer.run(&mut sink) => return,
    }
    reader.record_connection_loss();
}

/// Returns the socket, and whether the client is a relay.
#[allow(clippy::result_large_err, reason = "tungstenite defines the callback's signature")]
async fn accept_handshake(stream: TcpStream, policy: &AccessPolicy) -> io::Result<(Socket, bool)> {
    stream.set_nodelay(true)?;
    let mut is_relay = false;
    let on_request = |request: &Request, mut response: Response| {
        let origin = request.headers().get(header::ORIGIN).map(|origin| origin.to_str().unwrap_or_default());
        if let Err(error) = policy.check_request(origin, request.uri().path()) {
            tracing::debug!(%error, origin, "rejected a connection");
            let mut response = ErrorResponse::new(Some(error.to_string()));
            *response.status_mut() = StatusCode::FORBIDDEN;
            return Err(response);
        }
        if let Some(subprotocol) = select_subprotocol(request) {
            response.headers_mut().insert(header::SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(subprotocol));
            is_relay = subprotocol == RELAY_SUBPROTOCOL;
        }
        Ok(response)
    };
    let config = WebSocketConfig::default()
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES))
        .read_buffer_size(READ_BUFFER_BYTES);
    let handshake = tokio_tungstenite::accept_hdr_async_with_config(stream, on_request, Some(config));
    let socket = tokio::time::timeout(HANDSHAKE_TIMEOUT, handshake).await?.map_err(io::Error::other)?;
    Ok((socket, is_relay))
}

fn select_subprotocol(request: &Request) -> Option<&'static str> {
    let headers = request.headers().get_all(header::SEC_WEBSOCKET_PROTOCOL).iter();
    let offered: Vec<_> =
        headers.flat_map(|value| value.to_str().unwrap_or_default().split(',')).map(str::trim).collect();
    [RELAY_SUBPROTOCOL].into_iter().chain(SUBPROTOCOLS).find(|supported| offered.contains(supported))
}

async fn read_messages(
    mut messages: SplitStream<Socket>,
    reader: &mut ConnectionReader,
    is_relay: bool,
    uses_newlines: &AtomicBool,
) {
    while let Some(Ok(message)) = messages.next().await {
        if message.is_pong() {
            reader.record_pong();
        }
        if !message.is_text() && !message.is_binary() {
            continue;
        }
        let bytes = message.into_data();
        if is_relay && bytes == END_OF_INPUT {
            reader.close();
            continue;
        }
        let ends_with_newline = bytes.ends_with(b"\n");
        uses_newlines.fetch_or(ends_with_newline, Ordering::Relaxed);
        let is_single_frame = !ends_with_newline || serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_ok();
        for frame in bytes.split(|byte| !is_single_frame && *byte == b'\n') {
            reader.receive_frame(frame).await;
        }
    }
}

struct SocketSink<'a> {
    sink: SplitSink<Socket, Message>,
    is_relay: bool,
    /// A client that ends its messages with a newline parses the socket as a stream of lines, so it needs them too.
    uses_newlines: &'a AtomicBool,
}

impl FrameSink for SocketSink<'_> {
    async fn write(&mut self, effect: &Effect) -> io::Result<()> {
        let terminator = if self.uses_newlines.load(Ordering::Relaxed) { "\n" } else { "" };
        let message = match effect {
            Effect::Line(line) => Message::text([line, terminator].concat()),
            Effect::Ping => Message::Ping(Default::default()),
            _ if self.is_relay => Message::binary(serde_json::to_vec(effect)?),
            Effect::SplitLine(line) => {
                let (first_part, remainder) = split_line(line);
                let first_fragment = Frame::message(first_part.to_vec(), OpCode::Data(Data::Text), false);
                self.sink.send(Message::Frame(first_fragment)).await.map_err(io::Error::other)?;
                let remainder = [remainder, terminator.as_bytes()].concat();
                Message::Frame(Frame::message(remainder, OpCode::Data(Data::Continue), true))
            }
            Effect::Close => Message::Close(None),
            // A process that exits sends no close frame, and a socket has no stderr.
            Effect::Exit(_) | Effect::Stderr(_) => return Ok(()),
        };
        self.sink.feed(message).await.map_err(io::Error::other)
    }

    async fn flush(&mut self) -> io::Result<()> {
        self.sink.flush().await.map_err(io::Error::other)
    }
}
