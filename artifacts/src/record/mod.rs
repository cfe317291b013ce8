//! The types of `record.json`.

mod builder;
mod check;
mod limits;
mod outcome;
mod policy;
mod timing;

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::format_count;
use crate::{Ending, Policy, Rule, Setup, Support};
pub(crate) use builder::RecordBuilder;
pub use check::{AttemptSummary, Check, Part, ScreenshotEntry, Standing};
pub use outcome::Outcome;
pub(crate) use timing::round_ms;
pub use timing::{Latency, Timing, compute_percentile};

/// The version of the record's layout. Adding a field does not change it.
pub const FORMAT: u32 = 1;

/// The results of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    /// The version of this layout.
    pub format: u32,
    /// Whether every planned check finished.
    pub complete: bool,
    /// The overall result, which determines the exit code.
    pub outcome: Outcome,
    /// How the run ended.
    pub ending: Ending,
    /// Why it ended early.
    pub cause: Option<String>,
    /// The run's duration.
    pub duration_ms: f64,
    /// The run's environment and options.
    pub setup: Setup,
    /// For a merged record, the setup of each shard.
    pub shards: Vec<Setup>,
    /// The ids of the whole selection, before sharding.
    pub selection: Vec<String>,
    /// How verdicts counted.
    pub policy: Policy,
    /// One entry for each planned check.
    pub checks: Vec<Check>,
    /// Timing over all checks.
    pub timing: Timing,
    /// Page errors, failed loads and protocol violations from all checks.
    pub findings: Vec<Finding>,
    /// How the UI renders each thing that an agent can send.
    pub parity: Vec<ParityRow>,
    /// Every screenshot but those of the parity table.
    #[serde(rename = "pictures")]
    pub screenshots: Vec<ScreenshotEntry>,
    /// What the run did not establish.
    pub limits: Vec<String>,
    /// The SHA-256 of every other file of the record.
    pub files: IndexMap<String, String>,
    /// The SHA-256 of this file with this value empty. It is empty if the run was killed before it wrote the file.
    pub sha256: String,
}

/// An observation that is relevant to a run-wide rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// The check during which it occurred.
    pub check: Option<String>,
    /// The number of the attempt during which it occurred.
    pub attempt: Option<u32>,
    /// The message.
    pub text: String,
    /// False if it is only informational.
    #[serde(rename = "fails")]
    pub is_violation: bool,
    /// Whether the check's own invalid frames caused it.
    #[serde(rename = "provoked")]
    pub is_provoked: bool,
}

impl Finding {
    /// Whether it fails its rule.
    pub fn violates_rule(&self) -> bool {
        self.is_violation && !self.is_provoked
    }

    /// The id of the check during which it occurred, or `setup`.
    pub fn origin(&self) -> &str {
        self.check.as_deref().unwrap_or("setup")
    }

    /// How it affects its rule, as a label for reports.
    pub fn severity_label(&self) -> &'static str {
        match (self.is_provoked, self.is_violation) {
            (true, _) => "caused by the check",
            (false, true) => "violates the rule",
            (false, false) => "listed only",
        }
    }
}

/// A row of the parity table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ParityRow {
    /// The feature's category.
    pub group: String,
    /// The feature's name.
    pub name: String,
    /// How it is rendered. If the run was repeated, this is the worst result.
    pub support: Support,
    /// The screenshot's file.
    pub evidence: Option<String>,
}

impl Record {
    /// The entry of the check with this id.
    pub fn find_check(&self, id: &str) -> Option<&Check> {
        self.checks.iter().find(|check| check.id() == id)
    }

    /// Whether the run is inconclusive only because every selected check was skipped.
    pub fn has_only_skips(&self) -> bool {
        let has_error = self.checks.iter().any(|check| check.standing == Standing::Error);
        self.outcome == Outcome::Inconclusive && self.complete && !has_error
    }

    /// The screenshots of each check, and under `None` those of the run as a whole.
    pub(crate) fn group_screenshots_by_check(&self) -> HashMap<Option<&str>, Vec<&ScreenshotEntry>> {
        let mut groups = HashMap::<_, Vec<_>>::new();
        self.screenshots
            .iter()
            .for_each(|screenshot| groups.entry(screenshot.check.as_deref()).or_default().push(screenshot));
        groups
    }

    /// How many checks have each standing that occurs, worst first.
    pub fn count_by_standing(&self) -> Vec<(Standing, usize)> {
        count_occurrences(self.checks.iter().map(|check| check.standing))
    }

    /// How many parity rows have each kind of support that occurs, best first.
    pub fn count_by_support(&self) -> Vec<(Support, usize)> {
        count_occurrences(self.parity.iter().map(|row| row.support))
    }

    /// Formats the counts by standing, such as `6 of 7 checks passed; 1 failed`.
    pub fn format_summary(&self) -> String {
        let passed = self.checks.iter().filter(|check| check.standing == Standing::Passed).count();
        let others = self.count_by_standing().into_iter().filter(|(standing, _)| *standing != Standing::Passed);
        let others: Vec<_> =
            others.map(|(standing, number)| format!("{number} {}", standing.summary_phrase())).collect();
        let separator = if others.is_empty() { "" } else { "; " };
        format!("{passed} of {} passed{separator}{}", format_count(self.checks.len(), "check"), others.join(", "))
    }

    /// Formats the counts by support, such as `30 native, 2 gap`.
    pub fn format_parity_summary(&self) -> String {
        let counts =
            self.count_by_support().into_iter().map(|(support, number)| format!("{number} {}", support.label()));
        counts.collect::<Vec<_>>().join(", ")
    }
}

fn count_occurrences<T: Ord>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().collect()
}
