//! Spawns an agent process and exchanges newline-delimited JSON-RPC with it.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use agent_client_protocol_schema::v1::Error;
use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::mpsc;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use crate::process::Process;

/// A line longer than this closes the connection.
const MAX_LINE_BYTES: usize = 32 << 20;

/// An invalid agent command line.
#[derive(Debug, thiserror::Error)]
pub enum AgentCommandError {
    /// The command is empty or has an unclosed quote.
    #[error("the agent's command `{0}` is empty or has an unclosed quote")]
    Syntax(String),
    /// The program was not found.
    #[error("the agent's program `{0}` is neither an executable file nor on PATH")]
    NotFound(String),
}

type LaunchFn = dyn Fn(&Path) -> io::Result<AgentConnection> + Send + Sync;

/// A factory for agent processes. Each conversation spawns its own.
#[derive(Clone)]
pub struct Agent(Arc<LaunchFn>);

impl Agent {
    /// Parses `command`: either a program's path, or a program and arguments with shell quoting.
    pub fn command(command: &str) -> Result<Self, AgentCommandError> {
        let argv = if Path::new(command).is_file() { Some(vec![command.to_owned()]) } else { shlex::split(command) };
        let mut argv = argv.unwrap_or_default().into_iter();
        let name = argv.next().ok_or_else(|| AgentCommandError::Syntax(command.to_owned()))?;
        let resolved_path = which::which(&name).ok().and_then(|program| std::path::absolute(program).ok());
        let program: PathBuf = resolved_path.ok_or(AgentCommandError::NotFound(name))?;
        Ok(Self::new(move |cwd| {
            let mut command = Command::new(&program);
            command.args(argv.as_slice()).current_dir(cwd).stdin(Stdio::piped()).stdout(Stdio::piped());
            AgentConnection::from_stdio(Process::spawn(command)?)
        }))
    }

    pub(crate) fn new(launch: impl Fn(&Path) -> io::Result<AgentConnection> + Send + Sync + 'static) -> Self {
        Self(Arc::new(launch))
    }

    pub(crate) fn launch(&self, cwd: &Path) -> io::Result<AgentConnection> {
        self.0(cwd)
    }
}

/// The line channels of one agent process. Dropping this kills the process.
pub struct AgentConnection {
    pub outgoing: FrameWriter,
    pub incoming: mpsc::UnboundedReceiver<String>,
    _process: Process,
}

impl AgentConnection {
    fn from_stdio(mut process: Process) -> io::Result<Self> {
        let (mut stdin, stdout) = process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (outgoing, mut write_queue) = mpsc::unbounded_channel::<String>();
        tokio::spawn(async move {
            while let Some(line) = write_queue.recv().await
                && stdin.write_all((line + "\n").as_bytes()).await.is_ok()
            {}
        });
        let (line_sender, incoming) = mpsc::unbounded_channel();
        let mut lines =
            FramedRead::new(stdout, AnyDelimiterCodec::new_with_max_length(b"\n".into(), vec![], MAX_LINE_BYTES));
        tokio::spawn(async move {
            while let Some(Ok(line)) = lines.next().await
                && line_sender.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
            {}
        });
        Ok(Self { outgoing: FrameWriter(outgoing), incoming, _process: process })
    }
}

/// Writes frames to an agent. A write after the agent has exited is discarded; the reader reports the exit.
#[derive(Clone)]
pub struct FrameWriter(pub mpsc::UnboundedSender<String>);

impl FrameWriter {
    pub fn send_request(&self, id: u64, method: &str, params: &Value) {
        self.write_frame(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
    }

    pub fn send_notification(&self, method: &str, params: &Value) {
        self.write_frame(&json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    pub fn send_response(&self, id: &Value, result: Result<Value, Error>) {
        self.write_frame(&match result {
            Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
            Err(error) => json!({ "jsonrpc": "2.0", "id": id, "error": error }),
        });
    }

    fn write_frame(&self, frame: &Value) {
        let _ = self.0.send(frame.to_string());
    }
}
