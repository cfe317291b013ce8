//! The turn around a feature: plain text, the feature's steps, and plain text again.

use understudy_scenarios::agent::{End, Say};
use understudy_scenarios::page::{Edge, TextAssertion};
use understudy_scenarios::parity::{Native, Row};
use understudy_scenarios::{AgentStep, PageStep, Short, StepKind};

use crate::executor::{StepError, StepMode, StepResult, StepRunner};
use crate::interaction::PageSession;
use crate::interaction::disclosure::DisclosureSearch;
use crate::interaction::pointer::park_stray_pointer;
use crate::interaction::scroll::scroll_to_edge;
use crate::probe::protocol::{Assertion, CaptureParityBaseline, Operation, ParityBaseline, ParityQuery};
use crate::wait::Wait;

/// Whether some steps passed. Anything but a failure of the UI is passed on as an error.
pub(super) fn has_passed(result: StepResult) -> StepResult<bool> {
    match result {
        Err(StepError::Failed(_)) => Ok(false),
        result => result.map(|()| true),
    }
}

/// Returns the value that the probe observed last, whether `operation` passed or not.
pub(super) async fn observe<O: Operation<Output: Clone>>(
    session: &mut PageSession<'_>,
    operation: &O,
    wait: Wait,
) -> StepResult<Option<O::Output>> {
    park_stray_pointer(session).await?;
    let result = session.call(operation, wait).await?;
    if result.is_inconclusive() { Ok(Some(result.into_result()?)) } else { Ok(result.get_last_value().cloned()) }
}

/// Runs a turn up to the feature of `row`, and has the probe capture what is rendered without it.
pub(super) async fn begin_turn(runner: &mut StepRunner<'_>, row: &Row) -> StepResult<ParityQuery> {
    let turn_number = runner.session.conversation.prompts.len() + 1;
    let nonce = &runner.session.check.instance.nonce;
    let create_marker = |name: &str| nonce.format_marker(&format!("{name}{turn_number}"));
    let query = ParityQuery {
        protocol_names: row.name.to_vec(),
        texts: row.shows.to_vec(),
        opening_marker: create_marker("opening"),
        closing_marker: create_marker("closing"),
        ignored_signatures: Vec::new(),
        counts_removals: !row.after.is_empty(),
        is_plain_text: row.native == Native::Text,
    };
    let capture = |baseline| CaptureParityBaseline { query: query.clone(), baseline };
    observe(&mut runner.session, &capture(ParityBaseline::BeforePrompt), Wait::Required).await?;
    runner.run_generated_step(StepKind::Page(PageStep::Send("Go on".to_owned())), StepMode::NORMAL).await?;
    show_marker(runner, &query.opening_marker, Wait::Required).await?;
    if !row.after.is_empty() {
        runner.run_steps(&row.after, StepMode::NORMAL).await?;
        wait_until_processed(runner, &create_marker("ready")).await?;
    }
    observe(&mut runner.session, &capture(ParityBaseline::BeforeUpdate), Wait::Required).await?;
    Ok(query)
}

/// Sends a text with `marker`. Once that is shown, the page has processed the frames before it.
pub(super) async fn wait_until_processed(runner: &mut StepRunner<'_>, marker: &str) -> StepResult {
    let performance = &runner.session.check.performance;
    if !performance.is_turn_open() {
        return end_turn(runner).await;
    }
    // A UI may hold text back behind an open request, and the feature may have broken it.
    let wait = if performance.get_open_requests().is_empty() {
        Wait::Required
    } else {
        Wait::AtMost(runner.session.get_grace())
    };
    has_passed(show_marker(runner, marker, wait).await).map(drop)
}

async fn show_marker(runner: &mut StepRunner<'_>, marker: &str, wait: Wait) -> StepResult {
    let say = Say { text: Some(format!("\n\nPlain text {marker}\n\n")), ..Say::default() };
    let see = TextAssertion { text: marker.to_owned().into(), ..TextAssertion::default() };
    runner.run_generated_step(StepKind::Agent(AgentStep::Say(Short(say))), StepMode::NORMAL).await?;
    runner.run_generated_step(StepKind::Page(PageStep::See(Short(see))), StepMode::NORMAL.with_wait(wait)).await?;
    scroll_to_edge(&mut runner.session, Edge::Bottom).await
}

pub(super) async fn send_turn_end(runner: &mut StepRunner<'_>) -> StepResult {
    runner.run_generated_step(StepKind::Agent(AgentStep::End(Short(End::default()))), StepMode::NORMAL).await
}

/// Ends the turn if it is open, and gives the page time to stop looking busy.
pub(super) async fn end_turn(runner: &mut StepRunner<'_>) -> StepResult {
    if runner.session.check.performance.is_turn_open() {
        send_turn_end(runner).await?;
    }
    runner.session.assert(&Assertion::Idle, Wait::Optional).await?;
    Ok(())
}

/// Expands the next disclosure in the turn of `query`, and returns whether there was one within reach.
pub(super) async fn expand_next_disclosure(
    session: &mut PageSession<'_>,
    search: &mut DisclosureSearch,
    query: &ParityQuery,
) -> StepResult<bool> {
    let text = query.texts.first().unwrap_or(&query.closing_marker);
    let has_expanded = match search.expand_next(session, text, Some(&query.closing_marker)).await {
        Err(StepError::Failed(_)) => false,
        result => result?,
    };
    session.activity.has_user_acted |= has_expanded;
    Ok(has_expanded)
}
