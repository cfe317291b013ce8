//! Control turns: what the UI renders for a turn without the feature.

use std::time::Duration;

use understudy_scenarios::Step;
use understudy_scenarios::parity::Row;

use super::turn::{begin_turn, end_turn, expand_next_disclosure, observe, wait_until_processed};
use crate::executor::{StepMode, StepResult, StepRunner};
use crate::interaction::PageSession;
use crate::interaction::disclosure::{DisclosureSearch, EXPANSION_TIMEOUT, MAX_NESTED_DISCLOSURES};
use crate::probe::protocol::{CollectSignatures, ParityQuery};
use crate::wait::Wait;

/// Covers a disclosure's animation, whose intermediate states a row must not count as the feature.
const EXPANSION_ANIMATION_TIME: Duration = Duration::from_millis(360);

/// The signatures of what a control turn renders.
#[derive(Clone, Debug)]
pub(super) struct ControlSignatures {
    /// After its steps.
    pub during_turn: Vec<String>,
    /// Those, and the ones after its end.
    pub after_turn: Vec<String>,
}

/// The control turns that have run, each with the steps under `against`. Rows with the same steps share one.
#[derive(Debug, Default)]
pub(crate) struct ControlTurns(Vec<(Vec<Step>, ControlSignatures)>);

/// Runs the control turn of `row`, unless an earlier row has.
pub(super) async fn measure_control_turn(runner: &mut StepRunner<'_>, row: &Row) -> StepResult<ControlSignatures> {
    if let Some((_, signatures)) = runner.control_turns.0.iter().find(|(steps, _)| *steps == row.against) {
        return Ok(signatures.clone());
    }
    let query = begin_turn(runner, &Row::default()).await?;
    runner.run_steps(&row.against, StepMode::NORMAL).await?;
    wait_until_processed(runner, &query.closing_marker).await?;
    let session = &mut runner.session;
    let wait = if session.check.performance.is_turn_open() { Wait::AtMost(EXPANSION_TIMEOUT) } else { Wait::Optional };
    let mut during_turn = collect_signatures(session, &query, wait).await?;
    let mut search = DisclosureSearch::among_untried(MAX_NESTED_DISCLOSURES);
    while !row.against.is_empty() && expand_next_disclosure(session, &mut search, &query).await? {
        during_turn.extend(collect_signatures(session, &query, Wait::AtMost(EXPANSION_ANIMATION_TIME)).await?);
    }
    end_turn(runner).await?;
    let mut after_turn = collect_signatures(&mut runner.session, &query, Wait::Optional).await?;
    after_turn.extend(during_turn.clone());
    let signatures = ControlSignatures { during_turn, after_turn };
    runner.control_turns.0.push((row.against.clone(), signatures.clone()));
    Ok(signatures)
}

/// On a slow page the probe may not evaluate again at the end of `wait`, so a second call follows.
async fn collect_signatures(session: &mut PageSession<'_>, query: &ParityQuery, wait: Wait) -> StepResult<Vec<String>> {
    let operation = CollectSignatures { query: query.clone() };
    let mut signatures = observe(session, &operation, wait).await?.unwrap_or_default();
    signatures.extend(observe(session, &operation, Wait::NONE).await?.unwrap_or_default());
    Ok(signatures)
}
