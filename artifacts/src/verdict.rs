//! The results of checks and parity rows, before the policy is applied.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A check that is also folded over every other check that ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum Rule {
    /// No uncaught exception, unhandled rejection or `console.error`.
    #[serde(rename = "page.clean")]
    PageClean,
    /// Every client frame fits the protocol.
    #[serde(rename = "protocol.valid")]
    ProtocolValid,
}

impl Rule {
    /// The id of the rule's check.
    pub fn id(self) -> &'static str {
        match self {
            Self::PageClean => "page.clean",
            Self::ProtocolValid => "protocol.valid",
        }
    }

    /// The rule whose check has this `id`, if any.
    pub fn from_check_id(id: &str) -> Option<Self> {
        [Self::PageClean, Self::ProtocolValid].into_iter().find(|rule| rule.id() == id)
    }
}

/// The result of a check, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The criterion is met.
    Pass,
    /// The check does not apply.
    Skip,
    /// The criterion is not met.
    Fail,
    /// The result is inconclusive.
    Error,
}

impl Verdict {
    /// The verdict's name in the record.
    pub fn label(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Skip => "skip",
            Self::Fail => "fail",
            Self::Error => "error",
        }
    }
}

/// A verdict with its reason and details.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CheckResult {
    /// The verdict.
    pub verdict: Verdict,
    /// The reason; optional for a pass.
    pub reason: Option<String>,
    /// The expected and actual values of a failure. Reports omit an empty field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Mismatch>,
    /// The `file:line` of the step that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// On a skip: the id of the check that reports the missing prerequisite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<String>,
}

impl CheckResult {
    /// A pass without a reason.
    pub fn pass() -> Self {
        Self { verdict: Verdict::Pass, reason: None, mismatch: None, location: None, blocked_by: None }
    }

    /// A verdict with its reason.
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self { verdict, reason: Some(reason.into()), ..Self::pass() }
    }

    /// The non-empty details of a failure as `(name, value)` rows: the mismatch, then the step's location.
    pub fn list_detail_rows(&self) -> Vec<(&'static str, &str)> {
        let mismatch = self
            .mismatch
            .iter()
            .flat_map(|Mismatch { sent, expected, actual }| [("sent", sent), ("expected", expected), ("seen", actual)]);
        let rows = mismatch.chain(self.location.iter().map(|location| ("location", location)));
        rows.filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name, value.as_str())).collect()
    }

    /// A skip that is caused by a defect which the check `blocked_by` reports.
    pub fn blocked(reason: impl Into<String>, blocked_by: impl Into<String>) -> Self {
        Self { blocked_by: Some(blocked_by.into()), ..Self::new(Verdict::Skip, reason) }
    }
}

/// The expected and actual values of a failure. Reports omit an empty field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mismatch {
    /// What the agent had sent.
    pub sent: String,
    /// The expected state.
    pub expected: String,
    /// The actual state.
    #[serde(rename = "seen")]
    pub actual: String,
}

/// How a UI renders something that an agent can send, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Support {
    /// With a dedicated presentation.
    Native,
    /// Only as plain text or raw payload.
    Fallback,
    /// The client does not advertise it.
    NotOffered,
    /// Nothing is rendered.
    Gap,
}

impl Support {
    /// The name that reports use.
    pub fn label(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Fallback => "fallback",
            Self::NotOffered => "not offered",
            Self::Gap => "gap",
        }
    }
}
