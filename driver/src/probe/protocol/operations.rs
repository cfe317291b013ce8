//! The probe's operations: one type for each request, with the type of its result.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::*;

/// A request that the probe evaluates on each frame, until it passes or the wait ends.
pub(crate) trait Operation: Serialize {
    /// The key in the probe's table of operations.
    const NAME: &'static str;
    type Output: DeserializeOwned;
}

macro_rules! operations {
    ($($(#[$attribute:meta])* $name:ident { $($fields:tt)* } -> $output:ty;)*) => {
        $(
            request_types! {
                $(#[$attribute])*
                #[cfg_attr(test, ts(optional_fields))]
                pub(crate) struct $name { $($fields)* }
            }

            impl Operation for $name {
                const NAME: &'static str = stringify!($name);
                type Output = $output;
            }
        )*

        #[cfg(test)]
        pub(super) fn declare_operations(declarations: &mut super::declarations::Declarations) {
            $(declarations.add_operation::<$name>();)*
        }
    };
}

operations! {
    /// Evaluates a scenario's assertion.
    Assert { pub assertion: Assertion } -> Option<SavedValue>;
    /// Passes unless the transcript shows the markers of an earlier check.
    AssertNoStaleContent {} -> ();
    /// Never passes, so that the response says whether the page has caught up.
    MeasureIdleTime {} -> ();
    /// Passes after one more frame, in which a chunk that has just arrived may be painted.
    WaitForFrame {} -> ();
    /// Passes once the transcript's appearance has stopped changing.
    WaitForStableAppearance {} -> ();
    WaitForViewportWidth { pub width: u32 } -> ();
    /// Passes once the page's pending timers have fired and its requests have their responses.
    WaitForFlush {} -> ();

    /// Passes once the target is found and enabled.
    GetFieldState { pub target: ElementTarget } -> FieldState;
    /// Passes once the composer ends with `text`, and its send control, if any, is enabled.
    WaitForDraft { pub text: String } -> DraftState;
    /// Takes the snapshot against which content counts as new, and reads the composer if there is one.
    BeginTurn {} -> Option<FieldState>;
    /// Withholds the next Enter from the page if it does not go to the composer.
    WatchEnterKey {} -> ();

    /// Finds where to point. With `willClick`, the target must be enabled, and a click that misses it is withheld.
    LocateClickTarget { pub target: ElementTarget, pub will_click: bool } -> InView<ClickTarget>;
    /// Ends the watch on a click or Enter, and returns whether it missed its target and has to be repeated.
    TakeMissedTarget {} -> bool;
    /// Finds where to drag to select `text`.
    LocateTextRange { pub text: String } -> InView<DragRange>;
    GetSettingState { pub target: ElementTarget } -> Option<SettingState>;
    /// Finds the key that moves the focus towards the target, and starts a trial for it.
    GetNextTabKey { pub target: ElementTarget } -> TabStep;
    /// Ends a trial, and returns how many writes were blocked.
    FinishTrial {} -> u32;

    /// Finds the next disclosure to open in search of `text`.
    LocateDisclosure {
        pub text: String,
        /// A shown text of the same row, whose disclosures come first.
        pub near: Option<String>,
        /// Disclosures that an earlier search opened are tried again, since an update may have closed them.
        pub is_first_round: bool,
        /// The last click belongs to this search and has not revealed `text`, so its side effects are undone first.
        pub reviews_last_click: bool,
        /// False once the search has reached its limit.
        pub may_click: bool,
        /// The words in the agent's frames, in lower case.
        pub agent_words: Vec<String>,
        /// The accessible names of controls that attempted a write in earlier checks.
        pub excluded_names: Vec<String>,
    } -> InView<DisclosureStep>;
    /// Ends the click that `LocateDisclosure` asked for, and returns how many writes were blocked.
    FinishDisclosureClick {} -> u32;

    /// Waits until the transcript has stopped scrolling. Null if nothing scrolls.
    GetScrollState {
        /// Records which controls exist before the user scrolls, for the discovery of the jump control.
        pub captures_controls: bool,
    } -> Option<ScrollState>;
    /// Returns whether a marker that was painted is no longer rendered, as in a virtualised list.
    HasDroppedMarkers {} -> bool;

    /// Draws numbered outlines, and finds the rectangles to mask. With no `secrets`, also returns the page's texts.
    PrepareScreenshot {
        pub numbered_rects: Vec<ViewportRect>,
        /// Substrings of the `texts` of an earlier response.
        pub secrets: Vec<String>,
        pub masked_targets: Vec<ElementTarget>,
    } -> ScreenshotMasks;

    /// Starts to record when text without markers is painted.
    StartTextJournal {} -> ();
    /// Reports the first frame that rendered each of `endings` as a paint. All have the same length.
    ReportEndingPaints { pub endings: Vec<String> } -> ();
    /// Passes once each subject is shown under one of its names.
    FindToolNames {
        pub tool_calls: Vec<Vec<ToolName>>,
        /// Other text that the page shows.
        pub shown_text: String,
        /// Other text that the page may show.
        pub possibly_shown_text: String,
    } -> Vec<ToolNameStatus>;

    CaptureParityBaseline { pub query: ParityQuery, pub baseline: ParityBaseline } -> ();
    /// Never passes. Collects the signatures of what appears, and with a leading `-` disappears, during the wait.
    CollectSignatures { pub query: ParityQuery } -> Vec<String>;
    /// Passes once the feature is rendered in any form.
    ClassifyRendering { pub query: ParityQuery } -> SupportLevel;
    /// Scrolls to what `ClassifyRendering` found, and returns the rectangle to crop.
    LocateParityCrop { pub query: ParityQuery } -> Option<ViewportRect>;
}
