//! Compares two records.

mod latency;
mod screenshots;
mod verdicts;

use std::path::PathBuf;

use indexmap::IndexMap;
use jiff::Timestamp;

use crate::store::write_new_file;
use crate::text::format_count;
use crate::{Check, Destination, Error, Evidence, Outcome, Record, Verdict, views};
pub use latency::LatencyShift;
pub use screenshots::{ScreenshotChange, ScreenshotComparison};
pub use verdicts::{Change, ChangeKind, ParityChange};

/// The differences from one record to a later one.
#[derive(Debug)]
pub struct Comparison<'a> {
    /// The earlier record.
    pub before: &'a Evidence,
    /// The later record.
    pub after: &'a Evidence,
    /// The checks and parts whose verdict changed, worst first.
    pub changes: Vec<Change>,
    /// The parity rows whose support changed.
    pub parity: Vec<ParityChange>,
    /// The median latencies that changed by more than noise.
    pub latency: Vec<LatencyShift>,
    /// The differences between the screenshots.
    pub screenshots: ScreenshotComparison,
}

impl<'a> Comparison<'a> {
    /// Compares two records. A screenshot is listed when more than `tolerance_percent` percent of its pixels differ.
    pub fn new(before: &'a Evidence, after: &'a Evidence, tolerance_percent: f64) -> Self {
        let old = &before.record;
        let new = &after.record;
        let old_checks = index_by_id(old);
        Self {
            before,
            after,
            changes: verdicts::find_verdict_changes(old, new),
            parity: verdicts::find_parity_changes(old, new),
            latency: new
                .checks
                .iter()
                .filter_map(|check| latency::detect_shift(old_checks.get(check.id())?, check))
                .collect(),
            screenshots: screenshots::compare_screenshots(before, after, tolerance_percent),
        }
    }

    /// How many checks, parts and parity rows got worse.
    pub fn count_regressions(&self) -> usize {
        self.changes.iter().filter(|change| change.kind.is_regression()).count()
            + self.parity.iter().filter(|row| row.is_regression()).count()
    }

    /// `Failed` if there is a regression; otherwise `Inconclusive` if the later run left a check, or all, unjudged.
    pub fn outcome(&self) -> Outcome {
        let old = index_by_id(&self.before.record);
        let new = &self.after.record;
        let is_judged =
            |check: &Check| matches!(check.verdict(), Verdict::Pass | Verdict::Fail) || !new.parity.is_empty();
        let has_common_check = new.checks.iter().any(|check| old.contains_key(check.id()) && is_judged(check));
        if self.count_regressions() > 0 {
            Outcome::Failed
        } else if !has_common_check
            || !new.complete
            || self.changes.iter().any(|change| change.kind == ChangeKind::NewlyInconclusive)
        {
            Outcome::Inconclusive
        } else {
            Outcome::Passed
        }
    }

    /// Formats the outcome as a heading.
    pub fn format_headline(&self) -> String {
        match self.outcome() {
            Outcome::Failed => format_count(self.count_regressions(), "regression"),
            Outcome::Passed => "No regression".to_owned(),
            _ => "No regression found, but not everything could be compared".to_owned(),
        }
    }

    /// Writes `comparison.html` and its images to a self-contained directory, and returns the page's path.
    pub fn write_page(&self, destination: &Destination) -> Result<PathBuf, Error> {
        let directory = destination.create_directory(Timestamp::now(), "comparison")?;
        let page = directory.join("comparison.html");
        write_new_file(&page, views::render_comparison(self)?.as_bytes())?;
        for (index, screenshot) in self.screenshots.changes.iter().enumerate() {
            for (side, png) in ScreenshotChange::SIDES.iter().zip(&screenshot.pngs) {
                write_new_file(&directory.join(format!("{}-{side}.png", index + 1)), png)?;
            }
        }
        Ok(page)
    }
}

fn index_by_id(record: &Record) -> IndexMap<&str, &Check> {
    record.checks.iter().map(|check| (check.id(), check)).collect()
}
