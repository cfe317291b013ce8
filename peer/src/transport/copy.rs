//! Copies a byte stream unchanged, and reports its lines.

use std::io;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use super::BUFFER_BYTES;
use crate::MAX_FRAME_BYTES;

/// Copies `input` to `output` as the bytes arrive, until `input` ends.
///
/// `on_line` receives each line before its newline is written, so a response is never reported before its request. A
/// line is truncated to [`MAX_FRAME_BYTES`] for `on_line`, but not in `output`.
pub async fn copy_and_observe_lines(
    mut input: impl AsyncRead + Unpin,
    mut output: impl AsyncWrite + Unpin,
    mut on_line: impl FnMut(Vec<u8>),
) -> io::Result<()> {
    let mut buffer = vec![0; BUFFER_BYTES];
    let mut line = Vec::new();
    loop {
        let byte_count = input.read(&mut buffer).await?;
        if byte_count == 0 {
            if !line.is_empty() {
                on_line(line);
            }
            return Ok(());
        }
        for segment in buffer[..byte_count].split_inclusive(|byte| *byte == b'\n') {
            line.extend(&segment[..segment.len().min(MAX_FRAME_BYTES - line.len())]);
            if segment.ends_with(b"\n") {
                on_line(std::mem::take(&mut line));
            }
        }
        output.write_all(&buffer[..byte_count]).await?;
        output.flush().await?;
    }
}
