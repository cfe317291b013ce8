//! Clicking, hovering and dragging.

use understudy_scenarios::page::Target;

use super::PageSession;
use super::choice::reveal_choice;
use super::disclosure::EXPANSION_TIMEOUT;
use super::scroll::scroll_into_view;
use crate::BrowserError;
use crate::executor::{StepError, StepResult};
use crate::probe::protocol::{
    Assertion, ClickTarget, DragRange, LocateClickTarget, LocateTextRange, Point, ProbeResult, TakeMissedTarget,
};
use crate::wait::Wait;

/// A target that moves away before each of this many clicks cannot be clicked by a person either.
const MAX_CLICK_ATTEMPTS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ClickCount {
    Single,
    Double,
    /// Double, except on a control that only selects, where the confirming click is doubled instead.
    DoubleUnlessSelecting,
}

/// Scrolls `target` into view. `None` if it is optional and absent.
async fn locate(
    session: &mut PageSession<'_>,
    target: &Target,
    will_click: bool,
    wait: Wait,
) -> StepResult<Option<ClickTarget>> {
    if target.optional {
        let result =
            session.assert(&Assertion::Enabled { target: target.into() }, Wait::AtMost(EXPANSION_TIMEOUT)).await?;
        if !result.is_passed() && !result.is_inconclusive() {
            return Ok(None);
        }
    } else {
        reveal_choice(session, target, wait).await?;
    }
    scroll_into_view(session, &LocateClickTarget { target: target.into(), will_click }, wait).await.map(Some)
}

pub(super) async fn click_point(
    session: &mut PageSession<'_>,
    point: Point,
    is_double: bool,
) -> Result<(), BrowserError> {
    session.has_stray_pointer = true;
    session.activity.record_activity();
    session.page.input().click(point, is_double).await
}

/// Whether the last watched click or Enter missed its target, and so was withheld from the page.
pub(super) async fn has_missed_target(session: &mut PageSession<'_>) -> Result<bool, BrowserError> {
    Ok(matches!(session.call(&TakeMissedTarget {}, Wait::NONE).await?, ProbeResult::Passed { value: true }))
}

/// Clicks `target`, again if the page has changed under the pointer. `None` if it is optional and absent.
pub(crate) async fn click(
    session: &mut PageSession<'_>,
    target: &Target,
    count: ClickCount,
    wait: Wait,
) -> StepResult<Option<ClickTarget>> {
    click_and_notify(session, target, count, wait, |_| {}).await
}

/// Like [`click`]. `on_toggle` is called before each click is sent, and again if that click was withheld from the page.
pub(crate) async fn click_and_notify(
    session: &mut PageSession<'_>,
    target: &Target,
    count: ClickCount,
    wait: Wait,
    mut on_toggle: impl FnMut(&ClickTarget),
) -> StepResult<Option<ClickTarget>> {
    for _ in 0..MAX_CLICK_ATTEMPTS {
        let Some(located) = locate(session, target, true, wait).await? else { return Ok(None) };
        let is_double =
            count == ClickCount::Double || (count == ClickCount::DoubleUnlessSelecting && !located.is_selection);
        session.activity.has_user_acted = true;
        on_toggle(&located);
        click_point(session, located.point, is_double).await?;
        if has_missed_target(session).await? {
            on_toggle(&located);
            continue;
        }
        if let Some(option_index) = located.option_index {
            let keys = [vec!["Home"], vec!["ArrowDown"; option_index], vec!["Enter"]].concat();
            session.page.input().press_keys(&keys).await?;
        }
        return Ok(Some(located));
    }
    Err(StepError::failed("the target to stay under the pointer", "it has moved away at every click"))
}

pub(crate) async fn hover(session: &mut PageSession<'_>, target: &Target, wait: Wait) -> StepResult {
    if let Some(located) = locate(session, target, false, wait).await? {
        session.page.input().move_pointer(located.point).await?;
        session.has_stray_pointer = false;
    }
    Ok(())
}

/// Moves the pointer off whatever it last clicked, so that hover styles do not affect an appearance.
pub(crate) async fn park_stray_pointer(session: &mut PageSession<'_>) -> Result<(), BrowserError> {
    if std::mem::take(&mut session.has_stray_pointer) {
        session.page.input().park_pointer().await?;
    }
    Ok(())
}

pub(crate) async fn select_text(session: &mut PageSession<'_>, text: &str, wait: Wait) -> StepResult {
    let DragRange { from, to } = scroll_into_view(session, &LocateTextRange { text: text.to_owned() }, wait).await?;
    Ok(session.page.input().drag(from, to).await?)
}
