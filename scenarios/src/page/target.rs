//! Locators for elements of the page.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

record! {
    /// One element of the page.
    Target(text) {
        /// Its visible text or accessible name.
        ?text: Option<String>,
        /// A CSS selector, which also applies inside open shadow roots and same-origin frames.
        ?css: Option<String>,
        /// A standard control, which is discovered automatically unless it is configured under `ui`.
        ?ui: Option<Control>,
        /// The control for a permission option, by its label, id or kind.
        ?choice: Option<String>,
        /// The form field with this label.
        ?field: Option<String>,
        /// If several elements match, selects the one closest to this text.
        ?near: Option<String>,
        /// If true, an action is skipped when the element is not found.
        ?optional: bool,
    }
}

/// The standard controls of a chat UI, which are discovered automatically.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    /// The element that contains the chat.
    Root,
    /// The prompt input.
    Composer,
    /// Sends the prompt.
    Send,
    /// Stops the turn.
    Stop,
    /// Scrolls to the newest text.
    Jump,
    /// Expands a tool row or a request.
    Reveal,
    /// Allows an operation once.
    Allow,
    /// Rejects an operation once.
    Reject,
    /// Starts another conversation.
    NewChat,
    /// Shows the saved conversations.
    History,
    /// The entry for the check's conversation in the list of saved conversations.
    Conversation,
    /// The conversation's scroll container.
    Transcript,
    /// The line in the middle of the view; for `pin`.
    Reading,
    /// Copies a code block.
    Copy,
    /// Puts a failed prompt back in the composer.
    Again,
    /// Toggles automatic approval of permission requests.
    AutoApprove,
    /// Sends the answers to a question.
    Submit,
    /// Goes to the next question.
    Next,
    /// Goes to the previous question.
    Back,
    /// Declines a question.
    Skip,
    /// Closes a question without an answer.
    Dismiss,
    /// The free-text answer to a question.
    Other,
    /// Collapses or expands a question.
    Collapse,
    /// Starts a message about a question instead of answering it.
    Discuss,
}

impl fmt::Display for Control {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl From<Control> for Target {
    fn from(control: Control) -> Self {
        Self { ui: Some(control), ..Self::default() }
    }
}

impl Target {
    /// Returns the target's validation error, if any, and the token to highlight.
    pub fn validate(&self) -> Option<(String, &str)> {
        let has_text_or_css = self.text.as_ref().or(self.css.as_ref()).is_some_and(|value| !value.trim().is_empty());
        let locators = [has_text_or_css, self.ui.is_some(), self.choice.is_some(), self.field.is_some()];
        let message = "set `text`, `css` or both, or else exactly one of `ui`, `choice` and `field`";
        (locators.iter().filter(|is_set| **is_set).count() != 1).then(|| (message.to_owned(), ""))
    }
}
