//! What does not change during an attempt.

use understudy_artifacts::{EventKind, Events};
use understudy_peer::{Hub, Performance};
use understudy_scenarios::{Instance, Need, Scenario};

use super::{StepError, StepResult};
use crate::interaction::UiProfile;
use crate::observers::FetchListener;
use crate::runner::Scheduler;
use crate::{Config, RunOptions};

pub(crate) struct CheckContext<'a> {
    pub options: &'a RunOptions,
    pub config: &'a Config,
    pub scenario: &'a Scenario,
    pub instance: &'a Instance,
    pub hub: &'a Hub,
    pub performance: Performance,
    pub events: Events,
    pub fetch_listener: &'a FetchListener,
    pub profile: &'a UiProfile,
    pub scheduler: &'a Scheduler,
    pub job_index: usize,
    /// The check's chunks are timed on reserved cores while other jobs run.
    pub reserves_cores: bool,
}

impl CheckContext<'_> {
    pub fn emit_note(&self, text: String) {
        self.events.emit(EventKind::Note { text });
    }

    /// Skips if the client is known not to advertise one of `needs`.
    pub fn require_capabilities(&self, needs: &[Need]) -> StepResult {
        match needs.iter().find(|need| self.performance.advertises(**need) == Some(false)) {
            Some(need) => Err(StepError::skipped(format!("the client does not advertise `{}`", need.capability()))),
            None => Ok(()),
        }
    }

    /// Whether the scenario changes the agent's handshake.
    pub fn has_custom_handshake(&self) -> bool {
        self.instance.agent != Default::default()
    }
}
