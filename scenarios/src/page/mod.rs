//! User actions and page assertions.

mod action;
mod chord;
mod expectation;
mod target;

pub use action::*;
pub use chord::Chord;
pub use expectation::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use target::{Control, Target};

use crate::{Many, Need, Short};

/// A step that needs a browser. The standalone peer skips it or waits for its effect: see [`PageStep::alone`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "steps are few, and most are of the large kinds")]
pub enum PageStep {
    /// Types and submits a prompt, and waits until the agent receives it.
    Send(String),
    /// Types into the composer or another field.
    Type(Short<Typing>),
    /// Types into the focused element.
    Keys(String),
    /// Presses keys such as `Enter` or `Shift+Tab`.
    Press(Many<String>),
    /// Enters text through an input method (IME), and commits it with Enter.
    Compose(String),
    /// Submits the composer's content, without waiting for the agent to receive it.
    Submit(Submit),
    /// Clears the composer.
    Clear,
    /// Answers a permission request.
    Choose(Short<Choose>),
    /// Clicks an element.
    Click(Short<Target>),
    /// Scrolls an element into view and moves the pointer over it.
    Hover(Short<Target>),
    /// Presses Tab until an element has focus.
    TabTo(Short<Target>),
    /// Scrolls the conversation with the mouse wheel.
    Wheel(Short<Wheel>),
    /// Selects a text by dragging.
    Select(String),
    /// Expands disclosures until a text is visible.
    Reach(Short<Reach>),
    /// Reloads the page.
    Reload,
    /// Switches to the window with this name, and opens it at the same URL if it is new. The first window is `main`.
    Window(String),
    /// Resizes the viewport.
    Viewport(Size),
    /// Sets the preferred colour scheme.
    Scheme(Scheme),
    /// Disconnects or reconnects the browser's network.
    Offline(bool),
    /// Denies the page permission to write to the clipboard.
    DenyClipboard,
    /// Takes a screenshot, and optionally compares it with a baseline.
    Screenshot(Short<ScreenshotOptions>),

    /// Asserts that a text is visible.
    See(Short<TextAssertion>),
    /// Asserts that a text is not visible.
    NotSee(Short<TextAssertion>),
    /// Asserts that these texts are visible in this order.
    Order(Vec<String>),
    /// Asserts that a text has a visual style, such as bold.
    Styled(Styled),
    /// Saves a visual snapshot, or compares one with saved snapshots.
    Look(Look),
    /// Asserts that the page shows no busy indicator.
    Idle,
    /// Asserts that these texts meet WCAG AA contrast.
    Contrast(Many<String>),
    /// Asserts that a text is a link.
    Link(LinkTo),
    /// Asserts that an element is visible.
    Present(Short<Target>),
    /// Asserts that an element is visible and enabled.
    Enabled(Short<Target>),
    /// Asserts that a control has an accessible name.
    Named(Short<Target>),
    /// Asserts that an element has focus.
    Focus(Short<Target>),
    /// Asserts the value of the composer or another field.
    Value(Short<FieldValue>),
    /// Asserts that this text is selected.
    Selected(String),
    /// Asserts that the clipboard contains exactly this text.
    Clipboard(String),
    /// Asserts that a text appears in a live region or a dialog.
    Announced(Short<TextAssertion>),
    /// Asserts an element's size, position or font.
    Measure(Measure),
    /// Asserts that nothing except tables and code blocks overflows horizontally.
    Fits,
    /// Saves an element's position for `anchored`.
    Pin(Short<Target>),
    /// Asserts that the element saved by `pin` has not moved.
    Anchored(Anchored),
    /// Asserts that a JavaScript expression is true.
    Script(String),
    /// Asserts that `{{LISTENER}}` received a request whose path contains this text.
    Fetched(String),
    /// Asserts that the p95 latency of the check's chunks and keystrokes so far is within `budget`.
    WithinBudget,
    /// Asserts that the client advertises a capability.
    Advertised(Need),
    /// Asserts that the part with this name has passed.
    Passed(String),
    /// Negates an assertion.
    Not(Box<PageStep>),

    /// Waits for a real agent to end its turn, and rejects every permission request that `allow` does not match.
    Attend(Attend),
    /// Asserts that the page shows what the agent sent in the last turn. Each aspect is a part of the check.
    TurnShown,

    /// Skips the remaining steps unless a control is available. Fails instead if the control is configured under `ui`.
    Need(Short<Target>),
    /// Skips the remaining steps, with this reason.
    Skip(Short<Skip>),
}

/// How the standalone peer, which has no browser, handles a page step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandaloneAction {
    /// Wait for a prompt from the client.
    Prompt,
    /// Wait for the client's response to a pending request.
    Answer,
    /// Skip the step.
    Skip,
}

impl PageStep {
    /// Returns what the standalone peer waits for instead of running this step.
    pub fn get_standalone_action(&self) -> StandaloneAction {
        match self {
            Self::Send(_) => StandaloneAction::Prompt,
            Self::Choose(_) => StandaloneAction::Answer,
            _ => StandaloneAction::Skip,
        }
    }

    /// Whether the step is an assertion, which can be retried.
    pub fn is_assertion(&self) -> bool {
        use PageStep::*;
        matches!(self, See(_) | NotSee(_) | Order(_) | Styled(_) | Look(_) | Idle | Contrast(_) | Link(_) | Present(_))
            || matches!(self, Enabled(_) | Named(_) | Focus(_) | Value(_) | Selected(_) | Clipboard(_) | Announced(_))
            || matches!(self, Advertised(_) | Passed(_))
            || matches!(self, Measure(_) | Fits | Pin(_) | Anchored(_) | Script(_) | Fetched(_) | WithinBudget | Not(_))
    }

    /// Returns the step's validation error, if any, and the token to highlight.
    pub fn validate(&self) -> Option<(String, &str)> {
        let error = |message: &str| Some((message.to_owned(), ""));
        match self {
            Self::Send(text) | Self::Select(text) | Self::Selected(text) if text.trim().is_empty() => {
                error("the text must not be blank")
            }
            Self::Press(chords) => chords.iter().find_map(|chord| Some((Chord::parse(chord).err()?, chord.as_str()))),
            Self::Click(options)
            | Self::Hover(options)
            | Self::TabTo(options)
            | Self::Need(options)
            | Self::Pin(options) => options.validate(),
            Self::Present(options) | Self::Enabled(options) | Self::Named(options) | Self::Focus(options) => {
                options.validate()
            }
            Self::See(options) | Self::NotSee(options) | Self::Announced(options) => options.validate(),
            Self::Order(texts) if texts.len() < 2 => error("`order` needs at least two texts"),
            Self::Contrast(texts) if texts.is_empty() => error("`contrast` needs at least one text"),
            Self::Look(options) if options.name.is_none() && options.like.is_empty() && options.unlike.is_empty() => {
                error("`as`, `like` or `unlike` is required")
            }
            Self::Value(options) if options.is.is_none() && options.contains.is_none() => {
                error("`is` or `contains` is required")
            }
            Self::Measure(options)
                if *options
                    == (Measure { of: options.of.clone(), tolerance: options.tolerance, ..Measure::default() }) =>
            {
                error("`measure` needs a property to assert, such as `height` or `same_width`")
            }
            Self::Measure(options) => options.of.validate(),
            Self::Wheel(options)
                if [options.to.is_some(), options.up.is_some(), options.down.is_some()]
                    .iter()
                    .filter(|is_set| **is_set)
                    .count()
                    != 1 =>
            {
                error("set exactly one of `to`, `up` and `down`")
            }
            Self::Viewport(options)
                if [options.width, options.height].iter().any(|side| !(100..=8000).contains(side)) =>
            {
                error("`width` and `height` must be between 100 and 8000 pixels")
            }
            Self::Not(inner)
                if !inner.is_assertion()
                    || matches!(**inner, Self::Not(_) | Self::WithinBudget | Self::Advertised(_) | Self::Passed(_)) =>
            {
                error("`not` takes a page assertion, such as `present` or `link`")
            }
            Self::Not(inner) => inner.validate(),
            _ => None,
        }
    }
}
