//! Finds the frame that contains the composer.

use std::time::{Duration, Instant};

use understudy_scenarios::page::Control;

use super::PageSession;
use crate::BrowserError;
use crate::probe::protocol::{FieldState, GetFieldState, ProbeResult};
use crate::wait::Wait;

/// How long one document is searched before its cross-origin frames are.
const DOCUMENT_SEARCH_TIME: Duration = Duration::from_millis(100);
const MAX_FRAME_DEPTH: usize = 3;
/// Two candidates may become one while the page loads, so an ambiguity must last this many grace periods.
const AMBIGUITY_GRACE_COUNT: u32 = 3;

/// Waits for an enabled composer in any frame, and stays in that frame.
pub(crate) async fn enter_composer_frame(
    session: &mut PageSession<'_>,
) -> Result<ProbeResult<FieldState>, BrowserError> {
    let start_time = Instant::now();
    loop {
        session.page.exit_all_frames().await?;
        let is_last_attempt = start_time.elapsed() >= session.get_timeout();
        let result = match search_frame(session, MAX_FRAME_DEPTH).await {
            Err(BrowserError::Navigated(_)) if !is_last_attempt => continue,
            result => result?,
        };
        let is_ambiguous =
            result.is_inconclusive() && start_time.elapsed() > session.get_grace() * AMBIGUITY_GRACE_COUNT;
        if result.is_passed() || is_last_attempt || is_ambiguous {
            return Ok(result);
        }
    }
}

async fn search_frame(
    session: &mut PageSession<'_>,
    remaining_depth: usize,
) -> Result<ProbeResult<FieldState>, BrowserError> {
    let operation = GetFieldState { target: Control::Composer.into() };
    let result = session.call(&operation, Wait::AtMost(DOCUMENT_SEARCH_TIME)).await?;
    if !result.is_missing() || remaining_depth == 0 {
        return Ok(result);
    }
    for frame in session.page.list_cross_origin_frames().await? {
        session.page.enter_frame(frame).await?;
        let inner_result = Box::pin(search_frame(session, remaining_depth - 1)).await?;
        if !inner_result.is_missing() {
            return Ok(inner_result);
        }
        session.page.exit_frame().await?;
    }
    Ok(result)
}
