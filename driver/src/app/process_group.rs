//! A child process and its descendants, which never outlive the run.

use std::collections::VecDeque;
use std::io;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::unix::pipe;
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

/// How many lines of output an error message quotes.
const TAIL_LINE_COUNT: usize = 30;
/// The rest of a longer line is discarded: as a line of its own, it could start in the middle of a secret.
const MAX_LINE_BYTES: u64 = 64 << 10;
/// How long the last lines of an exited process are waited for. A grandchild can keep the pipe open.
const OUTPUT_DRAIN_TIMEOUT: Duration = Duration::from_millis(300);
/// How long killed processes are given to close their files.
const KILL_TIMEOUT: Duration = Duration::from_secs(2);
/// The end of a process that is not a child gives no event.
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// Ends the group `$1`. A stopped member acts only on the second signal.
const TERMINATE_GROUP_SCRIPT: &str = "kill -s TERM -- -$1; sleep 2; kill -s KILL -- -$1";

/// Receives each line that a process prints.
pub(crate) type LineSink = Arc<dyn Fn(&str) + Send + Sync>;

/// Runs a script if this process ends before the watchdog is dropped, even by SIGKILL.
pub(crate) struct Watchdog {
    _shell: Child,
}

impl Watchdog {
    /// `shell` is `sh`, with its working directory and environment. `script` receives `argument` as `$1`.
    pub fn spawn(mut shell: Command, script: &str, argument: &str) -> io::Result<Self> {
        shell.args(["-c", &format!("read _; {script}"), "watchdog", argument]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { _shell: shell.kill_on_drop(true).spawn()? })
    }
}

/// A process group, and the last lines of its output.
pub(crate) struct ProcessGroup {
    leader: Child,
    id: Pid,
    tail: watch::Receiver<VecDeque<String>>,
    _watchdog: Watchdog,
}

impl ProcessGroup {
    pub fn spawn(mut command: Command, sink: Option<LineSink>) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        Self::spawn_with_output(command, reader, sink)
    }

    /// Leaves standard input and output to the caller. `sink` receives standard error.
    pub fn spawn_piped(mut command: Command, sink: LineSink) -> io::Result<(ChildStdin, ChildStdout, Self)> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(writer);
        let mut group = Self::spawn_with_output(command, reader, Some(sink))?;
        let pipes = group.leader.stdin.take().zip(group.leader.stdout.take());
        pipes.map(|(input, output)| (input, output, group)).ok_or_else(|| io::Error::other("the process has no pipes"))
    }

    fn spawn_with_output(mut command: Command, reader: io::PipeReader, sink: Option<LineSink>) -> io::Result<Self> {
        let leader = command.process_group(0).spawn()?;
        drop(command);
        let id = leader
            .id()
            .and_then(|id| Pid::from_raw(id as i32))
            .ok_or_else(|| io::Error::other("the process has no id"))?;
        let watchdog = Watchdog::spawn(Command::new("sh"), TERMINATE_GROUP_SCRIPT, &id.as_raw_nonzero().to_string())?;
        let (lines, tail) = watch::channel(VecDeque::new());
        tokio::spawn(read_lines(pipe::Receiver::from_owned_fd(reader.into())?, lines, sink));
        Ok(Self { leader, id, tail, _watchdog: watchdog })
    }

    pub fn get_id(&self) -> Pid {
        self.id
    }

    pub fn get_exit_status(&mut self) -> Option<ExitStatus> {
        self.leader.try_wait().ok().flatten()
    }

    pub async fn wait_for_exit(&mut self) -> io::Result<ExitStatus> {
        self.leader.wait().await
    }

    /// Waits for a line that contains `text`. Returns false if the output closes first.
    pub async fn wait_for_output(&mut self, text: &str) -> bool {
        self.tail.wait_for(|lines| lines.iter().any(|line| line.contains(text))).await.is_ok()
    }

    /// The last lines so far.
    pub fn get_output_tail(&self) -> Vec<String> {
        self.tail.borrow().iter().cloned().collect()
    }

    /// The last lines, as the end of an error message.
    pub async fn format_output_tail(&mut self) -> String {
        if self.get_exit_status().is_some() {
            _ = timeout(OUTPUT_DRAIN_TIMEOUT, self.tail.wait_for(|_| false)).await;
        }
        match self.get_output_tail() {
            lines if lines.is_empty() => "It printed nothing.".to_owned(),
            lines => format!("Its output ends with:\n  {}", lines.join("\n  ")),
        }
    }

    /// Sends SIGTERM, and SIGKILL to what remains after `exit_timeout`.
    pub async fn terminate(mut self, exit_timeout: Duration) {
        _ = kill_process_group(self.id, Signal::TERM);
        _ = kill_process_group(self.id, Signal::CONT);
        let all_exited = async {
            _ = self.leader.wait().await;
            // Orphans that are not reaped still count as members, but they close the output.
            while test_kill_process_group(self.id).is_ok() && self.tail.has_changed().is_ok() {
                sleep(POLL_INTERVAL).await;
            }
        };
        _ = timeout(exit_timeout, all_exited).await;
    }

    /// Kills the group, and waits until its members have closed their files.
    pub async fn kill(mut self) {
        _ = kill_process_group(self.id, Signal::KILL);
        _ = timeout(KILL_TIMEOUT, self.tail.wait_for(|_| false)).await;
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        _ = kill_process_group(self.id, Signal::KILL);
    }
}

async fn read_lines(output: pipe::Receiver, tail: watch::Sender<VecDeque<String>>, sink: Option<LineSink>) {
    let mut output = BufReader::new(output);
    let mut bytes = Vec::new();
    let mut is_at_line_start = true;
    while (&mut output).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).await.is_ok_and(|count| count > 0) {
        if !std::mem::replace(&mut is_at_line_start, bytes.ends_with(b"\n")) {
            bytes.clear();
            continue;
        }
        let line = String::from_utf8_lossy(&bytes).trim_end().to_owned();
        bytes.clear();
        sink.iter().for_each(|sink| sink(&line));
        tail.send_modify(|lines| {
            lines.push_back(line);
            if lines.len() > TAIL_LINE_COUNT {
                lines.pop_front();
            }
        });
    }
}
