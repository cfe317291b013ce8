//! A connection's outgoing queue, and the writer that timestamps each frame as it leaves.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, oneshot};

use super::{FrameKind, FrameLog};
use crate::{Direction, Event, Frame, Observer};

/// How a connection ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConnectionEnd {
    /// Either side closed it.
    Closed,
    /// The scenario requires the agent's process to exit with this code.
    Exit(u8),
}

/// An output operation on the agent's side of a connection. The hub sends it to a relay as JSON.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Effect {
    Line(Arc<str>),
    /// A line in two writes; see [`split_line`].
    #[serde(rename = "Cut")]
    SplitLine(Arc<str>),
    Stderr(String),
    Exit(u8),
    Close,
    /// Checks that a relay is responsive.
    Ping,
}

impl Effect {
    pub(super) fn get_ending(&self) -> Option<ConnectionEnd> {
        match self {
            Self::Exit(code) => Some(ConnectionEnd::Exit(*code)),
            Self::Close => Some(ConnectionEnd::Closed),
            Self::Line(_) | Self::SplitLine(_) | Self::Stderr(_) | Self::Ping => None,
        }
    }
}

/// Splits `line` inside its first multi-byte character, or in the middle if it has none.
pub(super) fn split_line(line: &str) -> (&[u8], &[u8]) {
    let first_multi_byte = line.find(|character: char| !character.is_ascii());
    line.as_bytes().split_at(first_multi_byte.map_or(line.len() / 2, |start| start + 1))
}

/// The output side of a transport.
pub(crate) trait FrameSink {
    /// May buffer the effect until [`FrameSink::flush`].
    async fn write(&mut self, effect: &Effect) -> io::Result<()>;
    async fn flush(&mut self) -> io::Result<()>;
}

/// What produced a frame. It determines the frame's label, and whether a playback logs it.
#[derive(Clone)]
pub(crate) enum FrameOrigin {
    /// The server, outside any playback.
    Server,
    /// The server, in a response or replay for a session of this playback. The frame is labelled but not logged.
    ServerFor(Arc<FrameLog>),
    /// A step of this playback, or the real agent that it observes.
    Playback(Arc<FrameLog>, FrameKind),
}

enum Command {
    Write(Effect, FrameOrigin),
    Flush(oneshot::Sender<()>),
}

pub(crate) fn create_frame_channel(connection_id: u64, observer: Option<Observer>) -> (FrameSender, FrameWriter) {
    let (sender, commands) = mpsc::unbounded_channel();
    (FrameSender(sender), FrameWriter { commands, connection_id, observer })
}

/// Adds to a connection's queue without blocking.
#[derive(Clone)]
pub(crate) struct FrameSender(mpsc::UnboundedSender<Command>);

impl FrameSender {
    pub fn send_frame(&self, frame: impl Into<Arc<str>>, origin: FrameOrigin) {
        self.send_effect(Effect::Line(frame.into()), origin);
    }

    /// Ignores a closed connection, because its reader reports that.
    pub fn send_effect(&self, effect: Effect, origin: FrameOrigin) {
        _ = self.0.send(Command::Write(effect, origin));
    }

    /// Waits until everything queued so far has been written, or the connection has ended.
    pub async fn flush(&self) {
        let (sender, flushed) = oneshot::channel();
        _ = self.0.send(Command::Flush(sender));
        _ = flushed.await;
    }
}

/// The receiving end of a connection's queue.
pub(crate) struct FrameWriter {
    commands: mpsc::UnboundedReceiver<Command>,
    connection_id: u64,
    observer: Option<Observer>,
}

impl FrameWriter {
    /// Writes to `sink` until an effect or an error ends the connection. Frames queued together share one flush.
    pub async fn run(&mut self, sink: &mut impl FrameSink) -> io::Result<ConnectionEnd> {
        let mut batch = Vec::new();
        let mut flush_waiters = Vec::new();
        while self.commands.recv_many(&mut batch, usize::MAX).await > 0 {
            let mut ending = None;
            for command in batch.drain(..) {
                match command {
                    Command::Write(effect, origin) => {
                        if let Effect::Line(text) | Effect::SplitLine(text) = &effect {
                            self.record_frame(text, Instant::now(), &origin);
                        }
                        sink.write(&effect).await?;
                        ending = effect.get_ending();
                    }
                    Command::Flush(waiter) => flush_waiters.push(waiter),
                }
                if ending.is_some() {
                    break;
                }
            }
            // One flush serves all waiters. A flush for each would delay the frames queued behind it.
            sink.flush().await?;
            for waiter in flush_waiters.drain(..) {
                _ = waiter.send(());
            }
            if let Some(ending) = ending {
                return Ok(ending);
            }
        }
        Ok(ConnectionEnd::Closed)
    }

    fn record_frame(&self, text: &Arc<str>, at: Instant, origin: &FrameOrigin) {
        let log = match origin {
            FrameOrigin::Server => None,
            FrameOrigin::ServerFor(log) => Some(log),
            FrameOrigin::Playback(log, kind) => {
                log.append(text, at, *kind);
                Some(log)
            }
        };
        if let Some(observer) = &self.observer {
            observer(Event::Frame(Frame {
                connection: self.connection_id,
                direction: Direction::ToClient,
                text: text.clone(),
                at,
                label: log.map(|log| log.label.clone()),
            }));
        }
    }
}
