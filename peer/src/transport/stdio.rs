//! Newline-delimited frames on a pair of byte streams.

use std::io;
use std::time::Duration;

use tokio::io::{
    AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader, BufWriter,
};

use super::writer::split_line;
use super::{BUFFER_BYTES, ConnectionEnd, Effect, FrameSink};
use crate::{Hub, MAX_FRAME_BYTES};

/// The delay between the two writes of a split line. A writer cannot detect that its bytes have been read, so only
/// time makes the client read them separately.
const SPLIT_WRITE_DELAY: Duration = Duration::from_millis(25);

/// See [`Hub::serve_then`].
pub(crate) async fn serve_streams(
    hub: &Hub,
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite + Unpin,
    before_close: impl Future<Output = ()>,
) -> io::Result<ConnectionEnd> {
    let (mut reader, mut writer) = hub.open_connection();
    let mut input = BufReader::new(input);
    let mut sink = LineSink::new(output);
    let read_input = async {
        while let Some(line) = read_line(&mut input).await? {
            reader.receive_frame(&line).await;
        }
        before_close.await;
        reader.close();
        std::future::pending().await
    };
    let result = tokio::select! {
        error = read_input => error,
        ending = writer.run(&mut sink) => ending,
    };
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(ConnectionEnd::Closed),
        result => result,
    }
}

/// Reads the next line, without its newline. An oversized line is truncated to [`MAX_FRAME_BYTES`] + 1 bytes.
pub(crate) async fn read_line(input: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.take(MAX_FRAME_BYTES as u64 + 1).read_until(b'\n', &mut line).await?;
    if line.is_empty() {
        return Ok(None);
    }
    if line.pop_if(|last| *last == b'\n').is_none() && line.len() > MAX_FRAME_BYTES {
        let mut excess = Vec::new();
        while input.take(BUFFER_BYTES as u64).read_until(b'\n', &mut excess).await? > 0 && !excess.ends_with(b"\n") {
            excess.clear();
        }
    }
    Ok(Some(line))
}

/// An agent's standard output.
pub(super) struct LineSink<W>(BufWriter<W>);

impl<W: AsyncWrite> LineSink<W> {
    pub fn new(output: W) -> Self {
        Self(BufWriter::with_capacity(BUFFER_BYTES, output))
    }
}

impl<W: AsyncWrite + Unpin> FrameSink for LineSink<W> {
    async fn write(&mut self, effect: &Effect) -> io::Result<()> {
        let remainder = match effect {
            Effect::Line(line) => line.as_bytes(),
            Effect::SplitLine(line) => {
                let (first_part, remainder) = split_line(line);
                self.0.write_all(first_part).await?;
                self.0.flush().await?;
                tokio::time::sleep(SPLIT_WRITE_DELAY).await;
                remainder
            }
            Effect::Stderr(line) => {
                // A closed stderr must not end the connection.
                let mut stderr = tokio::io::stderr();
                _ = stderr.write_all(format!("{line}\n").as_bytes()).await.and(stderr.flush().await);
                return Ok(());
            }
            Effect::Exit(_) | Effect::Close | Effect::Ping => return Ok(()),
        };
        self.0.write_all(remainder).await?;
        self.0.write_all(b"\n").await
    }

    async fn flush(&mut self) -> io::Result<()> {
        self.0.flush().await
    }
}
