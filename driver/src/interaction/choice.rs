//! Answering permission requests.

use std::time::Duration;

use understudy_scenarios::page::{Choose, Control, Edge, Target};

use super::PageSession;
use super::disclosure::{DisclosureSearch, EXPANSION_TIMEOUT, MAX_NESTED_DISCLOSURES};
use super::keyboard::activate;
use super::pointer::{ClickCount, click};
use super::scroll::scroll_to_edge;
use crate::executor::StepResult;
use crate::probe::protocol::{Assertion, GetFieldState};
use crate::wait::Wait;

/// How long a selection is given to enable its confirm button.
const CONFIRM_BUTTON_TIMEOUT: Duration = Duration::from_millis(240);

/// If `target` is a permission choice that is not rendered, scrolls to the end of the transcript and expands its
/// request. Some UIs collapse the choices, or keep them at the end of a virtualised list.
pub(crate) async fn reveal_choice(session: &mut PageSession<'_>, target: &Target, wait: Wait) -> StepResult {
    let Some(choice) = &target.choice else { return Ok(()) };
    let presence = Assertion::Present { target: target.into() };
    if matches!(wait, Wait::AtMost(_)) || !session.assert(&presence, Wait::Optional).await?.is_missing() {
        return Ok(());
    }
    scroll_to_edge(session, Edge::Bottom).await?;
    let near = target.near.clone().or_else(|| session.conversation.get_last_request_title());
    let mut search = DisclosureSearch::new(MAX_NESTED_DISCLOSURES);
    while session.assert(&presence, Wait::AtMost(EXPANSION_TIMEOUT)).await?.is_missing()
        && search.expand_next(session, choice, near.as_deref()).await?
    {
        session.activity.has_user_acted = true;
    }
    Ok(())
}

/// Runs a `choose` step, including the confirmation that a radio button or a list needs.
pub(crate) async fn choose(session: &mut PageSession<'_>, step: &Choose, wait: Wait) -> StepResult {
    let performance = &session.check.performance;
    let target = Target { choice: Some(step.option.clone()), near: step.near.clone(), ..Target::default() };
    let open_request_count = performance.get_open_requests().len();
    let is_selection = if step.keyboard {
        activate(session, &target, wait).await?
    } else {
        let count = if step.twice { ClickCount::DoubleUnlessSelecting } else { ClickCount::Single };
        click(session, &target, count, wait).await?.is_some_and(|clicked| clicked.is_selection)
    };
    let confirm_button = GetFieldState { target: Control::Submit.into() };
    let needs_confirmation = is_selection
        && session.call(&confirm_button, Wait::AtMost(CONFIRM_BUTTON_TIMEOUT)).await?.is_passed()
        && performance.get_open_requests().len() == open_request_count;
    if !needs_confirmation {
        return Ok(());
    }
    if step.keyboard {
        return activate(session, &Control::Submit.into(), wait).await.map(drop);
    }
    let count = if step.twice { ClickCount::Double } else { ClickCount::Single };
    click(session, &Control::Submit.into(), count, wait).await.map(drop)
}
