//! Markers: tokens that are unique to one instance of one scenario. This module defines their grammar.
//!
//! A marker is four digits, a name, and four digits, such as `4821first9137`. The name is a lower-case ASCII letter
//! followed by lower-case ASCII letters and digits. The eight digits are the instance's [`Nonce`].

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Diagnostic, instance};

/// The number of digits on each side of the name.
const AFFIX_LEN: usize = 4;
/// The maximum length of a name in a `{{name}}` placeholder.
pub(crate) const MAX_NAME_LEN: usize = 64;
/// The maximum length of a marker. It allows 8 bytes for the iteration number, which replaces `#` in a name.
pub const MAX_MARKER_LEN: usize = MAX_NAME_LEN + 8 + 2 * AFFIX_LEN;

/// Matches a marker with any nonce, and captures its name.
static MARKER_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let affix = format!("[0-9]{{{AFFIX_LEN}}}");
    Regex::new(&format!(r"{affix}([a-z][a-z0-9]*?){affix}\b")).expect("the pattern is valid")
});

/// Returns the name if all of `text` is a marker with any nonce: `first` for `4821first9137`.
pub fn parse_marker_name(text: &str) -> Option<&str> {
    if text.len() > MAX_MARKER_LEN {
        return None;
    }
    let captures = MARKER_PATTERN.captures(text).filter(|captures| captures[0].len() == text.len())?;
    Some(captures.get(1)?.as_str())
}

/// Whether all of `text` is a marker with any nonce.
pub fn has_marker_shape(text: &str) -> bool {
    parse_marker_name(text).is_some()
}

/// Replaces each marker in `text` with its name, so that texts from different runs can be compared.
pub fn strip_nonces(text: &str) -> Cow<'_, str> {
    MARKER_PATTERN.replace_all(text, "$1")
}

/// The eight digits that surround each marker's name: `4821first9137`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Nonce {
    head: String,
    tail: String,
}

impl Nonce {
    /// Generates a nonce from the operating system's random source, so that it is independent of the run's seed.
    pub fn random() -> Result<Self, Diagnostic> {
        loop {
            let bits =
                getrandom::u64().map_err(|error| Diagnostic::new(format!("cannot generate a nonce: {error}")))?;
            let head = (1000 + bits % 9000).to_string();
            let tail = (5000 + (bits >> 32) % 5000).to_string();
            // A tail of at least 5000 with distinct digits cannot match early, inside a name's iteration number.
            if head != tail && tail.chars().all(|digit| tail.matches(digit).count() == 1) {
                return Ok(Self { head, tail });
            }
        }
    }

    /// The four digits before the name.
    pub fn head(&self) -> &str {
        &self.head
    }

    /// The four digits after the name.
    pub fn tail(&self) -> &str {
        &self.tail
    }

    /// Returns the marker for `{{name}}`. Lower-cases `name` and removes all but its ASCII letters and digits.
    pub fn format_marker(&self, name: &str) -> String {
        let name: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
        format!("{}{}{}", self.head, name.to_ascii_lowercase(), self.tail)
    }

    /// Iterates over the markers in `text` that have this nonce, in order.
    pub fn find_markers<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let match_marker_at = move |start: usize| {
            let rest = &text[start + self.head.len()..];
            let word_len = rest.bytes().take(MAX_MARKER_LEN).take_while(u8::is_ascii_alphanumeric).count();
            let name_len =
                rest[..word_len].find(&self.tail).filter(|_| rest.starts_with(|c: char| c.is_ascii_lowercase()))?;
            Some(&text[start..start + self.head.len() + name_len + self.tail.len()])
        };
        // Digits just before a marker can overlap its head, so every occurrence of the first digit is a candidate.
        let candidates = self.head.chars().take(1).flat_map(|first_digit| text.match_indices(first_digit));
        candidates
            .filter(|(start, _)| text[*start..].starts_with(&self.head))
            .filter_map(move |(start, _)| match_marker_at(start))
    }

    /// Substitutes `{{CWD}}` and `{{SESSION}}` in `step`, which must belong to the instance that has this nonce.
    pub fn bind<'a, T>(&self, step: &'a T, cwd: &str, session_id: &str) -> Result<Cow<'a, T>, Diagnostic>
    where
        T: Clone + Serialize + DeserializeOwned,
    {
        instance::bind_session_variables(self, step, cwd, session_id)
    }
}

impl fmt::Display for Nonce {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.head, self.tail)
    }
}
