//! Redaction of text that arrives in pieces, where a secret may span several.

use std::collections::VecDeque;

use super::known_values::find_trailing_prefix;
use super::{Redactor, replace_spans};

/// Bytes of released text that are retained, for a name such as `Authorization:` that makes the next piece secret.
const CONTEXT_LENGTH: usize = 256;
/// The most bytes that are retained for a secret that has not ended.
const MAX_SECRET_LENGTH: usize = 8192;

/// Buffers each piece, with its associated `T`, for as long as a secret could be starting in it.
pub(crate) struct Stream<T> {
    /// The retained context, then the pending pieces.
    buffer: String,
    released_length: usize,
    last_word_start: usize,
    /// The length and the item of each pending piece.
    pending: VecDeque<(usize, T)>,
}

impl<T> Default for Stream<T> {
    fn default() -> Self {
        Self { buffer: String::new(), released_length: 0, last_word_start: 0, pending: VecDeque::new() }
    }
}

impl<T> Stream<T> {
    /// Appends `piece`, and returns the pieces that later input cannot affect, redacted and in order.
    pub fn push(&mut self, redactor: &Redactor, piece: &str, item: T) -> Vec<(String, T)> {
        if let Some(index) = piece.bytes().rposition(|byte| byte.is_ascii_whitespace()) {
            self.last_word_start = self.buffer.len() + index + 1;
        }
        self.buffer.push_str(piece);
        self.pending.push_back((piece.len(), item));
        // A very long word is released in large steps, so that it is not searched again for every piece.
        if self.buffer.len() - self.last_word_start > 2 * MAX_SECRET_LENGTH {
            self.last_word_start = self.buffer.len() - MAX_SECRET_LENGTH;
        }
        let release_end = redactor
            .lock_known_values()
            .list_configured()
            .filter(|value| value.contains(char::is_whitespace))
            .filter_map(|value| find_trailing_prefix(&self.buffer, value))
            .fold(self.last_word_start, usize::min);
        self.release_pieces(redactor, release_end, false)
    }

    /// Returns all pending pieces, redacted.
    pub fn flush(mut self, redactor: &Redactor) -> Vec<(String, T)> {
        self.release_pieces(redactor, self.buffer.len(), true)
    }

    /// Makes `redactor` remember the secrets in the pending pieces, without releasing them.
    pub fn scan_pending(&self, redactor: &Redactor) {
        if !self.pending.is_empty() {
            redactor.find_secrets(&self.buffer);
        }
    }

    fn release_pieces(&mut self, redactor: &Redactor, release_end: usize, is_final: bool) -> Vec<(String, T)> {
        let previous_length = self.released_length;
        let mut spans = None;
        let mut pieces = Vec::new();
        while let Some((length, item)) =
            self.pending.pop_front_if(|(length, _)| self.released_length + *length <= release_end)
        {
            let range = self.released_length..self.released_length + length;
            self.released_length = range.end;
            let spans = spans.get_or_insert_with(|| redactor.find_secrets(&self.buffer));
            pieces.push((replace_spans(&self.buffer, range, spans), item));
        }
        let Some(spans) = spans else { return pieces };
        // A span that ends in a pending piece may still grow, and is counted when that piece is released.
        for span in &spans {
            if span.end > previous_length && (is_final || span.end <= self.released_length) {
                redactor.mark_redacted(&self.buffer[span.clone()]);
            }
        }
        let context_start = self.released_length.saturating_sub(CONTEXT_LENGTH);
        // A secret that continues in a later piece only matches again together with its beginning.
        let open_span = spans.iter().find(|span| span.end >= context_start);
        let retained_start = open_span.map_or(context_start, |span| span.start.saturating_sub(CONTEXT_LENGTH));
        let retained_start =
            retained_start.clamp(self.released_length.saturating_sub(MAX_SECRET_LENGTH), context_start);
        let retained_start = self.buffer.floor_char_boundary(retained_start);
        self.buffer.drain(..retained_start);
        self.released_length -= retained_start;
        self.last_word_start = self.last_word_start.saturating_sub(retained_start);
        pieces
    }
}
