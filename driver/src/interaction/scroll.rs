//! Scrolling with the wheel.

use std::time::Instant;

use understudy_scenarios::page::{Edge, Wheel};

use super::PageSession;
use crate::executor::{StepError, StepResult};
use crate::probe::protocol::{
    Assertion, GetScrollState, InView, Operation, Point, ScrollState, TextAssertion, WheelInput,
};
use crate::wait::Wait;

/// Each turn moves one scroll container, and a virtualised list may move the target again.
const MAX_WHEEL_TURNS: usize = 40;
/// A list that measures its rows as they are rendered grows while it is scrolled.
const MAX_SCROLLS_TO_EDGE: usize = 8;
/// Scroll positions are fractional, so a smaller distance counts as none.
const EDGE_TOLERANCE_PX: f64 = 2.0;
const MIN_MOVEMENT_PX: f64 = 1.0;
/// Makes sure that a scroll to an edge arrives there.
const OVERSHOOT_PX: f64 = 50.0;
/// A transcript with a smaller scroll range has not dropped any content.
const MIN_SEARCH_RANGE_PX: f64 = 50.0;
const MAX_SEARCH_SCROLLS: usize = 40;
/// Consecutive views of a search overlap, so that no line is cut in both.
const SEARCH_STEP_SHARE: f64 = 0.7;
/// A view this close to the bottom was following the newest text.
const FOLLOWING_DISTANCE_PX: f64 = 120.0;

async fn turn_wheel(session: &mut PageSession<'_>, WheelInput { x, y, delta_x, delta_y }: WheelInput) -> StepResult {
    session.latency.record_interference();
    session.has_stray_pointer = true;
    session.activity.record_activity();
    Ok(session.page.input().turn_wheel(Point { x, y }, delta_x, delta_y).await?)
}

/// Repeats `operation`, turning the wheel as it asks, until its target is in view.
pub(super) async fn scroll_into_view<T>(
    session: &mut PageSession<'_>,
    operation: &impl Operation<Output = InView<T>>,
    wait: Wait,
) -> StepResult<T> {
    for _ in 0..MAX_WHEEL_TURNS {
        match session.require(operation, wait).await? {
            InView::Ready(target) => return Ok(target),
            InView::NeedsScroll(wheel_turn) => turn_wheel(session, wheel_turn).await?,
        }
    }
    Err(StepError::failed("to bring the target into view", "the wheel does not get it there"))
}

/// Waits until the transcript has stopped scrolling. `None` if nothing scrolls.
async fn get_scroll_state(session: &mut PageSession<'_>) -> StepResult<Option<ScrollState>> {
    session.require(&GetScrollState { captures_controls: false }, Wait::Required).await
}

async fn scroll_by(session: &mut PageSession<'_>, from: ScrollState, delta_y: f64) -> StepResult<Option<ScrollState>> {
    let Point { x, y } = from.wheel_point;
    turn_wheel(session, WheelInput { x, y, delta_x: 0.0, delta_y }).await?;
    get_scroll_state(session).await
}

pub(crate) async fn scroll_to_edge(session: &mut PageSession<'_>, edge: Edge) -> StepResult {
    let mut current = get_scroll_state(session).await?;
    for _ in 0..MAX_SCROLLS_TO_EDGE {
        let Some(state) = current else { break };
        let distance = if edge == Edge::Top { -state.up_px } else { state.down_px };
        if distance.abs() < EDGE_TOLERANCE_PX {
            break;
        }
        current = scroll_by(session, state, distance + OVERSHOOT_PX * distance.signum()).await?;
    }
    Ok(())
}

/// Runs a `wheel` step.
pub(crate) async fn scroll_transcript(session: &mut PageSession<'_>, step: &Wheel) -> StepResult {
    if let Some(edge) = step.to {
        return scroll_to_edge(session, edge).await;
    }
    let delta_y = f64::from(step.down.unwrap_or(0)) - f64::from(step.up.unwrap_or(0));
    let to_error = |actual| StepError::failed("the conversation to scroll under the wheel", actual);
    let before = session.require(&GetScrollState { captures_controls: true }, Wait::Required).await?;
    let before = before.ok_or_else(|| to_error("nothing around its text scrolls"))?;
    let mut after = scroll_by(session, before, delta_y).await?.unwrap_or(before);
    let available_distance = if delta_y < 0.0 { before.up_px } else { before.down_px };
    let has_moved = |after: ScrollState| {
        (after.down_px - before.down_px).abs() >= MIN_MOVEMENT_PX
            || (after.up_px - before.up_px).abs() >= MIN_MOVEMENT_PX
    };
    let start_time = Instant::now();
    // A smooth scroll may not have begun when the position is first read as stable.
    while available_distance > EDGE_TOLERANCE_PX && !has_moved(after) {
        if start_time.elapsed() > session.get_grace() {
            return Err(to_error("it stays where it was, or is pulled back at once"));
        }
        after = get_scroll_state(session).await?.unwrap_or(before);
    }
    Ok(())
}

/// Scrolls from the end of the transcript to its start, and returns whether `assertion` passed on the way. The texts of
/// a `see` may each pass at a different position.
pub(crate) async fn search_by_scrolling(session: &mut PageSession<'_>, assertion: &Assertion) -> StepResult<bool> {
    let start = get_scroll_state(session).await?;
    let Some(start) = start.filter(|state| state.up_px + state.down_px > MIN_SEARCH_RANGE_PX) else {
        return Ok(false);
    };
    let mut remaining = split_by_text(assertion);
    scroll_to_edge(session, Edge::Bottom).await?;
    for _ in 0..MAX_SEARCH_SCROLLS {
        for assertion in std::mem::take(&mut remaining) {
            if !session.assert(&assertion, Wait::NONE).await?.is_passed() {
                remaining.push(assertion);
            }
        }
        let Some(state) = get_scroll_state(session).await? else { break };
        if remaining.is_empty() || state.up_px <= MIN_MOVEMENT_PX {
            break;
        }
        scroll_by(session, state, -state.height_px * SEARCH_STEP_SHARE).await?;
    }
    // Later steps may rely on a view that was following the newest text to continue doing so.
    if start.down_px < FOLLOWING_DISTANCE_PX {
        scroll_to_edge(session, Edge::Bottom).await?;
    }
    Ok(remaining.is_empty())
}

fn split_by_text(assertion: &Assertion) -> Vec<Assertion> {
    if let Assertion::See(query) = assertion
        && query.pattern.is_none()
    {
        let to_assertion = |text: &String| Assertion::See(TextAssertion { text: vec![text.clone()], ..query.clone() });
        return query.text.iter().map(to_assertion).collect();
    }
    vec![assertion.clone()]
}
