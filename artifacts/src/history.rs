//! Finds regressions and flaky checks in a series of records.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use indexmap::IndexMap;

use crate::text::format_count;
use crate::{Check, Error, Evidence, Standing, views};

/// How much of a file is read to recognise a history page. It covers the `<head>`, which holds the style sheet.
const PAGE_PREFIX_BYTES: u64 = 256 << 10;

/// Verdicts over a series of runs.
#[derive(Debug)]
pub struct History<'a> {
    /// The runs, oldest first.
    pub runs: &'a [Evidence],
    /// One entry for each check that is in any run.
    pub checks: Vec<CheckHistory<'a>>,
    /// Every regression: open ones first, then the most recent.
    pub regressions: Vec<Regression<'a>>,
    /// The checks that fail intermittently.
    pub flaky: Vec<FlakyCheck<'a>>,
}

/// The results of one check in every run.
#[derive(Debug)]
pub struct CheckHistory<'a> {
    /// The check's id.
    pub id: &'a str,
    /// The check's entry in each run, or `None` where the run did not include it.
    pub entries: Vec<Option<&'a Check>>,
}

/// Consecutive runs in which a check's standing was worse than before: it stopped passing, or started to fail the run.
#[derive(Debug)]
pub struct Regression<'a> {
    /// The check's entry in the first bad run.
    pub check: &'a Check,
    /// The last run before `first_bad`.
    pub last_good: &'a Evidence,
    /// The first bad run.
    pub first_bad: &'a Evidence,
    /// The first later run in which the standing recovered.
    pub fixed: Option<&'a Evidence>,
    /// How many bad runs there were.
    pub run_count: usize,
}

/// A check that fails intermittently.
#[derive(Debug)]
pub struct FlakyCheck<'a> {
    /// The check's id.
    pub id: &'a str,
    /// Why it is classified as flaky.
    pub reason: String,
}

/// A check regresses when its severity rises.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Severity {
    Passing,
    Tolerated,
    Failing,
}

impl<'a> History<'a> {
    /// Analyses `runs`, which must be sorted oldest first.
    pub fn new(runs: &'a [Evidence]) -> Self {
        let mut entries: IndexMap<&str, Vec<Option<&Check>>> = IndexMap::new();
        // Starts from the latest run, so that the checks are in that run's order.
        for (index, run) in runs.iter().enumerate().rev() {
            for check in &run.record.checks {
                entries.entry(check.id()).or_insert_with(|| vec![None; runs.len()])[index] = Some(check);
            }
        }
        let checks: Vec<_> = entries.into_iter().map(|(id, entries)| CheckHistory { id, entries }).collect();
        let mut regressions = Vec::new();
        let mut flaky = Vec::new();
        for check_history in &checks {
            let mut check_regressions = check_history.find_regressions(runs);
            if let Some(reason) = check_history.explain_flakiness(&check_regressions) {
                flaky.push(FlakyCheck { id: check_history.id, reason });
                check_regressions.retain(|regression| !regression.is_transient());
            }
            regressions.extend(check_regressions);
        }
        regressions.sort_by_key(|regression| {
            (regression.fixed.is_some(), std::cmp::Reverse(regression.first_bad.record.setup.date))
        });
        Self { runs, checks, regressions, flaky }
    }

    /// How many regressions have not been fixed.
    pub fn count_open_regressions(&self) -> usize {
        self.regressions.iter().filter(|regression| regression.fixed.is_none()).count()
    }

    /// Formats the remaining counts, such as `120 runs, 2 fixed regressions, 1 flaky check`.
    pub fn format_summary(&self) -> String {
        let fixed = self.regressions.len() - self.count_open_regressions();
        [
            format_count(self.runs.len(), "run"),
            format_count(fixed, "fixed regression"),
            format_count(self.flaky.len(), "flaky check"),
        ]
        .join(", ")
    }

    /// Writes the charts to the HTML file `page`. It links to the reports of records under that file's directory.
    ///
    /// An existing file is replaced only if it is empty or is a history page.
    pub fn write_page(&self, page: &Path) -> Result<(), Error> {
        if !is_replaceable(page).map_err(|error| Error::write(page, error))? {
            return Err(Error::NotHistoryPage(page.to_owned()));
        }
        let html = views::render_history(self, page.parent().unwrap_or(page))?;
        std::fs::write(page, html).map_err(|error| Error::write(page, error))
    }
}

fn is_replaceable(path: &Path) -> std::io::Result<bool> {
    // A device or a pipe, such as `/dev/stdout`, has no content to lose.
    if !path.is_file() {
        return Ok(!path.is_dir());
    }
    let mut prefix = Vec::new();
    File::open(path)?.take(PAGE_PREFIX_BYTES).read_to_end(&mut prefix)?;
    Ok(prefix.is_empty() || views::is_history_page(&String::from_utf8_lossy(&prefix)))
}

impl<'a> CheckHistory<'a> {
    /// An inconclusive run neither starts nor ends a regression.
    fn find_regressions(&self, runs: &'a [Evidence]) -> Vec<Regression<'a>> {
        let mut check_regressions: Vec<Regression> = Vec::new();
        let mut last_good: Option<(&Evidence, Severity)> = None;
        for (run, check) in runs.iter().zip(&self.entries).filter_map(|(run, check)| Some((run, (*check)?))) {
            let severity = match check.standing {
                Standing::Error | Standing::NotRun => continue,
                Standing::Passed => Severity::Passing,
                Standing::Skipped | Standing::Advice | Standing::Known => Severity::Tolerated,
                Standing::Failed => Severity::Failing,
            };
            let open = check_regressions.last_mut().filter(|regression| regression.fixed.is_none());
            match (last_good.filter(|(_, before)| severity > *before), open) {
                (Some(_), Some(regression)) => regression.run_count += 1,
                (Some((last_good, _)), None) => {
                    check_regressions.push(Regression { check, last_good, first_bad: run, fixed: None, run_count: 1 });
                }
                (None, open) => {
                    if let Some(regression) = open {
                        regression.fixed = Some(run);
                    }
                    last_good = Some((run, severity));
                }
            }
        }
        check_regressions
    }

    /// A single transient failure may be a bug that the next commit fixed, so it counts only if the commit is
    /// unchanged.
    fn explain_flakiness(&self, check_regressions: &[Regression]) -> Option<String> {
        let unstable_count = self.entries.iter().flatten().filter(|check| check.unstable).count();
        let transients: Vec<_> = check_regressions.iter().filter(|regression| regression.is_transient()).collect();
        let is_same_commit = |transient: &&Regression| {
            let commit = &transient.first_bad.record.setup.app_commit;
            // Uncommitted changes may contain both the bug and its fix.
            commit.as_ref().is_some_and(|commit| !commit.ends_with("-dirty"))
                && transient.fixed.is_some_and(|fixed| fixed.record.setup.app_commit == *commit)
        };
        let mut reasons = Vec::new();
        if unstable_count > 0 {
            reasons.push(format!("varied between attempts in {}", format_count(unstable_count, "run")));
        }
        if transients.len() > 1 {
            reasons.push(format!("failed for one run and passed in the next, {} times", transients.len()));
        } else if transients.iter().any(is_same_commit) {
            reasons.push("failed for one run and passed in the next, at the same commit".to_owned());
        }
        (!reasons.is_empty()).then(|| reasons.join("; "))
    }
}

impl Regression<'_> {
    fn is_transient(&self) -> bool {
        self.run_count == 1 && self.fixed.is_some()
    }
}
