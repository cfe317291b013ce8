//! The phases of one attempt.

use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;
use understudy_artifacts::{CheckResult, DetectedEnvironment, EventKind, Verdict};
use understudy_peer::ConnectionStats;

use super::setup::{open_conversation, wait_for_acp_session};
use super::stale_content::{StaleContentGuard, has_stale_content};
use super::teardown::{reject_open_requests, restore_app_state};
use super::{CheckContext, FailureKind, StepError, StepMode, StepResult, StepRunner};
use crate::BrowserError;
use crate::app::AppInstance;
use crate::browser::Page;
use crate::interaction::PageSession;
use crate::live::start_text_journal;

/// How long a client is given to read the frames that withdraw its requests and end its turns.
const FINAL_FRAMES_TIMEOUT: Duration = Duration::from_secs(1);

/// What one attempt at a check found, before `known` and `require` are applied.
#[derive(Clone, Debug)]
pub struct AttemptResult {
    /// The result of the steps outside any part.
    pub check_result: CheckResult,
    /// The name and result of each part, in order.
    pub parts: Vec<(String, CheckResult)>,
}

/// What the worker has to know once an attempt is over.
#[derive(Debug)]
pub(crate) struct AttemptOutcome {
    /// `None` if the attempt was interrupted, or has to be repeated.
    pub result: Option<AttemptResult>,
    /// The reason, if the check did not get as far as its first prompt.
    pub setup_failure: Option<String>,
    pub has_reached_agent: bool,
    pub needs_restart: bool,
    pub is_browser_lost: bool,
}

/// How the steps of an attempt ended.
struct Conclusion {
    check_result: CheckResult,
    is_setup_failure: bool,
}

pub(crate) struct CheckExecutor<'a> {
    check: &'a CheckContext<'a>,
    runner: StepRunner<'a>,
}

impl<'a> CheckExecutor<'a> {
    pub fn new(check: &'a CheckContext<'a>, page: &'a mut Page, app: &'a mut AppInstance) -> Self {
        Self { check, runner: StepRunner::new(PageSession::new(check, page), app) }
    }

    /// Runs the check. The teardown also runs if `interrupt` is cancelled.
    pub async fn run(mut self, interrupt: &CancellationToken) -> AttemptOutcome {
        let conclusion = interrupt.run_until_cancelled(Box::pin(self.run_and_evaluate())).await.flatten();
        let setup_failure =
            conclusion.as_ref().filter(|it| it.is_setup_failure).and_then(|it| it.check_result.reason.clone());
        let needs_restart = self.end_conversation().await || conclusion.is_none() || setup_failure.is_some();
        if conclusion.is_some() {
            self.report_observations();
        }
        restore_app_state(&mut self.runner).await;
        self.check.hub.wait_for_validation().await;
        let result = conclusion.map(|Conclusion { check_result, .. }| {
            self.check.events.emit(EventKind::CheckFinished(check_result.clone()));
            AttemptResult { check_result, parts: self.runner.parts }
        });
        AttemptOutcome {
            result,
            setup_failure,
            has_reached_agent: self.runner.session.conversation.has_reached_agent,
            needs_restart,
            is_browser_lost: self.runner.infrastructure.is_browser_lost,
        }
    }

    /// `None` if the attempt has to be repeated.
    async fn run_and_evaluate(&mut self) -> Option<Conclusion> {
        let stats_before = self.check.hub.get_stats();
        let mut result = self.run_steps(&stats_before).await;
        if let Err(error) = result {
            result = Err(self.attribute_error(error, &stats_before).await);
        }
        let is_setup_failure =
            result.as_ref().is_err_and(StepError::aborts_check) && !self.runner.session.conversation.has_reached_agent;
        if self.has_late_stale_content().await {
            let id = &self.check.scenario.id;
            self.check.emit_note(format!(
                "Retrying `{id}`: a previous check's conversation appeared after this check started."
            ));
            return None;
        }
        let mut check_result = self.runner.evaluate_result(result, "end").await;
        if let Err(error) = self.collect_final_evidence().await
            && check_result.verdict != Verdict::Error
        {
            check_result = self.runner.evaluate_result(Err(error.into()), "end").await;
        }
        Some(Conclusion { check_result, is_setup_failure })
    }

    async fn run_steps(&mut self, stats_before: &ConnectionStats) -> StepResult {
        let check = self.check;
        let runner = &mut self.runner;
        let start_time = Instant::now();
        open_conversation(runner).await.map_err(StepError::into_setup_failure)?;
        wait_for_acp_session(&runner.session, stats_before, start_time.elapsed()).await;
        let process_groups = [runner.app.get_process_group_id(), runner.session.page.get_process_group_id()];
        let steps = async {
            start_text_journal(runner).await?;
            runner.run_steps(&check.instance.steps, StepMode::NORMAL).await
        };
        if !check.reserves_cores {
            return steps.await;
        }
        let process_groups = Vec::from_iter(process_groups.into_iter().flatten());
        check.scheduler.run_on_reserved_cores(check.job_index, &process_groups, steps).await
    }

    /// Decides whether `error` is due to the UI, to the set-up or to the infrastructure.
    async fn attribute_error(&mut self, error: StepError, before: &ConnectionStats) -> StepError {
        let now = self.check.hub.get_stats();
        let is_stuck_in_handshake = self.check.has_custom_handshake()
            && now.initialized > before.initialized
            && now.sessions == before.sessions;
        let error = if is_stuck_in_handshake
            && matches!(&error, StepError::SetupFailed(failure) if failure.kind != FailureKind::Ambiguous)
        {
            StepError::failed("a session to open", "the client sent `initialize` and never asked for one")
        } else if now.connected == 0 && !self.runner.session.conversation.prompts.is_empty() {
            error.into_setup_failure()
        } else {
            error
        };
        self.runner.infrastructure.is_browser_lost |= error.is_browser_lost();
        if self.runner.infrastructure.has_failed {
            return error;
        }
        self.runner.detect_infrastructure_failure().await.map_or(error, StepError::Driver)
    }

    async fn has_late_stale_content(&mut self) -> bool {
        let StepRunner { session, app, stale_content, infrastructure, .. } = &mut self.runner;
        if !infrastructure.is_browser_lost {
            // Either call also collects the last paints. If the browser has failed, the final screenshot reports that.
            if *stale_content == StaleContentGuard::Watching {
                _ = stale_content.check_once(session, app).await;
            } else {
                _ = has_stale_content(session).await;
            }
        }
        *stale_content == StaleContentGuard::Triggered && !infrastructure.has_failed
    }

    /// Runs before the teardown, whose effects on the page are no part of the check.
    async fn collect_final_evidence(&mut self) -> Result<(), BrowserError> {
        let StepRunner { session, screenshots, infrastructure, .. } = &mut self.runner;
        if infrastructure.is_browser_lost {
            return Ok(());
        }
        screenshots.record_end(session).await.and(session.collect_page_errors().await)
    }

    /// Closes the check's requests and turns, and returns whether only a restart of the app clears what is left.
    async fn end_conversation(&mut self) -> bool {
        let StepRunner { session, app, infrastructure, .. } = &mut self.runner;
        let performance = &self.check.performance;
        session.read_marker_writes();
        app.has_received_reply |= session.latency.has_reply();
        if !app.is_managed() && !infrastructure.has_failed && !infrastructure.is_browser_lost {
            // A request that stays open causes a restart, which disconnects the agent.
            _ = reject_open_requests(session).await;
        }
        // A real agent would continue its turn.
        let is_agent_busy = self.check.options.agent.is_some() && performance.is_turn_open();
        let has_open_request = !performance.get_open_requests().is_empty();
        performance.finish(FINAL_FRAMES_TIMEOUT).await;
        infrastructure.has_failed || has_open_request || is_agent_busy || self.check.instance.fresh
    }

    fn report_observations(&mut self) {
        let session = &mut self.runner.session;
        session.read_marker_writes();
        session.latency.report(&session.probe);
        let client = self.check.performance.get_client().and_then(|client| {
            Some(format!("{} {}", client.name?, client.version.unwrap_or_default()).trim().to_owned())
        });
        self.check
            .events
            .emit(EventKind::EnvironmentDetected(DetectedEnvironment { client, ..DetectedEnvironment::default() }));
    }
}
