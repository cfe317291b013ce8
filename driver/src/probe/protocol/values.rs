//! The arguments and results of operations.

use serde::{Deserialize, Serialize};
use understudy_scenarios::page::{Control, Target};

/// A position in the viewport of the probe's frame, in CSS pixels.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

/// A rectangle in the viewport of the probe's frame, in CSS pixels.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Rect"))]
pub(crate) struct ViewportRect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

/// Identifies one element. The keys are those of the scenario language.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Target", optional_fields))]
pub(crate) struct ElementTarget {
    /// Visible text or an accessible name.
    pub text: Option<String>,
    pub css: Option<String>,
    /// A control that is discovered, or configured under `ui`.
    #[cfg_attr(test, ts(optional, type = "Control"))]
    pub ui: Option<Control>,
    /// A permission option's id, kind or label.
    pub choice: Option<String>,
    /// The label of a form field.
    pub field: Option<String>,
    /// Text that the right candidate is closest to.
    pub near: Option<String>,
}

impl From<&Target> for ElementTarget {
    fn from(target: &Target) -> Self {
        let Target { text, css, ui, choice, field, near, optional: _ } = target.clone();
        Self { text, css, ui, choice, field, near }
    }
}

impl From<Control> for ElementTarget {
    fn from(control: Control) -> Self {
        Self::from(&Target::from(control))
    }
}

/// The position that a `pin` step saves for an `anchored` step.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct PinnedPosition {
    pub target: ElementTarget,
    pub left: f64,
    pub top: f64,
}

request_types! {
    /// What a row of the parity table looks for.
    #[derive(Default)]
    pub(crate) struct ParityQuery {
        /// The protocol's names for the feature.
        pub protocol_names: Vec<String>,
        /// The feature's own texts.
        pub texts: Vec<String>,
        /// The marker of the plain text before the feature.
        pub opening_marker: String,
        /// The marker of the plain text after it.
        pub closing_marker: String,
        /// The signatures of what a turn without the feature renders.
        pub ignored_signatures: Vec<String>,
        /// Content that has disappeared counts too.
        pub counts_removals: bool,
        /// Plain text is the feature's native form.
        pub is_plain_text: bool,
    }

    #[derive(Copy)]
    pub(crate) enum ParityBaseline {
        BeforePrompt,
        BeforeUpdate,
    }

    /// A text that may identify something in the page.
    pub(crate) struct ToolName {
        pub text: String,
        /// How many other things have this name too.
        pub other_use_count: usize,
    }
}

response_types! {
    /// What an assertion saves for later steps.
    pub(crate) enum SavedValue {
        Appearance(String),
        Position(PinnedPosition),
    }

    pub(crate) struct FieldState {
        pub is_focused: bool,
        pub draft: String,
        /// The element's tag and accessible name.
        pub description: String,
    }

    pub(crate) struct DraftState {
        pub draft: String,
        /// The draft ends with the expected text.
        pub contains_prompt: bool,
        pub is_enabled: bool,
    }

    /// A target that can be operated now, or the wheel turn that has to come first.
    pub(crate) enum InView<T> {
        Ready(T),
        NeedsScroll(WheelInput),
    }

    pub(crate) struct WheelInput {
        pub x: f64,
        pub y: f64,
        pub delta_x: f64,
        pub delta_y: f64,
    }

    pub(crate) struct ClickTarget {
        pub point: Point,
        /// The index of the entry to pick in a drop-down list.
        pub option_index: Option<usize>,
        /// The control only selects; another control confirms.
        pub is_selection: bool,
        /// The app's setting that a click changes.
        pub setting: Option<Setting>,
    }

    pub(crate) struct Setting {
        /// Null for a toggle that does not expose its state.
        pub state: Option<SettingState>,
    }

    #[derive(PartialEq)]
    #[serde(untagged)]
    pub(crate) enum SettingState {
        Toggle(bool),
        /// The label of a drop-down list's selected entry.
        Selection(String),
    }

    pub(crate) struct DragRange {
        pub from: Point,
        pub to: Point,
    }

    #[serde(tag = "kind", rename_all_fields = "camelCase")]
    pub(crate) enum DisclosureStep {
        /// `isTrial`: the page's writes are blocked during the click.
        Click { point: Point, is_trial: bool },
        /// The previous trial click opened a popup, which `key` closes, or its control attempted a write.
        Undo { key: Option<String>, writing_control_name: Option<String> },
        /// No disclosure is left to try.
        Stop,
    }

    #[serde(tag = "kind", rename_all_fields = "camelCase")]
    pub(crate) enum TabStep {
        /// `isExitTest`: the key only tests whether the focus can leave the composer.
        Press { key: String, is_exit_test: bool },
        /// The target has the focus.
        Focused { is_selection: bool },
    }

    /// The scroll position of the transcript.
    #[derive(Copy)]
    pub(crate) struct ScrollState {
        /// Where the wheel scrolls the transcript and nothing else.
        pub wheel_point: Point,
        pub up_px: f64,
        pub down_px: f64,
        pub height_px: f64,
    }

    #[derive(Default)]
    pub(crate) struct ScreenshotMasks {
        pub secret_rects: Vec<ViewportRect>,
        /// Canvases, cross-origin frames and closed shadow roots.
        pub unreadable_rects: Vec<ViewportRect>,
        /// Content that differs between runs, such as markers and clocks.
        pub volatile_rects: Vec<ViewportRect>,
        /// The page's text, then the values, placeholders and option labels of its fields.
        pub texts: Vec<String>,
    }

    /// Whether the page shows a name more often than the rest of the turn accounts for. Ordered from worst to best.
    #[derive(Copy, PartialEq, Eq, PartialOrd, Ord)]
    pub(crate) enum ToolNameStatus {
        Missing,
        Ambiguous,
        Shown,
    }

    #[derive(Copy)]
    pub(crate) enum SupportLevel {
        Native,
        Fallback,
        Gap,
    }
}
