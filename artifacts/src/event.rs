//! The event stream from which the record, the logs and the terminal output are derived.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{CheckResult, DetectedEnvironment, Rect, Rule, RunStart, Setup, Support, Viewport};

/// An event in a run; one line of `events.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Milliseconds since the run's start.
    pub at_ms: f64,
    /// The attempt that it belongs to; `None` for run-wide events.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Attempt>,
    /// The event's type and payload.
    #[serde(flatten)]
    pub kind: EventKind,
}

/// One run of one check.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Attempt {
    /// The check's id.
    pub check: String,
    /// The repetition number, from 1.
    pub number: u32,
}

/// An event's type and payload. Send text untruncated: the recorder redacts before it truncates, so that no partial
/// secret remains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum EventKind {
    /// The first event; [`Recorder::start`](crate::Recorder::start) sends it.
    RunStarted(Box<RunStart>),
    /// Values of the environment were detected.
    #[serde(rename = "facts")]
    EnvironmentDetected(DetectedEnvironment),
    /// A shard was added to a merged record. Only [`merge`](crate::merge) writes this.
    Merged {
        /// The shard's setup.
        setup: Box<Setup>,
        /// The ids of its checks.
        checks: Vec<String>,
    },
    /// An attempt started.
    CheckStarted,
    /// A step of the scenario started.
    Step {
        /// Its line in the scenario file.
        line: u32,
        /// The step's category.
        role: StepRole,
        /// A short description.
        text: String,
    },
    /// The peer wrote or read a frame.
    Frame {
        /// The id of the connection to the peer.
        connection: u64,
        /// The frame's direction.
        direction: Direction,
        /// The frame as it was on the wire, valid JSON or not.
        text: String,
    },
    /// A chunk's latency from write to paint was measured. Times are relative to the run's start.
    ChunkTimed {
        /// The chunk's marker.
        marker: String,
        /// When the peer wrote it.
        written_ms: f64,
        /// When the page first painted it; `None` if it never did.
        painted_ms: Option<f64>,
        /// The error of the offset between the two clocks.
        error_ms: f64,
    },
    /// A screenshot was taken.
    Screenshot(Screenshot),
    /// An observation that is relevant to a run-wide rule.
    Finding {
        /// The rule.
        rule: Rule,
        /// The message.
        text: String,
        /// False if it is only informational, such as a failed resource load.
        #[serde(rename = "fails")]
        is_violation: bool,
        /// Whether the check's own deliberately invalid frames caused it; if so, the rule does not count it.
        #[serde(rename = "provoked")]
        is_provoked: bool,
    },
    /// A named part of a check finished.
    PartFinished {
        /// The part's name.
        name: String,
        /// Whether its failure is only advice.
        advice: bool,
        /// The part's result.
        #[serde(flatten)]
        result: CheckResult,
    },
    /// An attempt ended. The result is that of the steps outside every part, so it is a pass when only parts
    /// failed: the record combines it with the parts. A failure whose reason repeats a failed part's counts as that
    /// part's.
    CheckFinished(CheckResult),
    /// A row of the parity table was classified.
    Parity {
        /// The feature's category, such as `update` or `tool kind`.
        group: String,
        /// The feature's name.
        name: String,
        /// How the UI renders it.
        support: Support,
        /// A screenshot of the rendering.
        screenshot: Option<Screenshot>,
    },
    /// The app wrote to standard output or standard error.
    AppOutput {
        /// One or more lines, without the last line break. The recorder batches consecutive lines.
        text: String,
    },
    /// A limitation of this run, such as CPU starvation.
    Note {
        /// A complete sentence.
        text: String,
    },
    /// The last event.
    RunFinished {
        /// How the run ended.
        ending: Ending,
        /// The cause, unless `ending` is [`Ending::Complete`].
        cause: Option<String>,
    },
}

/// The category of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepRole {
    /// A message from the agent.
    Agent,
    /// A user action.
    Action,
    /// An assertion about the page.
    Expectation,
}

/// The direction of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// The peer wrote it.
    ToClient,
    /// The peer read it.
    ToAgent,
}

/// A screenshot of the viewport. Rectangles are in CSS pixels from its top left corner.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screenshot {
    /// The name in `screenshots/<check>-<name>.png`. A part's screenshot has the part's name.
    pub name: String,
    /// The unprocessed PNG from the browser.
    #[serde(skip)]
    pub png: Vec<u8>,
    /// The viewport's size.
    pub viewport: Viewport,
    /// Regions that show a secret; they are filled with black before anything is written.
    #[serde(skip)]
    pub blackout: Vec<Rect>,
    /// Regions to outline, such as the element on which a check failed.
    #[serde(skip)]
    pub outline: Vec<Rect>,
    /// The region to crop to.
    #[serde(skip)]
    pub crop: Option<Rect>,
    /// Regions that differ between equivalent runs: markers and clocks. The recorder converts them to image pixels.
    pub ignore: Vec<Rect>,
    /// The file's path, relative to the record directory. The recorder sets it.
    pub file: String,
}

/// How a run ended, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Every planned check was processed.
    Complete,
    /// An error stopped it, or it was killed.
    #[serde(rename = "broken")]
    Aborted,
    /// It received an interrupt.
    Interrupted,
}
