//! The options of user actions.

use super::Target;
use crate::{Duration, Many, Short};

record! {
    /// Text typed key by key.
    Typing(text) {
        /// The text. Line breaks are typed without submitting the prompt.
        text: String,
        /// The field; by default the composer.
        ?into: Option<Short<Target>>,
    }

    /// Submission of the composer's content.
    Submit {
        /// Submits twice in quick succession.
        ?twice: bool,
        /// Uses only the keyboard.
        ?keyboard: bool,
    }

    /// An answer to a permission request.
    Choose(option) {
        /// The option's label, id or kind.
        option: String,
        /// Text that identifies the request when several are pending; by default the oldest request that has the
        /// option.
        ?near: Option<String>,
        /// Clicks twice in quick succession.
        ?twice: bool,
        /// Uses only the keyboard.
        ?keyboard: bool,
    }

    /// The policy for answering a real agent's permission requests.
    Attend {
        /// The requests to answer with `allow_once`: tool kinds such as `edit`, exact titles, or `all`.
        ?allow: Many<String>,
        /// The timeout for the turn; by default five minutes.
        ?within: Option<Duration>,
    }

    /// A mouse wheel scroll.
    Wheel(to) {
        /// The edge to scroll to.
        ?to: Option<Edge>,
        /// The distance to scroll up, in pixels.
        ?up: Option<u32>,
        /// The distance to scroll down, in pixels.
        ?down: Option<u32>,
    }

    /// A text that may be inside a collapsed disclosure.
    Reach(text) {
        /// The text.
        text: String,
        /// A visible text in the same row. That row's disclosures are tried first.
        ?near: Option<String>,
    }

    /// The reason for skipping the remaining steps of a check or part.
    Skip(reason) {
        /// The reason, for the record.
        reason: String,
        /// If the reason is a defect: the id of the check that reports it. The skip then fails the run, unless that
        /// check fails in the same run or is listed under `known`.
        ?blocked_by: Option<String>,
    }

    /// The size of a window's viewport, in CSS pixels.
    Size {
        /// Its width.
        width: u32,
        /// Its height.
        height: u32,
    }

    /// A screenshot for the record.
    ScreenshotOptions(name) {
        /// Its name in the record.
        name: String,
        /// A PNG file, relative to the scenario's directory, that the screenshot must match, ignoring markers, clocks
        /// and masks.
        ?baseline: Option<String>,
        /// Additional elements to exclude from the comparison.
        ?mask: Vec<Short<Target>>,
        /// The percentage of pixels that may differ; by default 0.01.
        ?tolerance: Option<f64>,
    }
}

keyword_enum! {
    /// An edge of an element.
    Edge { Top, Bottom, Left, Right }
    /// A colour scheme.
    Scheme { Light, Dark }
}
