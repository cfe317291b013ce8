//! A row of the parity table.

use crate::{Many, Step};

record! {
    /// A turn that sends one protocol feature, to classify how the UI renders it.
    Row {
        /// The feature's category, such as `update`.
        group: String,
        /// The feature's name in the protocol. Multiple names share one result.
        name: Many<String>,
        /// Setup steps that create the state that the feature changes or removes. Any change in the page then counts.
        ?after: Vec<Step>,
        /// Steps that send the feature. The row is `not_offered` if one of them needs a capability that the client
        /// lacks.
        steps: Vec<Step>,
        /// Texts of the feature, one of which must be reachable. If empty, any newly rendered content counts.
        ?shows: Many<String>,
        /// Steps that send the most similar feature in a separate turn, as a control. Content rendered for both does
        /// not count.
        ?against: Vec<Step>,
        /// User actions after the turn that make the feature visible.
        ?reveal: Vec<Step>,
        /// Steps that answer a request that the feature left pending.
        ?settle: Vec<Step>,
        /// What counts as native support; by default `form`.
        ?native: Native,
    }
}

keyword_enum! {
    /// What counts as native support: a dedicated visual `form`, plain `text`, or a request that is `served` with
    /// nothing to render.
    Native { Form, Text, Served }
}

impl Row {
    pub(crate) fn validate(&self) -> Option<&'static str> {
        let detection_options = [!self.shows.is_empty(), !self.after.is_empty(), !self.against.is_empty()];
        if self.name.is_empty() || self.steps.is_empty() {
            Some("`name` and `steps` are required")
        } else if detection_options.into_iter().filter(|is_set| *is_set).count() > 1 {
            Some("set at most one of `shows`, `after` and `against`")
        } else {
            None
        }
    }
}
