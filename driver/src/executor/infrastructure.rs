//! Distinguishes a failure of the UI from one of the processes around it.

use understudy_scenarios::StepKind;

use super::actions::may_leave_conversation;
use crate::DriverError;
use crate::app::AppInstance;
use crate::interaction::PageSession;

#[derive(Debug, Default)]
pub(super) struct InfrastructureMonitor {
    /// The browser session is unusable, so no further command is sent to it.
    pub is_browser_lost: bool,
    /// A failure has been detected, which only a restart of the app clears.
    pub has_failed: bool,
}

impl InfrastructureMonitor {
    /// The cause, if the app's server, the browser or the agent's process has died or frozen.
    pub async fn detect_failure(
        &mut self,
        session: &mut PageSession<'_>,
        app: &mut AppInstance,
    ) -> Option<DriverError> {
        let check = session.check;
        let error = if let Some(error) = app.detect_failure().await {
            error.into()
        } else if self.is_browser_lost {
            return None;
        } else if let Err(error) = session.page.ping().await
            && error.is_fatal()
        {
            error.into()
        } else if let Some(version) = check.hub.get_unsupported_version() {
            DriverError::UnsupportedProtocol(version)
        } else if check.performance.agent_was_killed() && !may_have_caused_agent_kill(session) {
            DriverError::AgentKilled
        } else if !check.hub.ping_relays(check.config.get_freeze_timeout()).await {
            DriverError::AgentFrozen
        } else {
            return None;
        };
        self.has_failed = true;
        // The page may report the failure too.
        session.page_errors.are_errors_expected = true;
        Some(error)
    }
}

/// Whether the app may have ended its agent in response to the scenario, which is then for the scenario to judge.
fn may_have_caused_agent_kill(session: &PageSession<'_>) -> bool {
    let steps = session.check.scenario.reachable_steps();
    session.page_errors.are_errors_expected
        || steps.iter().any(|step| matches!(&step.kind, StepKind::Page(step) if may_leave_conversation(step)))
}
