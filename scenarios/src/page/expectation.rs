//! The options of page assertions.

use super::{Edge, Target};
use crate::{Duration, Many, Short};

record! {
    /// An assertion on visible text.
    TextAssertion(text) {
        /// The texts.
        ?text: Many<String>,
        /// A JavaScript regular expression, matched against the text that appeared since the last prompt.
        ?pattern: Option<String>,
        /// A description of `pattern` for the failure message.
        ?meaning: Option<String>,
        /// Makes the match sensitive to case and whitespace.
        ?exact: bool,
        /// The expected number of occurrences of each text.
        ?count: Option<u32>,
        /// Requires the text to be in the viewport without scrolling.
        ?in_view: bool,
        /// The maximum time from the text being rendered to it being scrolled into view.
        ?keeps_up: Option<Duration>,
        /// Restricts the search to this element.
        ?inside: Option<Short<Target>>,
        /// Restricts the search to below the first text and above the second. Raw protocol frames in that range also
        /// match.
        ?between: Option<[String; 2]>,
    }

    /// An assertion on a text's visual style.
    Styled {
        /// The text.
        text: String,
        /// The expected style.
        #[serde(rename = "as")]
        style: Style,
        /// Plain text to compare it with.
        beside: String,
    }

    /// A visual snapshot, which ignores markers, clocks and spinner animation.
    Look {
        /// The texts whose rows are captured; by default the whole conversation.
        ?at: Many<String>,
        /// Saves the snapshot under this name.
        #[serde(rename = "as")]
        ?name: Option<String>,
        /// Saved snapshots that it must differ from.
        ?unlike: Many<String>,
        /// Saved snapshots that it must equal.
        ?like: Many<String>,
    }

    /// A link.
    LinkTo {
        /// Its text.
        text: String,
        /// The expected prefix of its URL.
        to: String,
    }

    /// An assertion on a field's value.
    FieldValue(is) {
        /// The field; by default the composer.
        ?of: Option<Short<Target>>,
        /// The exact expected value.
        ?is: Option<String>,
        /// An expected substring of the value.
        ?contains: Option<String>,
    }

    /// Assertions on geometry and font, in CSS pixels.
    Measure {
        /// The element to measure.
        of: Short<Target>,
        /// Its width, with padding and border.
        ?width: Option<f64>,
        /// Its height, with padding and border.
        ?height: Option<f64>,
        /// Its padding on every side.
        ?padding: Option<f64>,
        /// A family in its `font-family`.
        ?font_family: Option<String>,
        /// Its font's size.
        ?font_size: Option<f64>,
        /// Its font's weight.
        ?font_weight: Option<u32>,
        /// Requires the element to be in the viewport without scrolling.
        ?in_view: bool,
        /// An element that must have the same width.
        ?same_width: Option<Short<Target>>,
        /// An element whose bounds must contain it.
        ?inside: Option<Short<Target>>,
        /// An element that it must be aligned with.
        ?aligned: Option<Aligned>,
        /// An element that it must be close to.
        ?within: Option<Within>,
        /// The allowed deviation of each value; by default 0.5.
        ?tolerance: Option<f64>,
    }

    /// An alignment constraint.
    Aligned {
        /// The other element.
        with: Short<Target>,
        /// The edges that must be aligned.
        edges: Many<Edge>,
    }

    /// A maximum distance.
    Within {
        /// The other element.
        of: Short<Target>,
        /// The maximum gap between the elements, in pixels.
        px: u32,
    }

    /// An assertion that the pinned element has not moved.
    Anchored {
        /// How many pixels it may move; by default 2.
        ?tolerance: Option<f64>,
    }
}

keyword_enum! {
    /// A text style. `apart` is any style that differs from plain text.
    Style { Heading, Bold, Italic, Struck, List, Quote, Code, Link, Nested, Apart }
}

impl TextAssertion {
    pub(super) fn validate(&self) -> Option<(String, &str)> {
        let has_blank_text = self.text.iter().any(|text| text.trim().is_empty());
        if has_blank_text || (self.text.is_empty() && self.pattern.is_none()) {
            return Some(("a non-blank `text` or a `pattern` is required".to_owned(), ""));
        }
        self.inside.as_ref()?.validate()
    }
}
