//! Detects the conversation of an earlier check in the page.

use std::time::Instant;

use crate::BrowserError;
use crate::app::AppInstance;
use crate::interaction::PageSession;
use crate::probe::protocol::{AssertNoStaleContent, WaitForFrame};
use crate::wait::Wait;

/// A page may render its old conversation later than its composer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum StaleContentGuard {
    /// Stale content has been dealt with, or the check itself may have opened it.
    #[default]
    Inactive,
    /// None was there when the check started, and none was waited for.
    Watching,
    /// Some appeared after the check started, so the attempt has to be repeated.
    Triggered,
}

impl StaleContentGuard {
    /// Returns whether a newly loaded page shows stale content. It is waited for if the UI is known to reopen its last
    /// conversation, and once to find that out if the attempt cannot be repeated.
    pub async fn check_new_page(
        &mut self,
        session: &mut PageSession<'_>,
        app: &AppInstance,
    ) -> Result<bool, BrowserError> {
        let profile = session.check.profile;
        // Only a restart is sure to undo an attempt, and a real agent's turn costs too much to run twice.
        let can_retry = app.is_managed() && session.check.options.agent.is_none();
        let may_reopen = profile.reopens_conversation.get().unwrap_or(!can_retry);
        let is_expected = may_reopen && (app.has_received_reply || profile.survives_restart.get());
        let start_time = Instant::now();
        let mut is_shown = has_stale_content(session).await?;
        while !is_shown && is_expected && start_time.elapsed() <= session.get_grace() {
            session.call(&WaitForFrame {}, Wait::Optional).await?;
            is_shown = has_stale_content(session).await?;
        }
        if is_shown || (is_expected && profile.reopens_conversation.get().is_none()) {
            profile.reopens_conversation.set(Some(is_shown));
        }
        let is_watching = can_retry && profile.reopens_conversation.get() != Some(true);
        *self = if is_watching { Self::Watching } else { Self::Inactive };
        Ok(is_shown)
    }

    /// Looks for stale content that has appeared since the check started. Only the first call counts: once the check
    /// has left its conversation, what the page shows is for the check to judge.
    pub async fn check_once(
        &mut self,
        session: &mut PageSession<'_>,
        app: &mut AppInstance,
    ) -> Result<(), BrowserError> {
        if *self != Self::Watching {
            return Ok(());
        }
        if has_stale_content(session).await? {
            session.check.profile.reopens_conversation.set(Some(true));
            app.has_received_reply = true;
            *self = Self::Triggered;
        } else {
            *self = Self::Inactive;
        }
        Ok(())
    }
}

pub(super) async fn has_stale_content(session: &mut PageSession<'_>) -> Result<bool, BrowserError> {
    let result = session.call(&AssertNoStaleContent {}, Wait::NONE).await?;
    Ok(!result.is_passed() && !result.is_inconclusive())
}
