//! `--accept`: adds a run's results to the configuration, so that later runs gate on regressions.

use std::collections::HashSet;
use std::path::Path;

use indexmap::IndexMap;
use understudy_artifacts::text::{format_count, truncate_line};
use understudy_artifacts::{Check, Evidence, Outcome, Part, Policy, Record, Standing, Verdict};
use understudy_driver::Config;
use understudy_scenarios::{Scenario, Source, strip_nonces};

use crate::edit::{EditError, update_file, yaml};
use crate::exit::CommandError;
use crate::reporter::catalogue::list_skip_conditions;

/// The longest reason that is written under `known`, in characters.
const MAX_REASON_LENGTH: usize = 160;

/// The result of `--accept`.
pub struct Accepted {
    /// One line that counts the added entries.
    pub summary: String,
    /// The run's outcome with its failures listed under `known`.
    pub outcome: Outcome,
}

/// Adds each failure to `known`, and each conditional or advisory check that passed to `require`.
///
/// The file at `config_path` is read again, since it may have been saved during the run.
pub fn accept_results(
    config_path: &Path,
    scenarios: &[Scenario],
    evidence: &Evidence,
) -> Result<Accepted, CommandError> {
    let known = collect_failures(evidence)?;
    let outcome = judge_with_known(evidence, &known)?.outcome;
    let entries = Policy { known, require: collect_optional_passes(scenarios, &evidence.record) };
    let name = config_path.display();
    let added = update_file(config_path, |text| add_missing_entries(text, &entries))
        .map_err(|error| CommandError::could_not_run(format!("cannot update {name}, so it is unchanged: {error}")))?;
    let summary = format!(
        "Added {} to `known` and {} to `require` in {name}.",
        format_count(added.known.len(), "failure"),
        format_count(added.require.len(), "check")
    );
    Ok(Accepted { summary, outcome })
}

/// Returns `text` with those of `entries` that it lacks, and the entries that were added.
fn add_missing_entries(text: &str, entries: &Policy) -> Result<(String, Policy), EditError> {
    let config: Config = Source::new("", text).parse()?;
    let mut missing = entries.clone();
    missing.known.retain(|key, _| !config.known.contains_key(key));
    missing.require.retain(|key| !config.require.contains(key));
    let text = yaml::extend_sequence(text, "require", &missing.require)?;
    let text = yaml::extend_mapping(&text, "known", &missing.known)?;
    Ok((text, missing))
}

/// The most specific entries of `known`, with their reasons, that make the run pass.
fn collect_failures(evidence: &Evidence) -> Result<IndexMap<String, String>, CommandError> {
    // Each stage sees only the failures that the entries of the earlier stages do not cover.
    let mut known = collect_unreported_defects(&evidence.record);
    for check in &judge_with_known(evidence, &known)?.checks {
        for part in check.parts.iter().filter(|part| part.standing == Standing::Failed) {
            known.insert(format_part_key(check, part), part.result.reason.clone().unwrap_or_default());
        }
    }
    for check in &judge_with_known(evidence, &known)?.checks {
        if check.standing == Standing::Failed {
            known.retain(|entry, _| check.parts.iter().all(|part| *entry != format_part_key(check, part)));
            known.insert(check.id().to_owned(), check.reason().to_owned());
        }
    }
    for reason in known.values_mut() {
        *reason = truncate_line(&strip_nonces(reason), MAX_REASON_LENGTH);
    }
    Ok(known)
}

/// An entry for each check that did not run, but whose defect made another check fail the run by skipping.
fn collect_unreported_defects(record: &Record) -> IndexMap<String, String> {
    let mut known = IndexMap::new();
    for check in record.checks.iter().filter(|check| check.standing == Standing::Failed) {
        for blocker in check.blockers() {
            let has_run = record.find_check(blocker).is_some_and(|blocker| blocker.verdict() != Verdict::Skip);
            if !has_run && !record.policy.known.contains_key(blocker) {
                known.entry(blocker.to_owned()).or_insert_with(|| format!("its defect blocks {}", check.id()));
            }
        }
    }
    known
}

fn judge_with_known(evidence: &Evidence, known: &IndexMap<String, String>) -> Result<Record, CommandError> {
    let mut policy = evidence.record.policy.clone();
    policy.known.extend(known.clone());
    Ok(evidence.reevaluate(policy)?)
}

/// The checks and parts that passed, but whose later skip or advisory failure would not fail the run.
fn collect_optional_passes(scenarios: &[Scenario], record: &Record) -> Vec<String> {
    let optional = scenarios.iter().filter(|scenario| scenario.advice || !list_skip_conditions(scenario).is_empty());
    let optional: HashSet<_> = optional.map(|scenario| scenario.id.as_str()).collect();
    let mut names = Vec::new();
    for check in &record.checks {
        if check.verdict() == Verdict::Pass && optional.contains(check.id()) {
            names.push(check.id().to_owned());
        }
        let advice = check.parts.iter().filter(|part| part.advice && part.result.verdict == Verdict::Pass);
        names.extend(advice.map(|part| format_part_key(check, part)));
    }
    names
}

fn format_part_key(check: &Check, part: &Part) -> String {
    format!("{}/{}", check.id(), part.name)
}
