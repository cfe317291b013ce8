//! Waits for the first response of an app that has just been started.

use std::time::{Duration, Instant};

use tokio::time::sleep;
use url::Url;

use super::health_check::{Health, check_health, get_authority};
use super::{AppError, ProcessGroup};
use crate::Config;

/// A refused connection gives no event to wait for.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// The last health check before `app.startup` expires still gets this long.
const MIN_RESPONSE_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) async fn wait_until_ready(processes: &mut ProcessGroup, url: &Url, config: &Config) -> Result<(), AppError> {
    let authority = get_authority(url);
    let timeout = config.app.startup;
    let start_time = Instant::now();
    let mut output_tail = Vec::new();
    let mut output_time = start_time;
    loop {
        match check_health(url, timeout.0.saturating_sub(start_time.elapsed()).max(MIN_RESPONSE_TIMEOUT)).await {
            Health::Responding => return Ok(()),
            Health::TimedOut => return Err(AppError::FirstResponseTimeout { authority, timeout }),
            Health::Closed(_) => {}
        }
        if output_tail != processes.get_output_tail() {
            output_tail = processes.get_output_tail();
            output_time = Instant::now();
        }
        let is_silent = output_time.elapsed() > config.timeout.0;
        // A command that succeeds may have left a daemon that is still starting.
        if let Some(status) = processes.get_exit_status().filter(|status| !status.success() || is_silent) {
            return Err(AppError::ExitedDuringStartup { authority, status });
        }
        if is_silent
            && let Some(port) = find_announced_port(&output_tail)
            && Some(port) != url.port_or_known_default()
        {
            return Err(AppError::WrongPort { authority, port });
        }
        if start_time.elapsed() > timeout.0 {
            return Err(AppError::StartupTimeout { authority, timeout });
        }
        sleep(POLL_INTERVAL).await;
    }
}

/// The last port that the app's output says it listens on.
fn find_announced_port(lines: &[String]) -> Option<u16> {
    lines.iter().rev().find_map(|line| {
        let line = understudy_artifacts::text::escape_controls(line).to_lowercase();
        ["localhost:", "127.0.0.1:", "0.0.0.0:", "[::1]:", "port "].iter().find_map(|prefix| {
            let digits = line.split_once(prefix)?.1.split(|character: char| !character.is_ascii_digit()).next()?;
            digits.parse().ok()
        })
    })
}
