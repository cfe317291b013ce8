//! The overall result of a run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Check, Ending, Standing, Verdict};

/// The overall result of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Every check passed, was skipped, or failed as known or as advice: exit code 0.
    Passed,
    /// A check failed: exit code 1.
    Failed,
    /// The run was aborted, a check was inconclusive, or no selected check was judged: exit code 3.
    #[serde(rename = "could_not_tell")]
    Inconclusive,
    /// The run was interrupted by a signal: exit code 130.
    Interrupted,
}

impl Outcome {
    /// The standing whose style is used to display it.
    pub fn display_standing(self) -> Standing {
        match self {
            Self::Passed => Standing::Passed,
            Self::Failed => Standing::Failed,
            Self::Inconclusive | Self::Interrupted => Standing::Error,
        }
    }

    /// The outcome's name in reports.
    pub fn label(self) -> &'static str {
        match self {
            Self::Passed => "Passed",
            Self::Failed => "Failed",
            Self::Inconclusive => "Could not tell",
            Self::Interrupted => "Interrupted",
        }
    }
}

pub(super) fn compute_outcome(ending: Ending, checks: &[Check], has_parity: bool) -> Outcome {
    let has_standing = |standing| checks.iter().any(|check| check.standing == standing);
    if ending == Ending::Interrupted {
        Outcome::Interrupted
    } else if ending == Ending::Aborted || has_standing(Standing::Error) || has_standing(Standing::NotRun) {
        Outcome::Inconclusive
    } else if has_standing(Standing::Failed) {
        Outcome::Failed
    } else if has_parity || checks.iter().any(is_selected_and_judged) {
        Outcome::Passed
    } else {
        Outcome::Inconclusive
    }
}

fn is_selected_and_judged(check: &Check) -> bool {
    !check.plan.implicit && check.verdict() != Verdict::Skip
}
