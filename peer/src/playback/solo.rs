//! Plays whole scenarios without a browser. The client's real prompts and answers replace the page steps.

use std::slice;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::task::JoinSet;
use understudy_scenarios::agent::StopReason;
use understudy_scenarios::page::StandaloneAction;
use understudy_scenarios::{AgentStep, Diagnostic, Flow, Instance, Scenario, Step, StepKind, Variables};

use super::outcome::{Summary, find_expectation, get_default_body, is_assertion};
use super::player::StepPlayer;
use super::requester::Requester;
use super::{Inconclusive, Performance, PlayError, PlaybackId, SoloOutcome};
use crate::Hub;
use crate::server::PlaybackFactory;

/// The scenario that `understudy peer` plays by default.
pub const SHOWCASE: &str = include_str!("showcase.yaml");

type Reporter = Arc<dyn Fn(&str, &PlayError) + Send + Sync>;

/// Starts a new playback of one scenario for each prompt that no running playback is waiting for.
pub struct Solo {
    hub: Hub,
    new_playbacks: mpsc::UnboundedReceiver<(PlaybackId, Instance)>,
    timeout: Duration,
    has_expectations: bool,
}

impl Solo {
    /// Gives `hub` the scenario's handshake and history. Prompts are queued until [`Solo::run`] is called.
    pub fn new(hub: &Hub, scenario: Scenario, variables: Variables) -> Result<Self, Diagnostic> {
        let instance = scenario.instantiate(&variables)?;
        let has_expectations = find_expectation(&instance.steps).is_some();
        let (sender, new_playbacks) = mpsc::unbounded_channel();
        hub.lock_state().install_factory(PlaybackFactory { scenario, variables, sender: Some(sender) }, &instance);
        Ok(Self { hub: hub.clone(), new_playbacks, timeout: Duration::MAX, has_expectations })
    }

    /// Sets the timeout of each wait for the client, except the wait for its next prompt. By default there is none.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Plays until [`Hub::wind_down`]. Returns `false` if an expectation failed, or if the scenario has expectations
    /// and none was evaluated.
    ///
    /// `report` is called for each step that failed or was skipped, with its `file:line`.
    pub async fn run(self, report: impl Fn(&str, &PlayError) + Send + Sync + 'static) -> bool {
        let has_expectations = self.has_expectations;
        match self.run_to_outcome(report).await {
            SoloOutcome::Passed => true,
            SoloOutcome::Failed => false,
            SoloOutcome::Inconclusive(_) => !has_expectations,
        }
    }

    /// As [`Solo::run`], but distinguishes a failure from a scenario that was not evaluated.
    pub async fn run_to_outcome(mut self, report: impl Fn(&str, &PlayError) + Send + Sync + 'static) -> SoloOutcome {
        let reporter: Reporter = Arc::new(report);
        let mut tasks = JoinSet::new();
        let mut summary = Summary::default();
        loop {
            tokio::select! {
                Some((playback_id, instance)) = self.new_playbacks.recv() => {
                    let performance = Performance::new(self.hub.clone(), playback_id);
                    let runner = ScenarioRunner { performance, timeout: self.timeout, expected_answer_count: 0 };
                    tasks.spawn(runner.run(instance, reporter.clone()));
                }
                Some(result) = tasks.join_next() => {
                    summary.merge(result.unwrap_or(Summary { has_failed: true, ..Summary::default() }));
                }
                else => return summary.into_outcome(&self.hub.get_stats()),
            }
        }
    }
}

enum StepError {
    /// The hub shut down while the step waited for a prompt. A client may disconnect between turns.
    NoMorePrompts,
    Play(PlayError),
}

impl From<PlayError> for StepError {
    fn from(error: PlayError) -> Self {
        Self::Play(error)
    }
}

/// Plays one instance from its first step to its last.
struct ScenarioRunner {
    performance: Performance,
    timeout: Duration,
    /// The number of `choose` steps so far, each of which stands for one answer from the client.
    expected_answer_count: usize,
}

impl ScenarioRunner {
    async fn run(mut self, instance: Instance, report: Reporter) -> Summary {
        let mut summary = Summary { has_started: true, ..Summary::default() };
        let mut stack = vec![instance.steps.iter()];
        while let Some(steps) = stack.last_mut() {
            let Some(step) = steps.next() else {
                stack.pop();
                continue;
            };
            match self.play_step(step).await {
                Ok(nested_steps) => {
                    summary.has_evaluated |= is_assertion(step);
                    stack.push(nested_steps.iter());
                }
                Err(StepError::NoMorePrompts) => {
                    let remaining = stack.iter().rev().map(slice::Iter::as_slice);
                    let unreached = [slice::from_ref(step)].into_iter().chain(remaining).find_map(find_expectation);
                    summary.record_omission(
                        unreached.map(|step| Inconclusive::NotReached { location: step.format_location() }),
                    );
                    break;
                }
                Err(StepError::Play(error)) => {
                    report(&step.format_location(), &error);
                    match error {
                        PlayError::Skipped(reason) => {
                            let location = find_expectation(slice::from_ref(step)).map(Step::format_location);
                            summary
                                .record_omission(location.map(|location| Inconclusive::Skipped { location, reason }));
                        }
                        PlayError::Unmet { .. } | PlayError::InvalidScenario(_) => summary.has_failed = true,
                        PlayError::Disconnected(_) => {
                            summary.has_failed = true;
                            break;
                        }
                    }
                }
            }
        }
        self.end_last_turn().await;
        self.performance.finish(self.timeout).await;
        summary
    }

    /// Plays `step`, and returns the steps nested in it that are to be played next.
    async fn play_step<'a>(&mut self, step: &'a Step) -> Result<&'a [Step], StepError> {
        match &step.kind {
            StepKind::Agent(step) => {
                let is_unbound = self.performance.get_session().is_none() && !matches!(step, AgentStep::Session(_));
                let needs_prompt = is_unbound || matches!(step, AgentStep::Prompt(_));
                if needs_prompt {
                    self.wait_for_prompt().await?;
                }
                self.performance.play(step, self.timeout).await?;
            }
            StepKind::Page(step) => match step.get_standalone_action() {
                StandaloneAction::Prompt => {
                    self.wait_for_prompt().await?;
                    self.performance.next_prompt(Duration::ZERO).await?;
                }
                StandaloneAction::Answer => {
                    self.expected_answer_count += 1;
                    let requester = Requester { handle: &self.performance.handle };
                    requester.wait_for_answer_count(self.expected_answer_count, self.timeout).await?;
                }
                StandaloneAction::Skip => {}
            },
            StepKind::Flow(Flow::Branch(branch)) => {
                return Ok(self.performance.select_branch(branch, self.timeout).await?);
            }
            StepKind::Flow(flow) => return Ok(get_default_body(flow)),
        }
        Ok(&[])
    }

    /// Waits without a timeout for a prompt. An unbound session name takes the next prompt from any new session.
    async fn wait_for_prompt(&self) -> Result<(), StepError> {
        if self.performance.get_session().is_none() && self.performance.count_waiting_prompts() == 0 {
            self.performance.claim("");
        }
        let handle = &self.performance.handle;
        let has_prompt = handle.wait_until(Duration::MAX, |playback| playback.turns.get_waiting_count() > 0).await;
        if has_prompt { Ok(()) } else { Err(StepError::NoMorePrompts) }
    }

    /// Ends the turn of a scenario that left it open, or that never started it.
    async fn end_last_turn(&self) {
        let handle = &self.performance.handle;
        if handle.with_playback(|playback| playback.turns.get_started_count() == 0) {
            _ = handle.start_next_turn(Duration::ZERO).await;
        }
        StepPlayer { handle, timeout: self.timeout }.end_turn(Ok(StopReason::EndTurn)).await;
    }
}
