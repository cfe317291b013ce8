//! Steps that contain other steps: `part`, `if`, `either` and `branch`.

use std::time::{Duration, Instant};

use indexmap::IndexSet;
use understudy_artifacts::StepRole;
use understudy_scenarios::{AgentStep, Flow, If, Part, Step, StepKind};

use super::{Failure, FailureKind, StepError, StepMode, StepResult, StepRunner};
use crate::parity::run_parity_row;
use crate::probe::protocol::MeasureIdleTime;
use crate::wait::Wait;

/// How long one alternative of `either` is waited for before the next is evaluated.
const ALTERNATIVE_TIME_SLICE: Duration = Duration::from_millis(50);

/// Whether `step` only evaluates a condition, and so can be repeated.
pub(super) fn is_side_effect_free(step: &Step) -> bool {
    match &step.kind {
        StepKind::Agent(step) => step.is_assertion(),
        StepKind::Page(step) => step.is_assertion(),
        StepKind::Flow(flow) => {
            matches!(flow, Flow::Either(alternatives) if alternatives.iter().flatten().all(is_side_effect_free))
        }
    }
}

pub(super) async fn run_flow(runner: &mut StepRunner<'_>, flow: &Flow, mode: StepMode) -> StepResult {
    match flow {
        Flow::Part(part) => run_part(runner, part, mode).await,
        Flow::Either(alternatives) => run_either(runner, alternatives, mode).await,
        Flow::If(conditional) => run_if(runner, conditional, mode).await,
        Flow::Parity(row) => run_parity_row(runner, row).await,
        Flow::Branch(branch) => {
            let steps = runner.session.check.performance.select_branch(branch, runner.session.get_timeout()).await?;
            runner.run_steps(steps, mode).await
        }
        // Instantiation has expanded these.
        Flow::Repeat(_) | Flow::Use(_) => Ok(()),
    }
}

async fn run_part(runner: &mut StepRunner<'_>, part: &Part, mode: StepMode) -> StepResult {
    let mut result = runner.session.check.require_capabilities(&part.needs);
    if result.is_ok() {
        result = runner.run_steps(&part.steps, mode).await;
    }
    runner.finish_part(&part.name, part.advice, result).await
}

async fn run_if(runner: &mut StepRunner<'_>, conditional: &If, mode: StepMode) -> StepResult {
    // The effect of an action may need a round trip to the server, so it gets the full wait.
    let wait = if conditional.holds.iter().all(is_side_effect_free) { Wait::Optional } else { Wait::Required };
    match runner.run_steps(&conditional.holds, mode.with_wait(wait)).await {
        Ok(()) => runner.run_steps(&conditional.then, mode).await,
        Err(StepError::Failed(_)) => runner.run_steps(&conditional.otherwise, mode).await,
        Err(error) => Err(error),
    }
}

/// Alternatives without side effects are polled in turn until one passes. The others then run once each, in order.
async fn run_either(runner: &mut StepRunner<'_>, alternatives: &[Vec<Step>], mode: StepMode) -> StepResult {
    let (conditions, actions): (Vec<_>, Vec<_>) =
        alternatives.iter().map(Vec::as_slice).partition(|steps| steps.iter().all(is_side_effect_free));
    let Err(mut errors) = poll_conditions(runner, &conditions, !actions.is_empty(), mode).await? else { return Ok(()) };
    for steps in actions {
        match runner.run_steps(steps, mode).await {
            Err(error @ (StepError::Failed(_) | StepError::Inconclusive(_))) => errors.push(error),
            result => return result,
        }
    }
    Err(combine_errors(&errors))
}

/// The inner error has the last error of each condition. With `has_fallback`, the wait is short.
async fn poll_conditions(
    runner: &mut StepRunner<'_>,
    conditions: &[&[Step]],
    has_fallback: bool,
    mode: StepMode,
) -> StepResult<Result<(), Vec<StepError>>> {
    let start_time = Instant::now();
    let limit = runner.session.get_wait_policy().get_limit(if has_fallback { Wait::Optional } else { mode.wait });
    // A server may answer a request when its own timeout expires, of which the page shows nothing.
    let is_answer = |step: &Step| matches!(step.kind, StepKind::Agent(AgentStep::Answered(_)));
    let can_fail_early = has_fallback || !conditions.iter().copied().flatten().any(is_answer);
    let mut errors = Vec::new();
    let mut time_slice = Duration::ZERO;
    while !conditions.is_empty() {
        let policy = runner.session.get_wait_policy();
        let is_mismatch = errors.iter().filter_map(StepError::get_failure).all(|it| it.kind == FailureKind::Mismatch);
        // Only a rendered chunk shows that the page has got far enough for a mismatch to be final.
        let grace = if has_fallback {
            policy.get_confirmed_absence()
        } else if is_mismatch && runner.session.is_last_event_a_chunk() {
            policy.get_mismatch_grace()
        } else {
            policy.get_missing_grace()
        };
        // The last round starts after the time is up, so that a slow round cannot shorten the wait.
        let is_last_round = start_time.elapsed() >= limit
            || (can_fail_early && runner.session.activity.has_been_idle_for(grace, start_time));
        errors.clear();
        for steps in conditions {
            match runner.run_steps(steps, StepMode { wait: Wait::AtMost(time_slice), is_logged: false, ..mode }).await {
                Ok(()) => {
                    for step in steps.iter().filter(|_| mode.is_logged) {
                        runner.log_step(step, StepRole::Expectation, step.to_string());
                    }
                    return Ok(Ok(()));
                }
                Err(error @ StepError::Driver(_)) => return Err(error),
                Err(error) => errors.push(error),
            }
        }
        if is_last_round {
            break;
        }
        time_slice = ALTERNATIVE_TIME_SLICE;
        runner.session.call(&MeasureIdleTime {}, Wait::NONE).await?;
    }
    Ok(Err(errors))
}

fn combine_errors(errors: &[StepError]) -> StepError {
    let failures = || errors.iter().filter_map(StepError::get_failure);
    let join_distinct = |get_text: fn(&Failure) -> &str, separator| {
        Vec::from_iter(failures().map(get_text).collect::<IndexSet<_>>()).join(separator)
    };
    let failure = Failure {
        rects: failures().flat_map(|failure| failure.rects.clone()).collect(),
        ..Failure::new(join_distinct(|it| &it.expected, ", or "), join_distinct(|it| &it.actual, ", and "))
    };
    if errors.iter().any(|error| matches!(error, StepError::Inconclusive(_))) {
        StepError::Inconclusive(failure)
    } else {
        StepError::Failed(failure)
    }
}
