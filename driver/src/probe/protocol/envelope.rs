//! What every request and every response contains.

use std::collections::BTreeMap;

use super::{ElementTarget, ViewportRect};

request_types! {
    /// What the driver knows about the running check. It is sent with every request, so a reload loses nothing.
    pub(crate) struct ProbeContext {
        /// The eight digits around each marker's name.
        pub nonce: String,
        /// What the user has sent.
        pub prompts: Vec<String>,
        /// The texts in this request that have no marker and that the agent has sent.
        pub agent_texts: Vec<String>,
        /// The markers in this request that the agent sent in its reply.
        pub reply_markers: Vec<String>,
        /// Open requests come first.
        pub permission_requests: Vec<PermissionRequest>,
        /// The controls that the configuration names.
        pub configured_targets: BTreeMap<String, ElementTarget>,
    }

    pub(crate) struct PermissionRequest {
        /// The texts that identify the tool call: the markers in its title, or else the title.
        pub title_texts: Vec<String>,
        pub options: Vec<PermissionOption>,
        pub is_open: bool,
    }

    pub(crate) struct PermissionOption {
        pub id: String,
        pub name: String,
        #[cfg_attr(test, ts(type = "PermissionKind"))]
        pub kind: understudy_scenarios::agent::PermissionKind,
    }

    /// How long the probe waits for an operation to pass.
    pub(crate) struct WaitOptions {
        pub timeout_ms: f64,
        /// How long to continue once the page has caught up.
        pub grace_ms: f64,
        /// The grace period for content that is rendered wrongly.
        pub mismatch_grace_ms: f64,
        /// The grace period for content that is not rendered.
        pub missing_grace_ms: f64,
        /// How long an absence must last once the page has rendered the agent's last frame.
        pub confirmed_absence_ms: f64,
        /// How long it must last otherwise, with the page's text unchanged.
        pub unconfirmed_absence_ms: f64,
        /// The content may legitimately be absent, so only an unrendered chunk delays the grace period.
        pub is_optional: bool,
        /// Changes whenever the agent or the user acts. Waits with the same id share one grace period.
        pub activity_id: u32,
        pub last_event: LastEvent,
    }

    /// What happened last, from which the probe decides whether the page has caught up.
    #[derive(Default)]
    pub(crate) struct LastEvent {
        /// The markers that were new in the agent's last frame; if it ended the turn, that of the last chunk.
        pub markers: Vec<String>,
        /// That frame was a chunk of the reply, which every UI renders.
        pub is_chunk: bool,
        pub ends_turn: bool,
        /// The user has acted since that frame.
        pub has_user_acted: bool,
    }
}

response_types! {
    pub(crate) struct ProbeResponse<T> {
        pub result: ProbeResult<T>,
        /// How long the page has had everything and had no pending work; 0 if it has not caught up.
        pub idle_ms: f64,
        pub clock: ClockReading,
        /// Each marker that was first painted since the previous response, with the time on the page's clock.
        pub paints: Vec<(String, f64)>,
    }

    #[serde(tag = "status")]
    pub(crate) enum ProbeResult<T> {
        Passed { value: T },
        /// `value` is what was observed last, if the operation reports that.
        Failed { failure: ProbeFailure, value: Option<T> },
    }

    pub(crate) struct ProbeFailure {
        pub kind: ProbeFailureKind,
        pub expected: String,
        pub actual: String,
        /// The rectangles to outline in a screenshot.
        pub rects: Vec<ViewportRect>,
    }

    #[derive(Copy, PartialEq)]
    pub(crate) enum ProbeFailureKind {
        /// The subject is rendered, but not as expected.
        Mismatch,
        /// No element or pattern matches.
        Missing,
        /// A text is not rendered. Scrolling a virtualised list may reveal it.
        MissingText,
        /// The probe cannot decide, which is not a defect of the UI.
        Inconclusive,
    }

    /// Times on the clock of one document.
    pub(crate) struct ClockReading {
        /// `performance.timeOrigin`, which identifies the document.
        pub time_origin: f64,
        pub start_ms: f64,
        pub end_ms: f64,
    }
}

impl<T> ProbeResult<T> {
    pub fn is_passed(&self) -> bool {
        matches!(self, Self::Passed { .. })
    }

    fn get_failure_kind(&self) -> Option<ProbeFailureKind> {
        match self {
            Self::Passed { .. } => None,
            Self::Failed { failure, .. } => Some(failure.kind),
        }
    }

    pub fn is_missing(&self) -> bool {
        self.is_missing_text() || self.get_failure_kind() == Some(ProbeFailureKind::Missing)
    }

    pub fn is_missing_text(&self) -> bool {
        self.get_failure_kind() == Some(ProbeFailureKind::MissingText)
    }

    pub fn is_inconclusive(&self) -> bool {
        self.get_failure_kind() == Some(ProbeFailureKind::Inconclusive)
    }

    /// The value that was observed last, whether the operation passed or not.
    pub fn get_last_value(&self) -> Option<&T> {
        match self {
            Self::Passed { value } => Some(value),
            Self::Failed { value, .. } => value.as_ref(),
        }
    }

    pub fn into_result(self) -> Result<T, ProbeFailure> {
        match self {
            Self::Passed { value } => Ok(value),
            Self::Failed { failure, .. } => Err(failure),
        }
    }
}
