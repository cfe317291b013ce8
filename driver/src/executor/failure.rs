//! Why a step ends a check or a part.

use understudy_artifacts::{CheckResult, Mismatch, Verdict};
use understudy_peer::PlayError;
use understudy_scenarios::Step;
use understudy_scenarios::page::Skip;

use crate::probe::protocol::{ProbeFailure, ProbeFailureKind, ViewportRect};
use crate::{AppError, BrowserError, DriverError};

pub(crate) type StepResult<T = ()> = Result<T, StepError>;

#[derive(Clone, Debug)]
pub(crate) enum StepError {
    /// The UI did not do what was expected.
    Failed(Failure),
    /// The bot cannot decide.
    Inconclusive(Failure),
    /// The check did not get as far as its first prompt, so there is nothing to judge.
    SetupFailed(Failure),
    /// The remaining steps do not apply.
    Skipped(Skip),
    Driver(DriverError),
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub kind: FailureKind,
    pub expected: String,
    pub actual: String,
    /// The rectangles to outline in the screenshot.
    pub rects: Vec<ViewportRect>,
    /// The `file:line` of the innermost step that failed.
    pub location: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FailureKind {
    /// The subject is rendered, but not as expected.
    Mismatch,
    /// The subject is absent, or the expected event did not occur.
    Missing,
    /// A target has several candidates, which `actual` refers to by their index in `rects`.
    Ambiguous,
}

impl Failure {
    pub fn new(expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self {
            kind: FailureKind::Missing,
            expected: expected.into(),
            actual: actual.into(),
            rects: Vec::new(),
            location: None,
        }
    }
}

impl StepError {
    pub fn failed(expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self::Failed(Failure::new(expected, actual))
    }

    pub fn inconclusive(expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self::Inconclusive(Failure::new(expected, actual))
    }

    pub fn skipped(reason: impl Into<String>) -> Self {
        Self::Skipped(Skip { reason: reason.into(), blocked_by: None })
    }

    pub fn into_setup_failure(self) -> Self {
        match self {
            Self::Failed(failure) | Self::Inconclusive(failure) => Self::SetupFailed(failure),
            Self::SetupFailed(_) | Self::Skipped(_) | Self::Driver(_) => self,
        }
    }

    /// Whether it ends the whole check, even from inside a part.
    pub fn aborts_check(&self) -> bool {
        matches!(self, Self::SetupFailed(_) | Self::Driver(_))
    }

    pub fn is_browser_lost(&self) -> bool {
        matches!(self, Self::Driver(error) if error.is_browser_lost())
    }

    pub fn get_failure(&self) -> Option<&Failure> {
        match self {
            Self::Failed(failure) | Self::Inconclusive(failure) | Self::SetupFailed(failure) => Some(failure),
            Self::Skipped(_) | Self::Driver(_) => None,
        }
    }

    pub fn edit_failure(mut self, edit: impl FnOnce(&mut Failure)) -> Self {
        if let Self::Failed(failure) | Self::Inconclusive(failure) | Self::SetupFailed(failure) = &mut self {
            edit(failure);
        }
        self
    }

    /// Sets the location to that of `step`, unless a nested step has set it or `step` is not from a file.
    pub fn attach_location(self, step: &Step) -> Self {
        self.edit_failure(|failure| {
            if failure.location.is_none() && step.source.is_some() {
                failure.location = Some(step.format_location());
            }
        })
    }

    /// `sent` describes the agent's last steps.
    pub fn to_check_result(&self, sent: String) -> CheckResult {
        let (verdict, Failure { expected, actual, location, .. }) = match self {
            Self::Skipped(Skip { reason, blocked_by }) => {
                return CheckResult { blocked_by: blocked_by.clone(), ..CheckResult::new(Verdict::Skip, reason) };
            }
            Self::Driver(error) => return CheckResult::new(Verdict::Error, error.to_string()),
            Self::Failed(failure) => (Verdict::Fail, failure),
            Self::Inconclusive(failure) | Self::SetupFailed(failure) => (Verdict::Error, failure),
        };
        CheckResult {
            mismatch: (verdict == Verdict::Fail).then(|| Mismatch {
                sent,
                expected: expected.clone(),
                actual: actual.clone(),
            }),
            location: location.clone(),
            ..CheckResult::new(verdict, format!("Expected {expected}, but {actual}"))
        }
    }
}

impl From<ProbeFailure> for Failure {
    fn from(ProbeFailure { kind, expected, actual, rects }: ProbeFailure) -> Self {
        let kind = match kind {
            ProbeFailureKind::Mismatch => FailureKind::Mismatch,
            ProbeFailureKind::Inconclusive if rects.len() > 1 => FailureKind::Ambiguous,
            ProbeFailureKind::Missing | ProbeFailureKind::MissingText | ProbeFailureKind::Inconclusive => {
                FailureKind::Missing
            }
        };
        Self { kind, expected, actual, rects, location: None }
    }
}

impl From<ProbeFailure> for StepError {
    fn from(failure: ProbeFailure) -> Self {
        if failure.kind == ProbeFailureKind::Inconclusive {
            Self::Inconclusive(failure.into())
        } else {
            Self::Failed(failure.into())
        }
    }
}

impl From<PlayError> for StepError {
    fn from(error: PlayError) -> Self {
        match error {
            PlayError::Unmet { expected, received } if received.is_empty() => {
                Self::failed(expected, "the agent received nothing of the kind")
            }
            PlayError::Unmet { expected, received } => {
                Self::failed(expected, format!("the agent received {}", received.join(", ")))
            }
            PlayError::Skipped(reason) => Self::skipped(reason),
            PlayError::Disconnected(cause) => Self::failed("the client to stay connected to the agent", cause),
            PlayError::InvalidScenario(cause) => Self::inconclusive("a scenario that can be played", cause),
        }
    }
}

impl From<DriverError> for StepError {
    fn from(error: DriverError) -> Self {
        Self::Driver(error)
    }
}

impl From<BrowserError> for StepError {
    fn from(error: BrowserError) -> Self {
        Self::Driver(error.into())
    }
}

impl From<AppError> for StepError {
    fn from(error: AppError) -> Self {
        Self::Driver(error.into())
    }
}
