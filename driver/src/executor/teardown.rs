//! Restores what a check has changed in the app: open requests, settings and the composer's draft.

use std::time::Instant;

use understudy_peer::UserRequestKind;
use understudy_scenarios::page::{Choose, Control, Target};

use super::setup::load_page;
use super::{StepError, StepResult, StepRunner};
use crate::interaction::PageSession;
use crate::interaction::choice::choose;
use crate::interaction::pointer::{ClickCount, click_and_notify};
use crate::probe::protocol::{
    FinishTrial, GetFieldState, GetSettingState, Setting, SettingState, TakeMissedTarget, WaitForFlush, WaitForFrame,
};
use crate::wait::Wait;

#[derive(Debug)]
struct SettingChange {
    target: Target,
    /// `None` for a toggle that does not expose its state, which an even `toggle_count` restores.
    original_state: Option<SettingState>,
    toggle_count: usize,
}

#[derive(Debug, Default)]
pub(super) struct SettingChanges(Vec<SettingChange>);

impl SettingChanges {
    pub fn record_toggle(&mut self, target: &Target, setting: &Setting) {
        let target = Target { optional: false, ..target.clone() };
        match self.0.iter_mut().find(|change| change.target == target) {
            Some(change) => change.toggle_count += 1,
            None => self.0.push(SettingChange { target, original_state: setting.state.clone(), toggle_count: 1 }),
        }
    }
}

/// Rejects the open permission requests in the page, for an app that cannot be restarted to drop them.
pub(super) async fn reject_open_requests(session: &mut PageSession<'_>) -> StepResult {
    let performance = &session.check.performance;
    let rejection = Choose { option: "reject_once".to_owned(), ..Choose::default() };
    for request in
        performance.get_open_requests().iter().take_while(|it| matches!(it.kind, UserRequestKind::Permission { .. }))
    {
        choose(session, &rejection, Wait::Required).await?;
        let start_time = Instant::now();
        while performance.get_open_requests().contains(request) && start_time.elapsed() < session.get_timeout() {
            session.call(&WaitForFrame {}, Wait::Optional).await?;
        }
    }
    Ok(())
}

/// Restores the settings and the draft, and emits a note for each that cannot be restored.
pub(super) async fn restore_app_state(runner: &mut StepRunner<'_>) {
    let check = runner.session.check;
    let report_failure =
        |subject: String| check.emit_note(format!("`{}` could not restore {subject}", check.scenario.id));
    let SettingChanges(changes) = std::mem::take(&mut runner.setting_changes);
    let draft = runner.composer.get_original_draft().map(str::to_owned);
    // Nothing of the user's is lost if the check's own text stays in an app that the run has started.
    let draft = draft.filter(|draft| !draft.is_empty() || !runner.app.is_managed());
    if (!changes.is_empty() || draft.is_some()) && !runner.infrastructure.is_browser_lost {
        // If this fails, so does each restoration, which is reported.
        _ = unblock_writes(&mut runner.session).await;
    }
    for mut change in changes.into_iter().rev() {
        if !try_restore(runner, async |runner| restore_setting(&mut runner.session, &mut change).await).await {
            let Target { ui, text, css, field, .. } = change.target;
            let name = ui.map(|ui| ui.to_string()).or(text).or(field).or(css).unwrap_or_default();
            report_failure(format!("the setting `{name}`; check it in the app"));
        }
    }
    let Some(draft) = draft else { return };
    if !draft.is_empty() {
        if !try_restore(runner, async |runner| restore_draft(runner, &draft).await).await {
            report_failure(format!("the composer's draft, which was: {draft}"));
        }
    } else if !runner.infrastructure.is_browser_lost {
        _ = restore_draft(runner, "").await;
    }
}

/// A check that ends early may leave the page offline, or in the middle of a trial or of a watched click.
async fn unblock_writes(session: &mut PageSession<'_>) -> StepResult {
    if session.page.is_offline() {
        session.page.set_offline(false).await?;
    }
    session.require(&FinishTrial {}, Wait::NONE).await?;
    session.require(&TakeMissedTarget {}, Wait::NONE).await.map(drop)
}

/// Returns whether `restore` succeeds. The check may have left a dialog open or the page broken, so a second attempt is
/// made on a newly loaded page.
async fn try_restore(
    runner: &mut StepRunner<'_>,
    mut restore: impl AsyncFnMut(&mut StepRunner<'_>) -> StepResult,
) -> bool {
    if runner.infrastructure.is_browser_lost {
        return false;
    }
    restore(runner).await.is_ok()
        || (runner.session.page.reset().await.is_ok()
            && load_page(runner).await.is_ok()
            && restore(runner).await.is_ok())
}

async fn restore_setting(session: &mut PageSession<'_>, change: &mut SettingChange) -> StepResult {
    let query = GetSettingState { target: (&change.target).into() };
    let is_restored = match &change.original_state {
        Some(_) => session.require(&query, Wait::Optional).await? == change.original_state,
        None => change.toggle_count.is_multiple_of(2),
    };
    if !is_restored {
        let target = match &change.original_state {
            Some(SettingState::Selection(label)) => Target { text: Some(label.clone()), ..Target::default() },
            Some(SettingState::Toggle(_)) | None => change.target.clone(),
        };
        click_and_notify(session, &target, ClickCount::Single, Wait::Optional, |_| change.toggle_count += 1).await?;
    }
    wait_until_saved(session).await?;
    if change.original_state.is_some() && session.require(&query, Wait::Optional).await? != change.original_state {
        return Err(StepError::failed("the setting to have its original state", "it does not"));
    }
    Ok(())
}

async fn restore_draft(runner: &mut StepRunner<'_>, draft: &str) -> StepResult {
    let session = &mut runner.session;
    let composer = session.require(&GetFieldState { target: Control::Composer.into() }, Wait::NONE).await?;
    if composer.draft.trim() == draft {
        return Ok(());
    }
    // The page may have loaded the user's draft late, or switched to a conversation that has its own.
    if !runner.composer.is_known_text(&composer.draft) {
        return Err(StepError::failed("the composer to hold only the check's text", "it holds another draft"));
    }
    runner.composer.clear(session, Wait::Optional).await?;
    if !draft.is_empty() {
        session.page.input().insert_text(draft).await?;
    }
    wait_until_saved(session).await
}

/// An app saves a change after a debounce, which leaving the page would cancel.
async fn wait_until_saved(session: &mut PageSession<'_>) -> StepResult {
    session.activity.has_user_acted = true;
    session.require(&WaitForFlush {}, Wait::Required).await
}
