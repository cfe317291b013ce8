//! Understudy's evidence record and its reports.
//!
//! A run sends [`Event`]s through [`Events`] to a [`Recorder`], which redacts them and appends them to a log. The
//! [`Record`] is a fold of those events, and every report is a view of the record.

mod archive;
mod compare;
mod destination;
mod error;
mod event;
mod evidence;
mod history;
mod merge;
mod record;
mod recorder;
mod redact;
mod screenshot;
mod setup;
mod store;
pub mod text;
mod verdict;
mod verify;
mod views;

pub use archive::{open_latest_record, open_records};
pub use compare::{Change, ChangeKind, Comparison, LatencyShift, ParityChange, ScreenshotChange, ScreenshotComparison};
pub use destination::Destination;
pub use error::Error;
pub use event::{Attempt, Direction, Ending, Event, EventKind, Screenshot, StepRole};
pub use evidence::Evidence;
pub use history::{CheckHistory, FlakyCheck, History, Regression};
pub use merge::merge;
pub use record::{
    AttemptSummary, Check, FORMAT, Finding, Latency, Outcome, ParityRow, Part, Record, ScreenshotEntry, Standing,
    Timing, compute_percentile,
};
pub use recorder::{Events, Observer, Recorder, RecorderOptions};
pub use redact::{REDACTED, Redactor, is_secret_name, list_possible_secrets};
pub use screenshot::{Difference, Rect, Viewport, compare_pngs};
pub use setup::{DetectedEnvironment, PlannedCheck, Policy, RunStart, Setup, Shard};
pub use verdict::{CheckResult, Mismatch, Rule, Support, Verdict};
pub use verify::{Verification, verify_record};
