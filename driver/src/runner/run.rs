//! The entry point of the crate.

use std::rc::Rc;

use futures_util::future::join_all;
use tokio_util::sync::CancellationToken;
use understudy_artifacts::{Attempt, CheckResult, Ending, EventKind, Events, Verdict};
use understudy_scenarios::Scenario;

use super::queue::CheckQueue;
use super::worker::{SharedState, Worker};
use super::{RunOptions, Scheduler};
use crate::interaction::UiProfile;
use crate::live::get_agent_mismatch;
use crate::{AttemptResult, DriverError};

/// Runs scenarios against one app. Its futures are not `Send`: all workers run on the caller's task.
pub struct Runner {
    shared: Rc<SharedState>,
    /// The worker that [`Runner::run_one`] keeps between calls.
    warm_worker: Option<Worker>,
}

impl Runner {
    /// Creates a runner. Nothing is started before the first check.
    pub fn new(options: RunOptions) -> Self {
        let shared = SharedState { options, scheduler: Scheduler::new(), profile: UiProfile::default() };
        Self { shared: Rc::new(shared), warm_worker: None }
    }

    /// Runs attempt number `attempt_number` of `scenario`, and keeps the app and the browser running for the next call.
    ///
    /// Returns `None` if `interrupt` was cancelled. An error means that no further check can run.
    pub async fn run_one(
        &mut self,
        scenario: &Scenario,
        attempt_number: u32,
        interrupt: &CancellationToken,
    ) -> Result<Option<AttemptResult>, DriverError> {
        let events = self.create_attempt_events(scenario, attempt_number);
        if let Some(check_result) = self.skip_if_excluded(scenario, &events) {
            return Ok(Some(AttemptResult { check_result, parts: Vec::new() }));
        }
        let worker = match &mut self.warm_worker {
            Some(worker) => worker,
            empty => empty.insert(Worker::new(self.shared.clone(), 0).await?),
        };
        worker.run_check(scenario, &events, interrupt).await
    }

    /// Stops the app and the browser that [`Runner::run_one`] has started.
    pub async fn close(&mut self) {
        if let Some(worker) = self.warm_worker.take() {
            worker.close().await;
        }
    }

    /// Runs each of `scenarios` `repeat_count` times, or until `interrupt` is cancelled. It then stops all processes
    /// that it started, and emits the end of the run.
    pub async fn run_all(mut self, scenarios: &[Scenario], repeat_count: u32, interrupt: &CancellationToken) {
        self.close().await;
        let options = &self.shared.options;
        let attempts = (1..=repeat_count).flat_map(|number| scenarios.iter().map(move |scenario| (scenario, number)));
        let attempts = attempts
            .map(|(scenario, number)| (scenario, self.create_attempt_events(scenario, number)))
            .filter(|(scenario, events)| self.skip_if_excluded(scenario, events).is_none());
        let queue = CheckQueue::new(attempts.collect(), options);
        self.shared.scheduler.set_job_count(queue.job_count);
        let halt = interrupt.child_token();
        let results = join_all((0..queue.job_count).map(|job_index| self.run_job(job_index, &queue, &halt))).await;
        let (ending, cause) = match results.into_iter().collect::<Result<(), _>>() {
            _ if interrupt.is_cancelled() => (Ending::Interrupted, Some("it was interrupted".to_owned())),
            Err(error) => (Ending::Aborted, Some(error.to_string())),
            Ok(()) => (Ending::Complete, None),
        };
        options.events.emit(EventKind::RunFinished { ending, cause });
    }

    /// Takes checks from `queue` until it is empty. An error cancels `halt`, which stops the other jobs.
    async fn run_job(
        &self,
        job_index: usize,
        queue: &CheckQueue<'_>,
        halt: &CancellationToken,
    ) -> Result<(), DriverError> {
        let mut worker = Worker::new(self.shared.clone(), job_index).await.inspect_err(|_| halt.cancel())?;
        let mut result = Ok(());
        while !halt.is_cancelled()
            && let Some((scenario, events)) = queue.pop()
        {
            result = worker.run_check(scenario, &events, halt).await.map(drop).inspect_err(|_| halt.cancel());
        }
        worker.close().await;
        result
    }

    fn create_attempt_events(&self, scenario: &Scenario, number: u32) -> Events {
        self.shared.options.events.for_attempt(Attempt { check: scenario.id.clone(), number })
    }

    /// Emits and returns a skip if the configuration excludes `scenario`, or if it needs another kind of agent.
    fn skip_if_excluded(&self, scenario: &Scenario, events: &Events) -> Option<CheckResult> {
        let options = &self.shared.options;
        let entry = options.config.skip.iter().find(|(name, _)| scenario.id == **name || scenario.is_in_group(name));
        let reason = match entry {
            Some((_, reason)) => format!("the configuration skips it: {reason}"),
            None => get_agent_mismatch(scenario, options.agent.as_ref())?.to_owned(),
        };
        let check_result = CheckResult::new(Verdict::Skip, reason);
        events.emit(EventKind::CheckStarted);
        events.emit(EventKind::CheckFinished(check_result.clone()));
        Some(check_result)
    }
}
