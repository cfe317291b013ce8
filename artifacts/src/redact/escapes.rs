//! Matching across separators that a reader does not see: terminal escape sequences and the boundaries of list items.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// A CSI or character set sequence, with ESC either raw or escaped as in JSON or source code.
static ESCAPE_SEQUENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\x1b|\\+(?:u001[bB]|x1[bB]|033))(?:\[[0-9;:?]*[@-~]|\([AB0])").expect("the pattern is constant")
});

/// The items of a JSON array of strings except the last, as in the logged text of a step with `chunks`.
static LEADING_LIST_ITEMS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\["(?:(?:[^"\\]|\\.)*",")+"#).expect("the pattern is constant"));
const ITEM_SEPARATOR: &str = "\",\"";

/// A text with some ranges removed, which maps its spans back to the original.
pub(super) struct StrippedText<'a> {
    pub text: Cow<'a, str>,
    /// For each removed range: its offset in `text`, and the total length removed up to its end.
    removals: Vec<(usize, usize)>,
}

impl<'a> StrippedText<'a> {
    pub fn strip_escapes(original: &'a str) -> Self {
        Self::remove_ranges(original, ESCAPE_SEQUENCE.find_iter(original).map(|sequence| sequence.range()))
    }

    pub fn join_list_items(original: &'a str) -> Self {
        let separators = LEADING_LIST_ITEMS.find_iter(original).flat_map(|items| {
            let offsets = items.as_str().match_indices(ITEM_SEPARATOR).map(move |(index, _)| items.start() + index);
            offsets.map(|offset| offset..offset + ITEM_SEPARATOR.len())
        });
        Self::remove_ranges(original, separators)
    }

    fn remove_ranges(original: &'a str, ranges: impl Iterator<Item = Range<usize>>) -> Self {
        let mut text = String::new();
        let mut removals = Vec::new();
        let mut offset = 0;
        for range in ranges {
            text.push_str(&original[offset..range.start]);
            offset = range.end;
            removals.push((text.len(), offset - text.len()));
        }
        let text = if removals.is_empty() { Cow::Borrowed(original) } else { Cow::Owned(text + &original[offset..]) };
        Self { text, removals }
    }

    pub fn is_modified(&self) -> bool {
        !self.removals.is_empty()
    }

    /// Converts a non-empty span of `self.text` to the span of the original text.
    pub fn map_span(&self, span: Range<usize>) -> Range<usize> {
        let map_offset = |offset: usize| {
            let removal_count = self.removals.partition_point(|(start, _)| *start <= offset);
            offset + self.removals[..removal_count].last().map_or(0, |(_, length)| *length)
        };
        map_offset(span.start)..map_offset(span.end - 1) + 1
    }
}

/// Replaces each escape sequence in `text` with as many spaces as it has bytes.
pub(super) fn blank_escapes(text: &str) -> Cow<'_, str> {
    ESCAPE_SEQUENCE.replace_all(text, |groups: &Captures| " ".repeat(groups[0].len()))
}
