//! One check's entry in the record.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{CheckResult, Latency, PlannedCheck, Verdict, Viewport};

/// The result of a check over all its attempts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    /// The check as its scenario describes it.
    #[serde(flatten)]
    pub plan: PlannedCheck,
    /// The result, including the parts.
    #[serde(flatten)]
    pub result: CheckResult,
    /// How the result counts for the run.
    pub standing: Standing,
    /// The reason from `known`, if the failure is listed there.
    pub known: Option<String>,
    /// The entries of `known`, for this check or its parts, that passed.
    pub now_passing: Vec<String>,
    /// Whether its verdict varied between attempts.
    pub unstable: bool,
    /// Its named parts.
    pub parts: Vec<Part>,
    /// Its screenshots' files.
    pub evidence: Vec<String>,
    /// Its attempts.
    pub attempts: Vec<AttemptSummary>,
    /// The chunk-to-paint latency in this check.
    pub chunk_to_paint_ms: Option<Latency>,
    /// The command that runs it again with the same seed.
    pub rerun: String,
}

impl Check {
    /// The check's id.
    pub fn id(&self) -> &str {
        &self.plan.id
    }

    /// The result.
    pub fn verdict(&self) -> Verdict {
        self.result.verdict
    }

    /// The reason, or an empty string.
    pub fn reason(&self) -> &str {
        self.result.reason.as_deref().unwrap_or_default()
    }

    /// The `blocked_by` ids of the check and of its parts.
    pub fn blockers(&self) -> impl Iterator<Item = &str> {
        let parts = self.parts.iter().map(|part| &part.result);
        parts.chain([&self.result]).filter_map(|result| result.blocked_by.as_deref())
    }

    /// The total duration of its attempts.
    pub fn duration_ms(&self) -> f64 {
        self.attempts.iter().fold(0.0, |sum, attempt| sum + attempt.duration_ms)
    }

    /// The standing's label, which also says whether the check was unstable.
    pub fn label(&self) -> String {
        match (self.unstable, self.standing) {
            (false, standing) => standing.label().to_owned(),
            (true, Standing::Failed) => "unstable".to_owned(),
            (true, standing) => format!("{}, unstable", standing.label()),
        }
    }
}

/// How a verdict counts for the run, most severe first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It fails the run.
    Failed,
    /// The result is inconclusive.
    Error,
    /// It was planned, and never finished.
    NotRun,
    /// It failed, and is listed under `known`.
    Known,
    /// It failed, and is only advice.
    Advice,
    /// It does not apply.
    Skipped,
    /// It passed.
    Passed,
}

impl Standing {
    /// The standing's name in reports.
    pub fn label(self) -> &'static str {
        match self {
            Self::Failed => "fail",
            Self::Error => "error",
            Self::NotRun => "not run",
            Self::Known => "known",
            Self::Advice => "advice",
            Self::Skipped => "skip",
            Self::Passed => "pass",
        }
    }

    /// The text after a count in a summary, as in `2 failed`.
    pub fn summary_phrase(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Error => "could not be judged",
            Self::NotRun => "did not finish",
            Self::Known => "failed as known",
            Self::Advice => "failed as advice",
            Self::Skipped => "skipped",
            Self::Passed => "passed",
        }
    }

    /// Whether it prevents the run from passing.
    pub fn is_blocking(self) -> bool {
        matches!(self, Self::Failed | Self::Error | Self::NotRun)
    }
}

/// A named part of a check. If the check was repeated, this is the part's worst result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Part {
    /// The part's name.
    pub name: String,
    /// The result.
    #[serde(flatten)]
    pub result: CheckResult,
    /// Whether its failure is only advice.
    pub advice: bool,
    /// How it counts.
    pub standing: Standing,
}

/// One attempt of a check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AttemptSummary {
    /// The repetition's number, from 1.
    pub number: u32,
    /// The verdict; absent if the attempt did not finish.
    pub verdict: Option<Verdict>,
    /// The start time, relative to the run's start.
    pub started_ms: f64,
    /// The duration.
    pub duration_ms: f64,
}

/// A screenshot in the record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScreenshotEntry {
    /// The file, relative to the record.
    pub file: String,
    /// The screenshot's name.
    pub name: String,
    /// The check that took it.
    pub check: Option<String>,
    /// The number of the attempt that took it.
    pub attempt: Option<u32>,
    /// The viewport's size in CSS pixels.
    pub viewport: Viewport,
}
