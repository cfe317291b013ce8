//! Steps that the peer plays, and expectations on what the client sends.

use std::time::{Duration, Instant};

use understudy_peer::PlayError;
use understudy_scenarios::AgentStep;

use super::{StepError, StepResult, StepRunner};
use crate::SetupStage;
use crate::interaction::PageSession;
use crate::probe::protocol::MeasureIdleTime;
use crate::wait::Wait;

/// How long the client is waited for before the page is asked whether it has pending work.
const POLL_INTERVAL: Duration = Duration::from_millis(75);
const METHOD_NOT_FOUND: i32 = -32601;

pub(super) async fn run_agent_step(runner: &mut StepRunner<'_>, step: &AgentStep, wait: Wait) -> StepResult {
    let session = &mut runner.session;
    let performance = &session.check.performance;
    if step.may_violate_protocol() || matches!(step, AgentStep::Fail(_) | AgentStep::Exit(_) | AgentStep::Disconnect) {
        session.expect_page_errors().await?;
    }
    if step.is_assertion() {
        wait_for_client(session, step, wait, runner.composer.get_max_delivery_time()).await?;
    } else if let Err(error) = performance.play(step, session.get_timeout()).await {
        if performance.get_session().is_none() && !session.activity.has_user_acted {
            return Err(StepError::inconclusive(
                "a prompt for the agent to answer",
                "no step before this one sends any",
            ));
        }
        return Err(error.into());
    }
    if step.is_update() || matches!(step, AgentStep::Permission(_) | AgentStep::Question(_) | AgentStep::Fail(_)) {
        session.activity.has_user_acted = false;
    }
    if matches!(step, AgentStep::Prompt(_)) {
        record_prompt_arrival(session)?;
    }
    Ok(())
}

/// With the first prompt, the client's capabilities are known, so the scenario's `needs` are evaluated.
pub(super) fn record_prompt_arrival(session: &mut PageSession<'_>) -> StepResult {
    session.read_marker_writes();
    session.latency.record_turn_start();
    if std::mem::replace(&mut session.conversation.has_reached_agent, true) {
        return Ok(());
    }
    let check = session.check;
    let client_name = check.performance.get_client().and_then(|client| client.name);
    let detail = format!("a prompt came from {}", client_name.as_deref().unwrap_or("the client"));
    check.options.hooks.on_stage_reached(SetupStage::Agent, &detail);
    check.require_capabilities(&check.scenario.needs)
}

/// Whether an idle page shows that the message which `step` expects will not come. That is so after an action for which
/// the page has sent nothing, and for "method not found", which takes no work, once the page has rendered a later chunk.
fn can_fail_early(session: &PageSession<'_>, step: &AgentStep) -> bool {
    if session.activity.has_user_acted {
        // These consume nothing, so they can be played repeatedly.
        return matches!(step, AgentStep::Answered(_) | AgentStep::Cancelled | AgentStep::Received(_));
    }
    // Any other answer may come from a countdown or a timeout of the client's own.
    matches!(step, AgentStep::Answered(answer) if answer.error == Some(METHOD_NOT_FOUND))
        && session.is_last_event_a_chunk()
}

async fn wait_for_client(
    session: &mut PageSession<'_>,
    step: &AgentStep,
    wait: Wait,
    delivery_time: Duration,
) -> StepResult {
    let start_time = Instant::now();
    let limit = session.get_wait_policy().get_limit(wait);
    session.read_marker_writes();
    let is_polling = can_fail_early(session, step);
    loop {
        let slice_start = Instant::now();
        let remaining = limit.saturating_sub(start_time.elapsed());
        let time_slice = if is_polling { remaining.min(POLL_INTERVAL) } else { remaining };
        let result = session.check.performance.play(step, time_slice).await;
        let has_slice_expired = matches!(result, Err(PlayError::Unmet { .. } | PlayError::Disconnected(_)))
            && slice_start.elapsed() >= time_slice;
        let grace = session.get_wait_policy().get_delivery_grace(delivery_time);
        if !has_slice_expired || time_slice == remaining || session.activity.has_been_idle_for(grace, start_time) {
            return Ok(result?);
        }
        session.call(&MeasureIdleTime {}, Wait::NONE).await?;
    }
}
