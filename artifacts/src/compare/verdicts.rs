//! The checks, parts and parity rows that changed. Verdicts are compared, never their wording.

use indexmap::IndexMap;

use super::index_by_id;
use crate::{Check, CheckResult, Record, Standing, Support, Verdict};

/// A check or part whose verdict changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The `check` or `check/part`.
    pub id: String,
    /// The classification of the change.
    pub kind: ChangeKind,
    /// The earlier verdict; absent if it was not in that record.
    pub before: Option<Verdict>,
    /// The later verdict; absent if it is not in that record.
    pub after: Option<Verdict>,
    /// The later reason.
    pub reason: String,
}

impl Change {
    /// Formats the two verdicts, such as `pass → fail`.
    pub fn format_transition(&self) -> String {
        let format_verdict = |verdict: Option<Verdict>| verdict.map_or("absent", Verdict::label);
        format!("{} → {}", format_verdict(self.before), format_verdict(self.after))
    }
}

/// The classification of a changed verdict, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// It fails, and did not: a regression.
    NewlyFailing,
    /// It no longer applies, as when a control vanishes: a regression.
    NewlySkipped,
    /// The later result is inconclusive.
    NewlyInconclusive,
    /// It passes, and did not.
    Fixed,
    /// Only one of the runs judged it, and it does not fail now.
    Other,
}

impl ChangeKind {
    pub(super) fn is_regression(self) -> bool {
        matches!(self, Self::NewlyFailing | Self::NewlySkipped)
    }

    /// The kind's name in reports.
    pub fn label(self) -> &'static str {
        match self {
            Self::NewlyFailing => "newly failing",
            Self::NewlySkipped => "newly skipped",
            Self::NewlyInconclusive => "could not tell",
            Self::Fixed => "fixed",
            Self::Other => "in one run only",
        }
    }

    /// The standing whose style is used to display it.
    pub fn display_standing(self) -> Standing {
        match self {
            Self::NewlyFailing | Self::NewlySkipped => Standing::Failed,
            Self::NewlyInconclusive => Standing::Error,
            Self::Fixed => Standing::Passed,
            Self::Other => Standing::Skipped,
        }
    }
}

/// A parity row whose support changed.
#[derive(Clone, Debug, PartialEq)]
pub struct ParityChange {
    /// The row's group and name.
    pub name: String,
    /// The earlier support.
    pub before: Support,
    /// The later support.
    pub after: Support,
}

impl ParityChange {
    /// Whether the support got worse.
    pub fn is_regression(&self) -> bool {
        self.after > self.before
    }
}

pub(super) fn find_verdict_changes(old: &Record, new: &Record) -> Vec<Change> {
    let mut unmatched = index_by_id(old);
    let mut changes = Vec::new();
    for check in &new.checks {
        let earlier = unmatched.swap_remove(check.id());
        let check_change = classify_change(check.id().to_owned(), earlier.map(Check::verdict), &check.result);
        let parts = earlier.map(|earlier| find_part_changes(earlier, check)).unwrap_or_default();
        // A check's change covers those of its parts, unless that would hide a part's regression.
        let is_reported = |part: &Change| {
            check_change
                .as_ref()
                .is_none_or(|check_change| part.kind.is_regression() && !check_change.kind.is_regression())
        };
        changes.extend(parts.into_iter().filter(is_reported));
        changes.extend(check_change);
    }
    changes.extend(old.checks.iter().filter(|check| unmatched.contains_key(check.id())).map(|check| Change {
        id: check.id().to_owned(),
        kind: ChangeKind::Other,
        before: Some(check.verdict()),
        after: None,
        reason: String::new(),
    }));
    changes.sort_by_key(|change| change.kind);
    changes
}

fn find_part_changes(old: &Check, new: &Check) -> Vec<Change> {
    let before: IndexMap<_, _> = old.parts.iter().map(|part| (&part.name, part.result.verdict)).collect();
    let changes = new.parts.iter().filter_map(|part| {
        classify_change(format!("{}/{}", new.id(), part.name), Some(*before.get(&part.name)?), &part.result)
    });
    changes.collect()
}

fn classify_change(id: String, before: Option<Verdict>, after: &CheckResult) -> Option<Change> {
    let kind = match (before, after.verdict) {
        (Some(before), after) if before == after => return None,
        (_, Verdict::Fail) => ChangeKind::NewlyFailing,
        (_, Verdict::Error) => ChangeKind::NewlyInconclusive,
        (None | Some(Verdict::Error), _) => ChangeKind::Other,
        (_, Verdict::Skip) => ChangeKind::NewlySkipped,
        (_, Verdict::Pass) => ChangeKind::Fixed,
    };
    Some(Change { id, kind, before, after: Some(after.verdict), reason: after.reason.clone().unwrap_or_default() })
}

pub(super) fn find_parity_changes(old: &Record, new: &Record) -> Vec<ParityChange> {
    let earlier: IndexMap<_, _> = old.parity.iter().map(|row| ((&row.group, &row.name), row.support)).collect();
    let changes = new.parity.iter().filter_map(|row| {
        let before = *earlier.get(&(&row.group, &row.name)).filter(|before| **before != row.support)?;
        Some(ParityChange { name: format!("{}: {}", row.group, row.name), before, after: row.support })
    });
    changes.collect()
}
