//! Counts the parts of a log that its scenarios do not reproduce.

use std::collections::BTreeMap;

/// Bounds the report for a log in which every line has a different type.
const MAX_UNSUPPORTED_KINDS: usize = 100;
/// A description can quote a type name from the log, which has any length.
const MAX_DESCRIPTION_CHARS: usize = 100;

/// The parts of a log that its scenarios do not reproduce.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportReport {
    /// Blank lines.
    pub blank_line_count: usize,
    /// Lines that are not messages, such as standard error or a truncated last line.
    pub invalid_line_count: usize,
    /// Payloads that the record had truncated.
    pub truncated_payload_count: usize,
    /// Frames that the record had truncated to invalid JSON. All of their content is lost.
    pub truncated_frame_count: usize,
    /// Turns that start with a placeholder, because the log does not contain their prompt.
    pub missing_prompt_count: usize,
    /// Turns whose end is neither in the log nor implied by it.
    pub missing_end_count: usize,
    /// Pauses that were limited, because they may include a wait for the user.
    pub shortened_pause_count: usize,
    /// The number of occurrences of each kind of content that has no step.
    pub unsupported: BTreeMap<String, usize>,
}

impl ImportReport {
    /// Returns one line for each count that is not zero.
    pub fn format_lines(&self) -> Vec<String> {
        let counts = [
            ("Blank lines skipped", self.blank_line_count),
            ("Invalid or truncated lines skipped", self.invalid_line_count),
            ("Payloads that the record had truncated", self.truncated_payload_count),
            ("Frames skipped because the record had truncated them", self.truncated_frame_count),
            ("Turns whose prompt is not in the log", self.missing_prompt_count),
            ("Turns whose end is not in the log", self.missing_end_count),
            ("Long pauses shortened", self.shortened_pause_count),
        ];
        let counts = counts.iter().filter(|(_, count)| *count > 0).map(|(label, count)| format!("{label}: {count}"));
        let unsupported = self.unsupported.iter().map(|(kind, count)| format!("Unsupported: {kind} ({count})"));
        counts.chain(unsupported).collect()
    }

    /// Counts one occurrence. `description` must already be redacted, because it is truncated here.
    pub(super) fn add_unsupported(&mut self, description: &str) {
        let printable = description.chars().map(|character| if character.is_ascii_graphic() { character } else { ' ' });
        let mut kind: String = printable.take(MAX_DESCRIPTION_CHARS).collect();
        if self.unsupported.len() >= MAX_UNSUPPORTED_KINDS && !self.unsupported.contains_key(&kind) {
            "other kinds".clone_into(&mut kind);
        }
        *self.unsupported.entry(kind).or_default() += 1;
    }
}
