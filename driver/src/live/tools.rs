//! The `tools` part: each call is named by a title that it had, its file or its command, at most behind a disclosure.

use understudy_scenarios::{PageStep, StepKind};

use super::reply::{MAX_SAMPLE_SIZE, Reply, create_text_assertion, find_names, normalize};
use super::turn_summary::{ToolSummary, TurnSummary};
use crate::executor::{StepError, StepMode, StepResult, StepRunner};
use crate::interaction::PageSession;
use crate::interaction::disclosure::{DisclosureSearch, EXPANSION_TIMEOUT, MAX_DISCLOSURES};
use crate::probe::protocol::{FindToolNames, ToolName, ToolNameStatus};
use crate::wait::Wait;

pub(super) async fn assert_tools_named(runner: &mut StepRunner<'_>, turn: &TurnSummary, reply: &Reply) -> StepResult {
    let tools: Vec<_> = turn.tools.values().filter(|tool| !tool.names.is_empty()).collect();
    if tools.is_empty() {
        return Err(StepError::skipped("the agent made no tool call that has a name"));
    }
    let name_counts = turn.count_tools_by_name();
    let to_candidate = |name: &String| ToolName {
        text: name.clone(),
        other_use_count: name_counts.get(&name.to_lowercase()).map_or(0, |count| count - 1),
    };
    let operation = FindToolNames {
        tool_calls: tools.iter().map(|tool| tool.names.iter().map(to_candidate).collect()).collect(),
        shown_text: reply.text.clone(),
        possibly_shown_text: turn.other_text.clone(),
    };
    let evidence = search_for_names(&mut runner.session, &operation).await?;
    let other_text = normalize(&[reply.text.as_str(), &turn.other_text].concat());
    for ((tool, names), evidence) in tools.iter().zip(&operation.tool_calls).zip(&evidence) {
        if *evidence == ToolNameStatus::Missing {
            let is_unique =
                |name: &&ToolName| name.other_use_count == 0 && !other_text.contains(&normalize(&name.text));
            assert_any_name_shown(runner, tool, &Vec::from_iter(names.iter().filter(is_unique))).await?;
        }
    }
    match tools.iter().zip(&evidence).find(|(_, evidence)| **evidence == ToolNameStatus::Ambiguous) {
        Some((tool, _)) => {
            Err(StepError::skipped(format!("the words that name the call {:?} are also in other text", tool.title)))
        }
        None => Ok(()),
    }
}

/// Expands disclosures until each subject has been found, and returns the best evidence that each had at any time.
async fn search_for_names(session: &mut PageSession<'_>, operation: &FindToolNames) -> StepResult<Vec<ToolNameStatus>> {
    let mut best = find_names(session, operation, Wait::Optional).await?;
    let mut search = DisclosureSearch::new(MAX_DISCLOSURES);
    while let Some(index) = best.iter().position(|evidence| *evidence != ToolNameStatus::Shown)
        && search.expand_next(session, &operation.tool_calls[index][0].text, None).await?
    {
        session.activity.has_user_acted = true;
        let current = find_names(session, operation, Wait::AtMost(EXPANSION_TIMEOUT)).await?;
        best.iter_mut().zip(current).for_each(|(best, current)| *best = current.max(*best));
    }
    Ok(best)
}

/// Uses `see` steps, which scroll through a virtualised list and wait for a slow one.
async fn assert_any_name_shown(
    runner: &mut StepRunner<'_>,
    tool: &ToolSummary,
    unique_names: &[&ToolName],
) -> StepResult {
    for name in unique_names.iter().take(MAX_SAMPLE_SIZE) {
        let step = StepKind::Page(PageStep::See(create_text_assertion([&name.text])));
        match runner.run_generated_step(step, StepMode::NORMAL.with_wait(Wait::Optional)).await {
            Err(StepError::Failed(_)) => {}
            result => return result,
        }
    }
    let names = Vec::from_iter(tool.names.iter().map(|name| format!("{name:?}"))).join(", ");
    let expected = format!("the call {:?} to be named, at most behind a disclosure", tool.title);
    Err(StepError::failed(expected, format!("no row shows any of {names}")))
}
