//! Tracks who acted last, and how long the probe has reported the page as idle since.

use std::time::{Duration, Instant};

#[derive(Debug)]
pub(crate) struct ActivityTracker {
    /// The user has acted since the agent's last frame, so that frame's marker does not show that the page is idle.
    pub has_user_acted: bool,
    activity_id: u32,
    idle_time: Duration,
}

impl ActivityTracker {
    pub fn new() -> Self {
        Self { has_user_acted: false, activity_id: 0, idle_time: Duration::ZERO }
    }

    pub fn get_activity_id(&self) -> u32 {
        self.activity_id
    }

    /// Restarts the idle time, because the agent or the user does something.
    pub fn record_activity(&mut self) {
        self.activity_id += 1;
        self.idle_time = Duration::ZERO;
    }

    /// Takes the idle time from a probe call that did not pass.
    pub fn record_idle_time(&mut self, idle_ms: f64) {
        self.idle_time = Duration::try_from_secs_f64(idle_ms / 1e3).unwrap_or_default();
    }

    /// Whether the page has been idle for `duration` within a wait that began at `wait_start`.
    pub fn has_been_idle_for(&self, duration: Duration, wait_start: Instant) -> bool {
        self.idle_time.min(wait_start.elapsed()) >= duration
    }
}
