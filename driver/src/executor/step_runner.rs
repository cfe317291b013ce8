//! Dispatches each step to the peer, to the page or to a flow construct, and turns step results into judgements.

use std::collections::VecDeque;

use tracing::debug;
use understudy_artifacts::{CheckResult, EventKind, StepRole};
use understudy_scenarios::{Step, StepKind};

use super::actions::run_page_step;
use super::agent_steps::run_agent_step;
use super::assertions::SavedValues;
use super::flow::{is_side_effect_free, run_flow};
use super::infrastructure::InfrastructureMonitor;
use super::setup::open_conversation;
use super::stale_content::StaleContentGuard;
use super::teardown::SettingChanges;
use super::{StepError, StepResult};
use crate::DriverError;
use crate::app::AppInstance;
use crate::interaction::{Composer, PageSession};
use crate::live::LiveTurns;
use crate::observers::ScreenshotRecorder;
use crate::parity::ControlTurns;
use crate::wait::Wait;

/// How many of the agent's last steps a failure lists.
const RECENT_AGENT_STEP_COUNT: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct StepMode {
    pub wait: Wait,
    /// The step appears in the record's timeline.
    pub is_logged: bool,
    /// The teardown restores a setting that the step changes.
    pub is_restored: bool,
}

impl StepMode {
    pub const NORMAL: Self = Self { wait: Wait::Required, is_logged: true, is_restored: true };

    pub fn with_wait(self, wait: Wait) -> Self {
        Self { wait, ..self }
    }
}

/// The components of one attempt. Each owns its state, and a step borrows those that it needs.
pub(crate) struct StepRunner<'a> {
    pub session: PageSession<'a>,
    pub screenshots: ScreenshotRecorder,
    pub live_turns: LiveTurns,
    pub control_turns: ControlTurns,
    pub(super) app: &'a mut AppInstance,
    pub(super) composer: Composer,
    pub(super) saved_values: SavedValues,
    pub(super) setting_changes: SettingChanges,
    pub(super) stale_content: StaleContentGuard,
    pub(super) infrastructure: InfrastructureMonitor,
    pub(super) parts: Vec<(String, CheckResult)>,
    recent_agent_steps: VecDeque<String>,
}

impl<'a> StepRunner<'a> {
    pub(super) fn new(session: PageSession<'a>, app: &'a mut AppInstance) -> Self {
        Self {
            session,
            screenshots: ScreenshotRecorder::default(),
            live_turns: LiveTurns::default(),
            control_turns: ControlTurns::default(),
            app,
            composer: Composer::default(),
            saved_values: SavedValues::default(),
            setting_changes: SettingChanges::default(),
            stale_content: StaleContentGuard::default(),
            infrastructure: InfrastructureMonitor::default(),
            parts: Vec::new(),
            recent_agent_steps: VecDeque::new(),
        }
    }

    pub async fn run_steps(&mut self, steps: &[Step], mode: StepMode) -> StepResult {
        for step in steps {
            let step = self.session.check.performance.bind_variables(step);
            Box::pin(self.run_step(&step, mode)).await.map_err(|error| error.attach_location(&step))?;
        }
        Ok(())
    }

    /// Runs a step that no file contains. It appears in the timeline like any other.
    pub async fn run_generated_step(&mut self, kind: StepKind, mode: StepMode) -> StepResult {
        self.run_steps(&[kind.into()], mode).await
    }

    async fn run_step(&mut self, step: &Step, mode: StepMode) -> StepResult {
        match &step.kind {
            StepKind::Flow(flow) => run_flow(self, flow, mode).await,
            StepKind::Agent(agent_step) => {
                self.begin_step(step, StepRole::Agent, mode);
                run_agent_step(self, agent_step, mode.wait).await
            }
            StepKind::Page(page_step) => {
                self.begin_step(step, StepRole::Action, mode);
                run_page_step(self, page_step, mode).await
            }
        }
    }

    /// `active_role` is the step's role unless it is an expectation.
    fn begin_step(&mut self, step: &Step, active_role: StepRole, mode: StepMode) {
        let role = if is_side_effect_free(step) { StepRole::Expectation } else { active_role };
        // A step's text may contain a secret, and the debug log is not redacted.
        debug!(line = step.line, key = step.key(), "running a step");
        if role != StepRole::Expectation {
            self.session.activity.record_activity();
        }
        let text = step.to_string();
        if role == StepRole::Agent {
            self.recent_agent_steps.push_back(text.clone());
            self.recent_agent_steps.drain(..self.recent_agent_steps.len().saturating_sub(RECENT_AGENT_STEP_COUNT));
        }
        if mode.is_logged {
            self.log_step(step, role, text);
        }
    }

    pub(super) fn log_step(&self, step: &Step, role: StepRole, text: String) {
        self.session.check.events.emit(EventKind::Step { line: step.line as u32, role, text });
    }

    /// Loads the page again, and opens a new conversation.
    pub async fn reopen_page(&mut self) -> StepResult {
        self.session.page.reset().await?;
        open_conversation(self).await
    }

    /// The cause, if the app's server, the browser or the agent's process has died or frozen.
    pub async fn detect_infrastructure_failure(&mut self) -> Option<DriverError> {
        self.infrastructure.detect_failure(&mut self.session, self.app).await
    }

    /// Records the result of a part, unless it aborts the check or an infrastructure failure explains it.
    pub async fn finish_part(&mut self, name: &str, is_advice: bool, result: StepResult) -> StepResult {
        if let Err(error) = &result {
            if error.aborts_check() {
                return result;
            }
            if let Some(error) = self.detect_infrastructure_failure().await {
                return Err(error.into());
            }
        }
        self.record_part(name, is_advice, result).await;
        Ok(())
    }

    pub async fn record_part(&mut self, name: &str, is_advice: bool, result: StepResult) {
        let check_result = self.evaluate_result(result, name).await;
        self.parts.push((name.to_owned(), check_result.clone()));
        self.session.check.events.emit(EventKind::PartFinished {
            name: name.to_owned(),
            advice: is_advice,
            result: check_result,
        });
    }

    /// Converts `result` to a result. A failure or an error gets a screenshot called `screenshot_name`.
    pub(super) async fn evaluate_result(&mut self, result: StepResult, screenshot_name: &str) -> CheckResult {
        let Err(error) = result else { return CheckResult::pass() };
        let check_result = error.to_check_result(Vec::from(self.recent_agent_steps.clone()).join("; "));
        self.infrastructure.is_browser_lost |= error.is_browser_lost();
        if !matches!(error, StepError::Skipped(_)) && !self.infrastructure.is_browser_lost {
            let recorded =
                self.screenshots.record_failure(&mut self.session, screenshot_name, error.get_failure()).await;
            self.infrastructure.is_browser_lost = recorded.is_err();
            let check = self.session.check;
            check.options.hooks.on_failure(&check.scenario.id).await;
        }
        check_result
    }
}
