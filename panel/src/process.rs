//! A child process whose descendants are killed with it.

use std::io;
use std::process::ExitStatus;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{ChildStdin, ChildStdout, Command};
use tokio::sync::watch;

/// The environment variable that holds the panel's token, which no child may inherit.
pub const TOKEN_VARIABLE: &str = "PANEL_TOKEN";

/// A process in a group of its own. The group is killed when the process exits or this is dropped.
pub struct Process {
    group: Pid,
    exit: watch::Receiver<Option<ExitStatus>>,
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let mut child = command.process_group(0).env_remove(TOKEN_VARIABLE).spawn()?;
        let group = child.id().and_then(|id| Pid::from_raw(id.cast_signed())).ok_or(io::ErrorKind::NotFound)?;
        let (exit_sender, exit) = watch::channel(None);
        let process = Self { group, exit, stdin: child.stdin.take(), stdout: child.stdout.take() };
        tokio::spawn(async move {
            let status = child.wait().await;
            // A surviving descendant would keep stdout open, so the reader would never get EOF.
            let _ = kill_process_group(group, Signal::KILL);
            exit_sender.send_replace(status.ok());
        });
        Ok(process)
    }

    /// Resolves when the process has exited.
    pub fn wait_for_exit(&self) -> impl Future<Output = Option<ExitStatus>> + use<> {
        let mut exit = self.exit.clone();
        async move { *exit.wait_for(Option::is_some).await.ok()? }
    }

    pub fn kill(&self) {
        // After the exit, the process group id may have been reused.
        if self.exit.borrow().is_none() {
            let _ = kill_process_group(self.group, Signal::KILL);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
