//! Page steps that do something. Assertions are passed on to `assertions.rs`.

use understudy_scenarios::PageStep;
use understudy_scenarios::page::{Control, Reach, Size, Target};

use super::agent_steps::record_prompt_arrival;
use super::assertions::{evaluate_assertion, wait_for_assertion};
use super::{StepError, StepMode, StepResult, StepRunner};
use crate::interaction::disclosure::{Reachability, reveal_text};
use crate::interaction::frames::enter_composer_frame;
use crate::interaction::pointer::{self, ClickCount};
use crate::interaction::{PageSession, choice, keyboard, scroll};
use crate::live::{attend_turn, evaluate_turn};
use crate::probe::protocol::{AssertNoStaleContent, Assertion, ClickTarget, WaitForFrame, WaitForViewportWidth};
use crate::wait::Wait;

/// After a navigation, a composer is waited for this many grace periods. Later steps say whether it has to exist.
const COMPOSER_GRACE_COUNT: u32 = 4;

/// Whether `step` may switch the page to another conversation, or make the app end its agent.
pub(super) fn may_leave_conversation(step: &PageStep) -> bool {
    matches!(step, PageStep::Click(_) | PageStep::Offline(_) | PageStep::Reload | PageStep::Window(_))
}

pub(super) async fn run_page_step(runner: &mut StepRunner<'_>, step: &PageStep, mode: StepMode) -> StepResult {
    use PageStep::*;
    if may_leave_conversation(step) {
        runner.stale_content.check_once(&mut runner.session, runner.app).await?;
    }
    let StepRunner { session, composer, .. } = runner;
    let wait = mode.wait;
    let user_action = match step {
        See(_) | NotSee(_) | Order(_) | Styled(_) | Look(_) | Idle | Contrast(_) | Link(_) | Present(_)
        | Enabled(_) | Named(_) | Focus(_) | Value(_) | Selected(_) | Clipboard(_) | Announced(_) | Measure(_)
        | Fits | Pin(_) | Anchored(_) | Script(_) | Fetched(_) | WithinBudget | Advertised(_) | Passed(_) | Not(_) => {
            return evaluate_assertion(runner, step, wait).await;
        }
        Need(target) => return require_control(session, target).await,
        Skip(skip) => return Err(StepError::Skipped(skip.0.clone())),
        Screenshot(screenshot) => return runner.screenshots.record_step(session, screenshot).await,
        Reach(reach) => return reach_text(session, reach, wait).await,
        Attend(policy) => return attend_turn(runner, policy).await,
        TurnShown => return evaluate_turn(runner).await,

        Send(text) => send_prompt(runner, text, wait).await,
        Type(typing) => composer.type_into_field(session, typing, wait).await,
        Keys(text) => composer.type_keys(session, text).await,
        Press(chords) => session.page.input().press_keys(chords).await.map_err(Into::into),
        Compose(text) => composer.compose(session, text, wait).await,
        Submit(submit) => composer.submit(session, submit, None, wait).await,
        Clear => composer.clear(session, wait).await,
        Choose(choose) => choice::choose(session, choose, wait).await,
        Click(target) => click_target(runner, target, mode).await,
        Hover(target) => pointer::hover(session, target, wait).await,
        TabTo(target) => keyboard::tab_to(session, target, wait).await.map(drop),
        Wheel(wheel) => scroll::scroll_transcript(session, wheel).await,
        Select(text) => pointer::select_text(session, text, wait).await,
        Reload => change_document(session, None).await,
        Window(name) => change_document(session, Some(name)).await,
        Viewport(size) => resize_viewport(session, size).await,
        Scheme(scheme) => session.page.set_color_scheme(*scheme).await.map_err(Into::into),
        Offline(is_offline) => {
            session.expect_page_errors().await?;
            session.page.set_offline(*is_offline).await.map_err(Into::into)
        }
        DenyClipboard => {
            session.expect_page_errors().await?;
            session.page.deny_clipboard_access().await.map_err(Into::into)
        }
    };
    runner.session.activity.has_user_acted = true;
    user_action
}

async fn send_prompt(runner: &mut StepRunner<'_>, text: &str, wait: Wait) -> StepResult {
    let session = &mut runner.session;
    if let Err(error) = runner.composer.send(session, text, wait).await {
        return Err(if session.conversation.has_reached_agent { error } else { error.into_setup_failure() });
    }
    record_prompt_arrival(session)?;
    // On its share of the cores, a page that is still rendering the prompt would be late with the first chunk.
    if session.check.reserves_cores {
        session.call(&WaitForFrame {}, Wait::Optional).await?;
    }
    Ok(())
}

async fn click_target(runner: &mut StepRunner<'_>, target: &Target, mode: StepMode) -> StepResult {
    // An interrupt may arrive while the click is under way.
    let record_change = |clicked: &ClickTarget| {
        if let Some(setting) = clicked.setting.as_ref().filter(|_| mode.is_restored) {
            runner.setting_changes.record_toggle(target, setting);
        }
    };
    pointer::click_and_notify(&mut runner.session, target, ClickCount::Single, mode.wait, record_change).await.map(drop)
}

/// Switches to the window called `window_name`, or reloads if that is `None`.
async fn change_document(session: &mut PageSession<'_>, window_name: Option<&str>) -> StepResult {
    let was_in_frame = session.page.is_in_frame();
    // The response has the last paints of this document.
    session.call(&AssertNoStaleContent {}, Wait::NONE).await?;
    session.latency.record_interference();
    // A page may log that its requests are aborted as it unloads. One in a new window may navigate to its own URL.
    let were_errors_expected = session.page_errors.are_errors_expected;
    session.expect_page_errors().await?;
    if let Some(name) = window_name {
        session.page.switch_to_window(name).await?;
    } else {
        session.page.reload().await?;
        session.collect_page_errors().await?;
        session.page_errors.are_errors_expected = were_errors_expected;
    }
    session.activity.has_user_acted = true;
    if was_in_frame {
        enter_composer_frame(session).await?;
    } else {
        let wait = Wait::AtMost(session.get_grace() * COMPOSER_GRACE_COUNT);
        session.assert(&Assertion::Present { target: Control::Composer.into() }, wait).await?;
    }
    session.collect_page_errors().await?;
    session.page_errors.are_errors_expected = were_errors_expected;
    Ok(())
}

async fn resize_viewport(session: &mut PageSession<'_>, size: &Size) -> StepResult {
    let was_in_frame = session.page.is_in_frame();
    session.page.set_viewport(size).await?;
    session.page.exit_all_frames().await?;
    let resized = session.call(&WaitForViewportWidth { width: size.width }, Wait::Required).await?;
    resized.into_result().map_err(|failure| StepError::Inconclusive(failure.into()))?;
    // The chat's frame has moved.
    if was_in_frame {
        enter_composer_frame(session).await?;
    }
    Ok(())
}

/// Runs a `need` step. A control that the configuration names has to exist; any other causes a skip if it does not.
async fn require_control(session: &mut PageSession<'_>, target: &Target) -> StepResult {
    let is_configured =
        target.ui.is_some_and(|ui| ui != Control::Composer && session.check.config.ui.contains_key(&ui));
    let wait = if is_configured { Wait::Required } else { Wait::Optional };
    let result = session.assert(&Assertion::Enabled { target: target.into() }, wait).await?;
    let is_skippable = !is_configured && !result.is_inconclusive();
    let hint =
        target.ui.filter(|_| result.is_missing()).map(|ui| format!(" (`ui.{ui}` can name it)")).unwrap_or_default();
    match result.into_result() {
        Err(failure) if is_skippable => {
            Err(StepError::skipped(format!("it needs {}{hint}, but {}", failure.expected, failure.actual)))
        }
        result => Ok(result.map(drop)?),
    }
}

async fn reach_text(session: &mut PageSession<'_>, step: &Reach, wait: Wait) -> StepResult {
    let Reachability::NotShown { writing_controls } = reveal_text(session, step).await? else { return Ok(()) };
    let result = wait_for_assertion(session, &Assertion::see(&step.text), wait).await;
    let Err(StepError::Failed(mut failure)) = result else { return result.map(drop) };
    failure.expected += ", at most behind a disclosure";
    if !writing_controls.is_empty() {
        let names = writing_controls.join("\", \"");
        failure.actual += &format!(
            "; a click on \"{names}\" sends data, which the bot blocked (set `ui.reveal` if that is the disclosure)"
        );
    }
    Err(StepError::Failed(failure))
}
