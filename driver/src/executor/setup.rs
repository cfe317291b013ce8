//! From a blank page to the empty composer of a conversation that has nothing of an earlier check.

use std::time::{Duration, Instant};

use understudy_artifacts::StepRole;
use understudy_peer::ConnectionStats;
use understudy_scenarios::page::{Control, Target};

use super::stale_content::has_stale_content;
use super::{StepError, StepMode, StepResult, StepRunner};
use crate::config::expand_typed_text;
use crate::interaction::PageSession;
use crate::interaction::frames::enter_composer_frame;
use crate::interaction::pointer::{ClickCount, click};
use crate::probe::protocol::{AssertNoStaleContent, GetFieldState};
use crate::wait::Wait;
use crate::{BrowserError, SetupStage, get_typed_text};

/// A proxy may respond shortly before the server behind it does, and gives no event when that changes.
const LOAD_RETRY_INTERVAL: Duration = Duration::from_millis(100);
const FIRST_ERROR_STATUS: u16 = 400;

pub(super) async fn open_conversation(runner: &mut StepRunner<'_>) -> StepResult {
    load_page(runner).await?;
    if runner.stale_content.check_new_page(&mut runner.session, runner.app).await? {
        leave_stale_conversation(runner).await?;
    }
    // A saved draft may have loaded meanwhile.
    let composer = runner.session.require(&GetFieldState { target: Control::Composer.into() }, Wait::Required).await?;
    runner.composer.stash_draft(&mut runner.session, &composer.draft).await
}

/// Clicks New chat, and if that does not help, restarts the app.
async fn leave_stale_conversation(runner: &mut StepRunner<'_>) -> StepResult {
    let session = &mut runner.session;
    let check = session.check;
    // Steps under `open` that do not start a conversation may still be followed by the usual way to start one.
    let may_click =
        check.config.open.is_empty() || check.config.ui.contains_key(&Control::NewChat) || !runner.app.is_managed();
    let new_chat = Target { optional: true, ..Control::NewChat.into() };
    if may_click && click(session, &new_chat, ClickCount::Single, Wait::Required).await?.is_some() {
        session.call(&AssertNoStaleContent {}, Wait::Optional).await?;
        enter_composer_frame(session).await?.into_result()?;
    }
    if runner.app.is_managed() && !check.profile.survives_restart.get() && has_stale_content(session).await? {
        session.page.reset().await?;
        check.scheduler.start_process(runner.app.restart()).await?;
        load_page(runner).await?;
        check.profile.survives_restart.set(has_stale_content(&mut runner.session).await?);
    }
    Ok(())
}

/// Loads the app, runs the steps under `open`, and finds the composer.
pub(super) async fn load_page(runner: &mut StepRunner<'_>) -> StepResult {
    let check = runner.session.check;
    let cookies = runner.app.expand_values(&check.config.app.cookies)?;
    let storage = runner.app.expand_values(&check.config.app.storage)?;
    let url = runner.app.get_url()?;
    let start_time = Instant::now();
    let status = loop {
        let result = runner.session.page.load(&url, &cookies, &storage).await;
        let is_transient =
            matches!(result, Ok(502..=504) | Err(BrowserError::LoadFailed(_) | BrowserError::LoadTimeout));
        if !is_transient || start_time.elapsed() >= runner.session.get_timeout() {
            break result?;
        }
        tokio::time::sleep(LOAD_RETRY_INTERVAL).await;
    };
    // Some hosts serve a working single-page app as their error page, so the status alone decides nothing.
    if status < FIRST_ERROR_STATUS {
        check.options.hooks.on_stage_reached(SetupStage::Page, url.path());
        return find_composer(runner).await;
    }
    let advice = match status {
        401 | 403 => "log in with `app.cookies`, `app.storage` or a token in `app.url`",
        404 => "check the path in `app.url`",
        _ => "see the app's output in app.log",
    };
    let actual = format!("the app answered {} with HTTP status {status}; {advice}", url.path());
    find_composer(runner).await.map_err(|error| error.edit_failure(|failure| failure.actual = actual))
}

async fn find_composer(runner: &mut StepRunner<'_>) -> StepResult {
    run_open_steps(runner).await.map_err(|error| {
        error.edit_failure(|failure| failure.expected += " (a step under `open`)").into_setup_failure()
    })?;
    let composer = enter_composer_frame(&mut runner.session).await?.into_result();
    let composer = composer.map_err(|failure| StepError::SetupFailed(failure.into()))?;
    runner.session.check.options.hooks.on_stage_reached(SetupStage::Composer, &composer.description);
    Ok(())
}

/// What these steps type is usually a login, so it is left out of the timeline. The settings that they change stay.
async fn run_open_steps(runner: &mut StepRunner<'_>) -> StepResult {
    for step in &runner.session.check.config.open {
        let expanded = expand_typed_text(step, |text| runner.app.expand_variables(text))?;
        let is_typing = get_typed_text(step).is_some();
        if is_typing {
            runner.log_step(step, StepRole::Action, format!("{}: …", step.key()));
        }
        runner
            .run_steps(&[expanded], StepMode { is_logged: !is_typing, is_restored: false, ..StepMode::NORMAL })
            .await?;
    }
    Ok(())
}

/// A composer may be enabled shortly before the UI has opened its ACP session, and lose a prompt that is sent at once.
/// That delay is longer in a heavy app or on a busy machine, as is `load_time`, the time it took to reach the composer.
pub(super) async fn wait_for_acp_session(session: &PageSession<'_>, before: &ConnectionStats, load_time: Duration) {
    let check = session.check;
    let opens_session = check.profile.opens_session_on_load.get();
    if opens_session == Some(false) {
        return;
    }
    let has_session = |now: &ConnectionStats| now.sessions > before.sessions;
    let expected_delay = session.get_grace().max(load_time).min(session.get_timeout());
    let has_connected =
        check.hub.wait_until(expected_delay / 2, |now| has_session(now) || now.connected > before.connected).await;
    let timeout = if opens_session == Some(true) { session.get_timeout() } else { expected_delay };
    let has_opened = has_connected && check.hub.wait_until(timeout, has_session).await;
    // A check with a handshake of its own says nothing about the UI's usual behaviour.
    if !check.has_custom_handshake() {
        check.profile.opens_session_on_load.set(Some(has_opened));
    }
}
