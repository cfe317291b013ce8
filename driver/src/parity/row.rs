//! Classifies how the UI renders the feature of one row.

use understudy_artifacts::{EventKind, Screenshot, Support};
use understudy_scenarios::parity::{Native, Row};
use understudy_scenarios::{Step, StepKind};

use super::control::measure_control_turn;
use super::turn::{
    begin_turn, end_turn, expand_next_disclosure, has_passed, observe, send_turn_end, wait_until_processed,
};
use crate::executor::{StepError, StepMode, StepResult, StepRunner};
use crate::interaction::disclosure::{DisclosureSearch, EXPANSION_TIMEOUT, MAX_NESTED_DISCLOSURES};
use crate::probe::protocol::{ClassifyRendering, LocateParityCrop, ParityQuery, SupportLevel};
use crate::wait::Wait;

struct RowResult {
    support: Support,
    screenshot: Option<Screenshot>,
}

/// Adds a row to the parity table. One that cannot be classified becomes a part with the reason.
pub(crate) async fn run_parity_row(runner: &mut StepRunner<'_>, row: &Row) -> StepResult {
    let part_name = format!("{}-{}", row.group, row.name[0]).replace([' ', '/', '$'], "-");
    let mut result = classify_row(runner, row, &part_name).await;
    if runner.session.conversation.has_reached_agent
        && matches!(result, Err(StepError::Failed(_) | StepError::Inconclusive(_)))
    {
        // An earlier row may have left the page unusable.
        has_passed(send_turn_end(runner).await)?;
        runner.reopen_page().await?;
        result = classify_row(runner, row, &part_name).await;
    }
    if matches!(result, Ok(RowResult { support: Support::Gap, .. }))
        && let Some(error) = runner.detect_infrastructure_failure().await
    {
        return Err(error.into());
    }
    let part_result = match result {
        Ok(RowResult { support, screenshot }) => {
            for name in row.name.iter().cloned() {
                let event =
                    EventKind::Parity { group: row.group.clone(), name, support, screenshot: screenshot.clone() };
                runner.session.check.events.emit(event);
            }
            Ok(())
        }
        Err(error) if error.aborts_check() => return Err(error),
        Err(StepError::Failed(failure)) => Err(StepError::Inconclusive(failure)),
        Err(error) => Err(error),
    };
    runner.record_part(&part_name, false, part_result).await;
    end_turn(runner).await
}

async fn classify_row(runner: &mut StepRunner<'_>, row: &Row, name: &str) -> StepResult<RowResult> {
    let check = runner.session.check;
    // The control turn comes first, because the client's capabilities are known only after a prompt.
    let control = measure_control_turn(runner, row).await;
    let is_unadvertised = |step: &Step| matches!(&step.kind, StepKind::Agent(step) if check.require_capabilities(step.get_required_capability().as_slice()).is_err());
    if row.after.iter().chain(&row.steps).any(is_unadvertised) {
        return Ok(RowResult { support: Support::NotOffered, screenshot: None });
    }
    let control = control?;
    let query = ParityQuery { ignored_signatures: control.during_turn, ..begin_turn(runner, row).await? };
    let is_served = has_passed(runner.run_steps(&row.steps, StepMode::NORMAL).await)?;
    wait_until_processed(runner, &query.closing_marker).await?;
    if row.native == Native::Served {
        observe(&mut runner.session, &ClassifyRendering { query: query.clone() }, Wait::NONE).await?;
        let support = if is_served { Support::Native } else { Support::Gap };
        return Ok(RowResult { support, screenshot: Some(take_cropped_screenshot(runner, &query, name).await?) });
    }
    let mut best = RowResult { support: Support::Gap, screenshot: None };
    let can_look_after_turn =
        check.performance.get_open_requests().is_empty() && !query.counts_removals && check.performance.is_turn_open();
    best.improve(runner, &query, if can_look_after_turn { Wait::NONE } else { Wait::Optional }, name).await?;
    let mut search = DisclosureSearch::among_untried(MAX_NESTED_DISCLOSURES);
    let may_be_collapsed = !row.shows.is_empty() || !row.against.is_empty();
    while may_be_collapsed
        && best.support == Support::Gap
        && expand_next_disclosure(&mut runner.session, &mut search, &query).await?
    {
        best.improve(runner, &query, Wait::AtMost(EXPANSION_TIMEOUT), name).await?;
    }
    if can_look_after_turn && best.support != Support::Native {
        end_turn(runner).await?;
        has_passed(runner.run_steps(&row.reveal, StepMode::NORMAL).await)?;
        let query = ParityQuery { ignored_signatures: control.after_turn, ..query.clone() };
        best.improve(runner, &query, Wait::AtMost(runner.session.get_grace() / 2), name).await?;
    }
    if best.screenshot.is_none() {
        best.screenshot = Some(take_cropped_screenshot(runner, &query, name).await?);
    }
    // The result stands even if these steps fail. If they leave the page unusable, the next row reloads it.
    if let Err(error @ StepError::Driver(_)) = runner.run_steps(&row.settle, StepMode::NORMAL).await {
        return Err(error);
    }
    Ok(best)
}

impl RowResult {
    /// Classifies what is rendered now, and keeps that if it is better.
    async fn improve(
        &mut self,
        runner: &mut StepRunner<'_>,
        query: &ParityQuery,
        wait: Wait,
        name: &str,
    ) -> StepResult {
        let operation = ClassifyRendering { query: query.clone() };
        let mut form = observe(&mut runner.session, &operation, wait).await?;
        if wait != Wait::NONE && matches!(form, None | Some(SupportLevel::Gap)) {
            form = observe(&mut runner.session, &operation, Wait::NONE).await?;
        }
        let support = match form.ok_or_else(|| StepError::failed("the page to become stable", "it keeps changing"))? {
            SupportLevel::Native => Support::Native,
            SupportLevel::Fallback => Support::Fallback,
            SupportLevel::Gap => Support::Gap,
        };
        if support < self.support {
            *self = Self { support, screenshot: Some(take_cropped_screenshot(runner, query, name).await?) };
        }
        Ok(())
    }
}

async fn take_cropped_screenshot(
    runner: &mut StepRunner<'_>,
    query: &ParityQuery,
    name: &str,
) -> StepResult<Screenshot> {
    let session = &mut runner.session;
    let crop = observe(session, &LocateParityCrop { query: query.clone() }, Wait::NONE).await?.flatten();
    let screenshot = runner.screenshots.capture(session, name, &[], &[]).await?;
    Ok(Screenshot { crop: crop.map(|edges| session.page.to_screenshot_rect(&edges)), ..screenshot })
}
