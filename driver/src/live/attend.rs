//! The `attend` step: answers a real agent's requests in the page, by a policy.

use std::time::{Duration, Instant};

use understudy_peer::{Answer, UserRequest, UserRequestKind};
use understudy_scenarios::agent::{PermissionKind, PermissionOption};
use understudy_scenarios::page::{Attend, Choose, Control};
use understudy_scenarios::{PageStep, Short, StepKind};

use super::evaluate_turn;
use crate::executor::{StepError, StepMode, StepResult, StepRunner};
use crate::interaction::PageSession;
use crate::interaction::pointer::{ClickCount, click};
use crate::probe::protocol::GetFieldState;
use crate::wait::Wait;

const DEFAULT_TURN_TIMEOUT: Duration = Duration::from_mins(5);

pub(crate) async fn attend_turn(runner: &mut StepRunner<'_>, policy: &Attend) -> StepResult {
    let performance = &runner.session.check.performance;
    performance.set_policy(policy);
    let result = answer_requests(runner, policy.within.map_or(DEFAULT_TURN_TIMEOUT, Into::into)).await;
    performance.set_policy(&Attend::default());
    result?;
    evaluate_turn(runner).await
}

/// Returns once the turn has ended.
async fn answer_requests(runner: &mut StepRunner<'_>, turn_timeout: Duration) -> StepResult {
    let performance = &runner.session.check.performance;
    let start_time = Instant::now();
    loop {
        let remaining = turn_timeout.saturating_sub(start_time.elapsed());
        // An agent that dies or is slow says nothing about the UI.
        let request =
            performance.next_request(runner.live_turns.last_request_index, remaining).await.map_err(|error| {
                StepError::inconclusive(
                    format!("the agent to end its turn within {} s", turn_timeout.as_secs_f64()),
                    error.to_string(),
                )
            })?;
        let Some(request) = request else { return Ok(()) };
        runner.live_turns.last_request_index = Some(request.index);
        match &request.kind {
            UserRequestKind::Permission { title, options, .. } => {
                answer_permission(runner, &request, title.as_deref().unwrap_or(&request.name), options).await?;
            }
            UserRequestKind::Question(_) => skip_question(&mut runner.session, &request).await?,
        }
    }
}

async fn skip_question(session: &mut PageSession<'_>, request: &UserRequest) -> StepResult {
    let performance = &session.check.performance;
    for control in [Control::Skip, Control::Dismiss] {
        if performance.get_open_requests().contains(request)
            && session.call(&GetFieldState { target: control.into() }, Wait::Optional).await?.is_passed()
        {
            click(session, &control.into(), ClickCount::Single, Wait::Required).await?;
            break;
        }
    }
    let answer = performance.wait_for_answer(request.index, session.get_timeout()).await;
    answer.map(drop).map_err(|_| {
        StepError::inconclusive("a way to skip the agent's question", "none was found; `ui.skip` can name it")
    })
}

/// Answers `request` in the page, unless the UI has, and compares the answer with the policy.
async fn answer_permission(
    runner: &mut StepRunner<'_>,
    request: &UserRequest,
    title: &str,
    options: &[PermissionOption],
) -> StepResult {
    let performance = &runner.session.check.performance;
    let is_open = || performance.get_open_requests().contains(request);
    let is_allowed = performance.allows(request);
    let Some(option) = select_option(options, is_allowed) else {
        return Err(StepError::inconclusive(
            format!("a choice that the policy permits for {title:?}"),
            "the agent offers none",
        ));
    };
    if is_open() {
        let choose = Choose { option: option.id.clone(), near: Some(title.to_owned()), ..Choose::default() };
        match runner.run_generated_step(StepKind::Page(PageStep::Choose(Short(choose))), StepMode::NORMAL).await {
            Err(StepError::Failed(_)) if !is_open() => {}
            result => result?,
        }
    }
    match performance.wait_for_answer(request.index, runner.session.get_timeout()).await {
        // The agent has withdrawn it.
        Err(_) if !is_open() => Ok(()),
        Err(error) => Err(error.into()),
        Ok(Answer::Selected(selected)) if selected.kind == option.kind => Ok(()),
        Ok(Answer::Cancelled) if !is_allowed => Ok(()),
        Ok(answer) => Err(StepError::failed(
            format!("the answer {:?} to {title:?}", option.name),
            format!("the UI sent {answer}; the agent was given no approval"),
        )),
    }
}

/// Never "always allow", which a client or an agent would remember beyond the run.
fn select_option(options: &[PermissionOption], is_allowed: bool) -> Option<&PermissionOption> {
    use PermissionKind::*;
    let kinds: &[_] = if is_allowed { &[AllowOnce] } else { &[RejectOnce, RejectAlways] };
    kinds.iter().find_map(|kind| options.iter().find(|option| option.kind == *kind))
}
