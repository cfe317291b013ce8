//! The attempts that no worker has taken yet, in the order that ends a run soonest.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::time::Duration;

use understudy_artifacts::Events;
use understudy_scenarios::{AgentStep, Flow, PageStep, Scenario, Step, StepKind};

use super::RunOptions;
use super::isolation::asserts_latency;

/// Typical durations of steps. They only decide the order of checks.
const ASSERTION_ESTIMATE: Duration = Duration::from_millis(20);
const ACTION_ESTIMATE: Duration = Duration::from_millis(50);
const ABSENCE_ESTIMATE: Duration = Duration::from_millis(150);
/// Keeps the sum over a scenario from overflowing.
const MAX_STEP_ESTIMATE: Duration = Duration::from_hours(1);

pub(super) struct CheckQueue<'a> {
    attempts: RefCell<VecDeque<(&'a Scenario, Events)>>,
    /// How many workers have something to do.
    pub job_count: usize,
}

impl<'a> CheckQueue<'a> {
    pub fn new(mut attempts: Vec<(&'a Scenario, Events)>, options: &RunOptions) -> Self {
        let job_count = options.job_count.min(attempts.len());
        if job_count > 1 {
            // Checks that run alone go first. Long ones follow, so that short ones fill the gaps. Those that need a
            // restart go last.
            attempts.sort_by_cached_key(|(scenario, _)| {
                let duration: Duration = scenario.reachable_steps().into_iter().map(estimate_duration).sum();
                (!asserts_latency(scenario), scenario.fresh, Reverse(duration))
            });
        } else if options.config.has_shared_agent_endpoint() {
            // An app that cannot be restarted may never recover from the end of its agent.
            attempts.sort_by_key(|(scenario, _)| scenario.fresh);
        }
        Self { attempts: RefCell::new(attempts.into()), job_count }
    }

    pub fn pop(&self) -> Option<(&'a Scenario, Events)> {
        self.attempts.borrow_mut().pop_front()
    }
}

/// The duration of `step` without its nested steps.
fn estimate_duration(step: &Step) -> Duration {
    let estimate = match &step.kind {
        StepKind::Flow(Flow::Repeat(repeat)) => Some(ASSERTION_ESTIMATE.saturating_mul(repeat.times as u32)),
        StepKind::Agent(AgentStep::Say(say)) => say.every.map(|it| it.0.saturating_mul(say.chunks.len() as u32)),
        StepKind::Agent(AgentStep::Pause(duration) | AgentStep::Stall(duration)) => Some(duration.0),
        StepKind::Agent(AgentStep::Unanswered(step)) => step.watch.map(|duration| duration.0),
        StepKind::Agent(AgentStep::Prompted(step)) => step.watch.map(|duration| duration.0),
        StepKind::Page(PageStep::NotSee(_) | PageStep::Not(_) | PageStep::Anchored(_)) => Some(ABSENCE_ESTIMATE),
        StepKind::Page(step) => Some(if step.is_assertion() { ASSERTION_ESTIMATE } else { ACTION_ESTIMATE }),
        StepKind::Flow(_) | StepKind::Agent(_) => None,
    };
    estimate.unwrap_or_default().min(MAX_STEP_ESTIMATE)
}
