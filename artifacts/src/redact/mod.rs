//! The layer that removes credentials from text before it reaches a file or the terminal.

mod escapes;
mod json;
mod known_values;
mod patterns;
mod rule_set;
mod settings;
mod stream;
mod words;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use escapes::StrippedText;
use known_values::KnownValues;
pub use patterns::is_secret_name;
use serde_json::Value;
pub use settings::list_possible_secrets;
pub(crate) use stream::Stream;

/// The replacement for a secret.
pub const REDACTED: &str = "[redacted]";

/// A shorter value of a secret-named variable or parameter, as in `USE_TOKEN=false`, is a flag.
const MIN_INFERRED_LENGTH: usize = 8;

/// Finds credentials by value, name, context and format.
///
/// It remembers each value that it detects, and from then on also redacts any substring of 8 or more bytes of it.
/// Clones share that state.
#[derive(Clone, Default)]
pub struct Redactor {
    known_values: Arc<Mutex<KnownValues>>,
    /// Whether text is searched only for known values, and not by the rules for context and format.
    is_detection_disabled: bool,
}

impl fmt::Debug for Redactor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Redactor").finish_non_exhaustive()
    }
}

impl Redactor {
    /// Creates a redactor that knows `secrets` and the values of this process's secret-named environment variables.
    pub fn new(secrets: impl IntoIterator<Item = String>) -> Self {
        let variables = std::env::vars_os()
            .filter(|(name, _)| is_secret_name(&name.to_string_lossy()))
            .filter_map(|(_, value)| value.into_string().ok())
            .filter(|value| value.len() >= MIN_INFERRED_LENGTH);
        Self::without_environment(secrets.into_iter().chain(variables))
    }

    /// Like [`Redactor::new`], but does not read the environment.
    pub fn without_environment(secrets: impl IntoIterator<Item = String>) -> Self {
        let redactor = Self::default();
        redactor.add_secrets(secrets);
        redactor
    }

    /// Adds `secrets` to the configured values of this redactor and its clones.
    pub fn add_secrets(&self, secrets: impl IntoIterator<Item = String>) {
        for secret in secrets {
            self.lock_known_values().add_configured(&secret);
        }
    }

    /// Returns a clone that searches text only for known values, for text that the rules have already redacted.
    pub(crate) fn without_detection(&self) -> Self {
        Self { is_detection_disabled: true, ..self.clone() }
    }

    /// Returns a number that increases whenever the set of known values grows.
    pub(crate) fn get_revision(&self) -> u64 {
        self.lock_known_values().get_revision()
    }

    /// Adds the secrets that their context identifies in `text`, such as a URL's token, as if they were configured.
    pub fn with_secrets_from(self, text: &str) -> Self {
        for span in patterns::find_by_context(text).into_iter().filter(|span| span.len() >= MIN_INFERRED_LENGTH) {
            self.lock_known_values().add_configured(&text[span]);
        }
        self
    }

    /// Returns the configured values that are searched for.
    pub fn get_secrets(&self) -> Vec<String> {
        self.lock_known_values().list_configured().map(str::to_owned).collect()
    }

    /// Returns the number of distinct values redacted so far.
    pub fn count_redacted_values(&self) -> usize {
        self.lock_known_values().count_redacted()
    }

    /// Returns `text` with its secrets replaced.
    pub fn redact_text(&self, text: &str) -> String {
        replace_spans(text, 0..text.len(), &self.select_spans_to_redact(text))
    }

    /// Redacts consecutive pieces of one text, such as a reply's chunks, and returns the same number of pieces.
    pub fn redact_chunks<S: AsRef<str>>(&self, pieces: &[S]) -> Vec<String> {
        let text: String = pieces.iter().map(AsRef::as_ref).collect();
        let spans = self.select_spans_to_redact(&text);
        let mut range = 0..0;
        let redact_piece = |piece: &S| {
            range = range.end..range.end + piece.as_ref().len();
            replace_spans(&text, range.clone(), &spans)
        };
        pieces.iter().map(redact_piece).collect()
    }

    /// Redacts `value` in place, and returns whether it changed.
    pub fn redact_json(&self, value: &mut Value) -> bool {
        let revision = self.get_revision();
        let is_changed = json::redact_value(self, value);
        // A secret that was detected late in `value` may also occur earlier in it.
        if is_changed && self.get_revision() > revision {
            json::redact_value(self, value);
        }
        is_changed
    }

    /// Like [`Redactor::find_secrets`], and counts the values as redacted. The caller must hide them.
    pub fn select_spans_to_redact(&self, text: &str) -> Vec<Range<usize>> {
        let spans = self.find_secrets(text);
        for span in &spans {
            self.mark_redacted(&text[span.clone()]);
        }
        spans
    }

    /// Returns the sorted, disjoint byte ranges of the secrets in `text`, and remembers their values.
    pub fn find_secrets(&self, text: &str) -> Vec<Range<usize>> {
        let visible = StrippedText::strip_escapes(text);
        let mut spans = Vec::new();
        if visible.is_modified() && !self.is_detection_disabled {
            // An escape sequence may be the only word boundary before a key.
            spans = self.remember_values(text, patterns::find_keys(&escapes::blank_escapes(text)));
        }
        let joined = StrippedText::join_list_items(&visible.text);
        if joined.is_modified() {
            let joined_spans = self.find_in_plain_text(&joined.text);
            spans.extend(joined_spans.into_iter().map(|span| visible.map_span(joined.map_span(span))));
        }
        spans.extend(self.find_in_plain_text(&visible.text).into_iter().map(|span| visible.map_span(span)));
        merge_spans(spans)
    }

    fn find_in_plain_text(&self, text: &str) -> Vec<Range<usize>> {
        if self.is_detection_disabled {
            return self.lock_known_values().find_spans(text);
        }
        let mut detected = patterns::find_keys(text);
        detected.extend(patterns::find_by_context(text));
        let mut spans = self.remember_values(text, detected);
        spans.extend(self.lock_known_values().find_spans(text));
        spans
    }

    fn remember_values(&self, text: &str, spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let spans = merge_spans(spans);
        for span in &spans {
            self.lock_known_values().add_detected(&text[span.clone()]);
        }
        spans
    }

    fn mark_redacted(&self, value: &str) {
        let visible = StrippedText::strip_escapes(value);
        self.lock_known_values().mark_redacted(&visible.text);
    }

    fn lock_known_values(&self) -> MutexGuard<'_, KnownValues> {
        self.known_values.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Sorts `spans`, and merges those that overlap or are adjacent.
fn merge_spans(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, previous| {
        let is_connected = next.start <= previous.end;
        if is_connected {
            previous.end = previous.end.max(next.end);
        }
        is_connected
    });
    spans
}

/// Returns `text[range]` with its intersection with each of the sorted `spans` replaced by [`REDACTED`].
fn replace_spans(text: &str, range: Range<usize>, spans: &[Range<usize>]) -> String {
    let mut output = String::with_capacity(range.len());
    let mut offset = range.start;
    let first_index = spans.partition_point(|span| span.end <= range.start);
    for span in spans[first_index..].iter().take_while(|span| span.start < range.end && !range.is_empty()) {
        output.push_str(&text[offset..span.start.max(offset)]);
        output.push_str(REDACTED);
        offset = span.end.min(range.end);
    }
    output + &text[offset..range.end]
}
