//! Handlers for the agent's `terminal/*` requests.

use std::collections::HashMap;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use agent_client_protocol_schema::v1::{CreateTerminalRequest, Error};
use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio::net::unix::pipe;
use tokio::process::Command;
use tokio::sync::watch;
use tokio_util::codec::{BytesCodec, FramedRead};

use crate::files::{convert_io_error, invalid_params, resolve_within_root};
use crate::log::{Event, EventLog};
use crate::process::Process;

/// The maximum output that is retained for `terminal/output`.
const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// The maximum output that is sent to the page.
const MAX_DISPLAYED_BYTES: usize = 16 << 10;
const LOG_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Output {
    bytes: Vec<u8>,
    truncated: bool,
    exit: Option<Value>,
}

impl Output {
    /// Returns at most the last `limit` bytes, starting at a UTF-8 character boundary.
    fn get_tail(&self, limit: usize) -> String {
        let tail = &self.bytes[self.bytes.len().saturating_sub(limit)..];
        let continuation_bytes = tail.iter().take(3).take_while(|byte| *byte & 0xC0 == 0x80).count();
        String::from_utf8_lossy(&tail[continuation_bytes..]).into_owned()
    }
}

/// One command and its output.
pub struct Terminal {
    process: Process,
    output: watch::Receiver<Output>,
}

impl Terminal {
    /// Handles `terminal/output`.
    pub fn get_output(&self) -> Value {
        let output = self.output.borrow();
        json!({ "output": output.get_tail(MAX_OUTPUT_BYTES), "truncated": output.truncated, "exitStatus": output.exit })
    }

    /// Handles `terminal/wait_for_exit`, once all the output has been read.
    pub fn wait_for_exit(&self) -> impl Future<Output = Result<Value, Error>> + use<> {
        let mut output = self.output.clone();
        async move {
            let final_output = output.wait_for(|output| output.exit.is_some()).await;
            final_output.ok().and_then(|output| output.exit.clone()).ok_or_else(Error::internal_error)
        }
    }

    pub fn kill(&self) {
        self.process.kill();
    }
}

/// A conversation's terminals. Dropping a terminal kills its process.
#[derive(Default)]
pub struct Terminals {
    by_id: HashMap<String, Terminal>,
    created_count: usize,
}

impl Terminals {
    /// Handles `terminal/create`.
    pub fn create(&mut self, root: &Path, request: CreateTerminalRequest, log: &EventLog) -> Result<Value, Error> {
        let cwd = resolve_within_root(root, request.cwd.as_deref().unwrap_or(root))?;
        let (process, pipe) = spawn_command(&request, &cwd).map_err(convert_io_error)?;
        let limit =
            request.output_byte_limit.map_or(MAX_OUTPUT_BYTES, |limit| limit.min(MAX_OUTPUT_BYTES as u64) as usize);
        self.created_count += 1;
        let id = format!("terminal-{}", self.created_count);
        let (writer, output) = watch::channel(Output::default());
        tokio::spawn(collect_output(pipe, process.wait_for_exit(), limit, writer));
        tokio::spawn(log_output(id.clone(), output.clone(), log.clone()));
        self.by_id.insert(id.clone(), Terminal { process, output });
        Ok(json!({ "terminalId": id }))
    }

    pub fn get(&self, id: &str) -> Result<&Terminal, Error> {
        self.by_id.get(id).ok_or_else(|| invalid_params(format!("unknown terminal `{id}`")))
    }

    pub fn release(&mut self, id: &str) {
        self.by_id.remove(id);
    }

    pub fn release_all(&mut self) {
        self.by_id.clear();
    }
}

fn spawn_command(request: &CreateTerminalRequest, cwd: &Path) -> io::Result<(Process, pipe::Receiver)> {
    // If `args` is empty, agents put a complete shell command line in `command`.
    let mut command = Command::new(if request.args.is_empty() { "sh" } else { &request.command });
    if request.args.is_empty() {
        command.arg("-c").arg(&request.command);
    }
    let (reader, writer) = io::pipe()?;
    command.args(&request.args).envs(request.env.iter().map(|variable| (&variable.name, &variable.value)));
    command.current_dir(cwd).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    Ok((Process::spawn(command)?, pipe::Receiver::from_owned_fd(reader.into())?))
}

async fn collect_output(
    pipe: pipe::Receiver,
    exited: impl Future<Output = Option<ExitStatus>>,
    limit: usize,
    output: watch::Sender<Output>,
) {
    let mut chunks = FramedRead::new(pipe, BytesCodec::new());
    while let Some(Ok(chunk)) = chunks.next().await {
        output.send_modify(|output| {
            output.bytes.extend_from_slice(&chunk);
            let excess = output.bytes.len().saturating_sub(limit);
            output.truncated |= excess > 0;
            output.bytes.drain(..excess);
        });
    }
    let status = exited.await;
    let signal = status.and_then(|status| status.signal()).map(|signal| signal.to_string());
    let exit = json!({ "exitCode": status.and_then(|status| status.code()), "signal": signal });
    output.send_modify(|output| output.exit = Some(exit));
}

/// Logs the tail of `output` when it changes. Each event supersedes the previous one.
async fn log_output(id: String, mut output: watch::Receiver<Output>, log: EventLog) {
    let mut previous_index = None;
    while output.changed().await.is_ok() {
        let event = {
            let output = output.borrow_and_update();
            Event::Terminal { id: id.clone(), output: output.get_tail(MAX_DISPLAYED_BYTES), exit: output.exit.clone() }
        };
        if let Some(index) = previous_index.replace(log.push(event)) {
            log.supersede(index);
        }
        tokio::time::sleep(LOG_INTERVAL).await;
    }
}
