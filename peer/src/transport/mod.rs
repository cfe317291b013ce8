//! Moves frames over standard streams and WebSocket. Each connection has one writer, which timestamps its frames.

mod access;
mod copy;
mod frame_log;
mod launcher;
mod relay;
pub(crate) mod stdio;
pub(crate) mod websocket;
mod writer;

pub(crate) use access::AccessPolicy;
pub use access::Origins;
pub use copy::copy_and_observe_lines;
pub(crate) use frame_log::{FrameKind, FrameLog};
pub use frame_log::{LastFrame, MarkerWrite};
pub use launcher::write_launcher;
pub use relay::relay;
pub use writer::ConnectionEnd;
pub(crate) use writer::{Effect, FrameOrigin, FrameSender, FrameSink, FrameWriter, create_frame_channel};

/// The size of a stream buffer: the default capacity of a Linux pipe.
const BUFFER_BYTES: usize = 1 << 16;
