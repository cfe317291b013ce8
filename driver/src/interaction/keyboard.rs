//! Reaching and operating controls by keyboard.

use understudy_scenarios::page::Target;

use super::PageSession;
use crate::BrowserError;
use crate::executor::{StepError, StepResult};
use crate::probe::protocol::{Assertion, FinishTrial, GetNextTabKey, Operation, ProbeResult, TabStep, WaitForFrame};
use crate::wait::Wait;

const MAX_TAB_PRESSES: usize = 200;
/// After this many runs of the same key, the focus has passed the target twice in each direction.
const MAX_KEY_RUNS: usize = 5;

/// Ends a trial with `operation`. A page may report a blocked write as an error, which is not its fault.
pub(super) async fn finish_trial(
    session: &mut PageSession<'_>,
    operation: &impl Operation<Output = u32>,
) -> Result<(), BrowserError> {
    if let ProbeResult::Passed { value: 1.. } = session.call(operation, Wait::NONE).await? {
        session.call(&WaitForFrame {}, Wait::Optional).await?;
        let were_errors_expected = std::mem::replace(&mut session.page_errors.are_errors_expected, true);
        session.collect_page_errors().await?;
        session.page_errors.are_errors_expected = were_errors_expected;
    }
    Ok(())
}

/// Presses a key for which the probe has started a trial.
pub(super) async fn press_trial_key(session: &mut PageSession<'_>, key: &str) -> Result<(), BrowserError> {
    session.page.input().press_keys(&[key]).await?;
    finish_trial(session, &FinishTrial {}).await
}

/// Moves the focus to `target`, and returns whether it is a control that only selects.
pub(crate) async fn tab_to(session: &mut PageSession<'_>, target: &Target, wait: Wait) -> StepResult<bool> {
    let mut pressed_keys = Vec::new();
    session.collect_page_errors().await?;
    for _ in 0..MAX_TAB_PRESSES {
        match session.require(&GetNextTabKey { target: target.into() }, wait).await? {
            TabStep::Focused { is_selection } => return Ok(is_selection),
            TabStep::Press { key, is_exit_test } => {
                press_trial_key(session, &key).await?;
                pressed_keys.extend((!is_exit_test).then_some(key));
            }
        }
        if pressed_keys.chunk_by(String::eq).count() >= MAX_KEY_RUNS {
            break;
        }
    }
    let focus = session.assert(&Assertion::Focus { target: target.into() }, Wait::NONE).await?;
    let error = focus
        .into_result()
        .err()
        .map_or_else(|| StepError::failed("the target to have the focus", ""), StepError::from);
    match error {
        StepError::Failed(_) => {
            Err(error.edit_failure(|failure| failure.actual = "the Tab key does not reach it".to_owned()))
        }
        _ => Err(error),
    }
}

/// Operates `target` by keyboard alone, and returns whether it is a control that only selects.
pub(super) async fn activate(session: &mut PageSession<'_>, target: &Target, wait: Wait) -> StepResult<bool> {
    session.assert(&Assertion::Named { target: target.into() }, wait).await?.into_result()?;
    let is_selection = tab_to(session, target, wait).await?;
    session.page.input().press_keys(&[if is_selection { "Space" } else { "Enter" }]).await?;
    Ok(is_selection)
}
