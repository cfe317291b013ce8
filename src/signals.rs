//! Signal handling.

use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::exit::{CommandError, Exit};

/// Signals this close together count as one: `npm run` and the terminal may both forward a single Ctrl-C.
const DUPLICATE_SIGNAL_WINDOW: Duration = Duration::from_millis(300);

/// Returns a token that the first SIGINT, SIGTERM or SIGHUP cancels. A second signal exits the process; its children
/// have watchdogs. SIGHUP stays ignored if it was inherited that way.
pub fn cancel_on_signal() -> Result<CancellationToken, CommandError> {
    let token = CancellationToken::new();
    let hangup = (!is_hangup_ignored()).then(SignalKind::hangup);
    for kind in [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(hangup) {
        let mut signals = signal(kind).map_err(CommandError::could_not_run)?;
        let token = token.clone();
        tokio::spawn(async move {
            signals.recv().await;
            token.cancel();
            let first_signal_time = Instant::now();
            while signals.recv().await.is_some() && first_signal_time.elapsed() < DUPLICATE_SIGNAL_WINDOW {}
            std::process::exit(Exit::Interrupted as i32);
        });
    }
    Ok(token)
}

/// Whether SIGHUP is ignored, as under `nohup`. Call it before installing a SIGHUP handler.
///
/// `sigaction` needs unsafe code and `/proc` is specific to Linux. A child inherits `SIG_IGN`, so a shell survives
/// its own SIGHUP exactly when this process ignores the signal.
pub fn is_hangup_ignored() -> bool {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "kill -s HUP $$"]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    shell.status().is_ok_and(|status| status.success())
}

/// Installs handlers, and returns a future that completes at the first SIGINT or SIGTERM.
pub fn listen_for_stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
