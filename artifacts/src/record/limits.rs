//! Lists what a run did not establish.

use crate::text::format_count;
use crate::{Check, Ending, Record, Rule, Standing, Verdict};

/// The maximum number of check ids that one sentence lists.
const MAX_LISTED_CHECKS: usize = 12;

pub(super) fn list_limits(record: &Record, notes: impl Iterator<Item = String>) -> Vec<String> {
    let mut limits = Vec::new();
    if record.ending != Ending::Complete {
        let reason = if record.ending == Ending::Interrupted { "was interrupted" } else { "was aborted" };
        let cause = record.cause.as_ref().and_then(|cause| cause.lines().next());
        let cause = cause.map(|cause| format!(": {}", cause.trim_end_matches(['.', ':']))).unwrap_or_default();
        limits.push(format!("The record is incomplete. The run {reason}{cause}."));
    }
    if let Some(shard) = record.setup.shard.filter(|shard| shard.count > 1) {
        let shard_size = record.checks.len();
        let total = format_count(record.selection.len(), "selected check");
        limits.push(format!("This is shard {} of {}, with {shard_size} of {total}.", shard.index, shard.count));
    }
    let mut add_list = |heading: &str, names: Vec<String>| {
        if !names.is_empty() {
            limits.push(format!(
                "{heading}: {}.",
                format_truncated_list(names.iter().map(String::as_str), MAX_LISTED_CHECKS)
            ));
        }
    };
    let select_ids = |predicate: &dyn Fn(&Check) -> bool| {
        record.checks.iter().filter(|check| predicate(check)).map(|check| check.id().to_owned()).collect()
    };
    add_list("Not finished", select_ids(&|check| check.standing == Standing::NotRun));
    add_list("Inconclusive", select_ids(&|check| check.standing == Standing::Error));
    add_list("Skipped, so not established", record.checks.iter().flat_map(list_skipped_keys).collect());
    add_list("Failing, and listed under `known`", select_ids(&|check| check.standing == Standing::Known));
    add_list("Failing, and only advice", select_ids(&|check| check.standing == Standing::Advice));
    add_list("Unstable between attempts", select_ids(&|check| check.unstable));
    for rule in [Rule::PageClean, Rule::ProtocolValid] {
        let finding_count =
            record.findings.iter().filter(|finding| finding.rule == rule && finding.violates_rule()).count();
        if finding_count > 0 && record.find_check(rule.id()).is_none_or(|check| check.verdict() == Verdict::Skip) {
            limits.push(format!(
                "{} was not judged here, but has {}.",
                rule.id(),
                format_count(finding_count, "finding")
            ));
        }
    }
    if record.timing.never_painted > 0 {
        let chunks = format_count(record.timing.never_painted, "chunk");
        limits.push(format!("The timing excludes {chunks} for which no paint was observed."));
    }
    limits.extend(notes);
    if record.setup.repeat <= 1 {
        limits.push("Each check ran once, so an intermittent fault may have been missed.".to_owned());
    }
    let run = if record.setup.find_agent_command().is_some() {
        limits.push("The agent was a real one, and may send something else in another run.".to_owned());
        "A run"
    } else {
        "A scripted run"
    };
    limits.push(format!("{run} in one browser does not show that a user finds the UI clear."));
    limits
}

fn list_skipped_keys(check: &Check) -> Vec<String> {
    if check.verdict() == Verdict::Skip {
        return vec![check.id().to_owned()];
    }
    let parts = check.parts.iter().filter(|part| part.result.verdict == Verdict::Skip);
    parts.map(|part| format!("{}/{}", check.id(), part.name)).collect()
}

/// Formats the first `max_count` names, and the number omitted.
pub(super) fn format_truncated_list<'a>(names: impl ExactSizeIterator<Item = &'a str>, max_count: usize) -> String {
    let omitted_count = names.len().saturating_sub(max_count);
    let listed = names.take(max_count).collect::<Vec<_>>().join(", ");
    if omitted_count == 0 { listed } else { format!("{listed} and {omitted_count} more") }
}
