//! The secrets seen so far, indexed so that a truncated or split copy of one is still found.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;

use regex::Regex;

use super::{REDACTED, patterns, words};

/// Any substring of a secret with this many bytes is redacted.
const FRAGMENT_LENGTH: usize = 8;
/// Bounds the index to about 30 MB when an app logs a new token for every request.
const MAX_DETECTED_FRAGMENT_COUNT: usize = 400_000;
/// Keeps one very long token from evicting every other value.
const MAX_FRAGMENTS_PER_TOKEN: usize = MAX_DETECTED_FRAGMENT_COUNT / 4;
/// A shorter configured value would match ordinary text everywhere.
const MIN_CONFIGURED_LENGTH: usize = 4;
/// A fragment with fewer distinct bytes, such as `00000001`, is padding.
const MIN_DISTINCT_BYTE_COUNT: usize = 3;
const FILTER_BITS: u32 = 16;

/// [`FRAGMENT_LENGTH`] bytes in lower case, since CSS and word extraction change case.
type Fragment = u64;
type ValueId = usize;

#[derive(Default)]
pub(super) struct KnownValues {
    /// The values that the caller supplied, each with a pattern that matches its encodings.
    configured: Vec<(String, Regex)>,
    values: indexmap::IndexSet<String>,
    /// The most recent value that contains each fragment.
    fragments: HashMap<Fragment, ValueId>,
    /// A one-hash Bloom filter over `fragments`, which saves a map lookup for most bytes of a text.
    filter: Vec<bool>,
    /// The fragments of `configured`, which are never evicted.
    configured_fragments: HashSet<Fragment>,
    /// The insertions into `fragments` for detected values, oldest first.
    eviction_queue: VecDeque<(Fragment, ValueId)>,
    /// The values that have been indexed and have lost no fragment to eviction.
    indexed_ids: HashSet<ValueId>,
    redacted_ids: HashSet<ValueId>,
    /// Increases whenever [`KnownValues::find_spans`] may match more than before.
    revision: u64,
}

impl KnownValues {
    /// Adds a value that is secret wherever it occurs, unless it is too short or too common to search for.
    pub fn add_configured(&mut self, value: &str) {
        let value = value.trim();
        let is_duplicate = self.list_configured().any(|existing| existing == value);
        if value.len() < MIN_CONFIGURED_LENGTH || words::is_common_value(value) || is_duplicate {
            return;
        }
        self.configured.push((value.to_owned(), patterns::compile_encodings(value)));
        let id = self.values.insert_full(value.to_owned()).0;
        self.revision += 1;
        if !words::is_file_path(value) {
            for fragment in list_distinctive_fragments(value) {
                self.configured_fragments.insert(fragment);
                self.insert_fragment(fragment, id);
            }
            self.indexed_ids.insert(id);
        }
    }

    /// Adds a value that a rule matched. Words and paths are not indexed: a rule also matches `password: required`.
    pub fn add_detected(&mut self, value: &str) {
        if self.values.get_index_of(value).is_some_and(|id| self.indexed_ids.contains(&id)) {
            return;
        }
        let mut tokens = value.split_whitespace().filter(|token| is_distinctive(token)).peekable();
        if tokens.peek().is_none() {
            return;
        }
        let id = self.find_overlapping_value(value).unwrap_or_else(|| self.values.insert_full(value.to_owned()).0);
        self.indexed_ids.insert(id);
        for fragment in tokens.flat_map(list_distinctive_fragments) {
            if self.insert_fragment(fragment, id) != Some(id) {
                self.eviction_queue.push_back((fragment, id));
                self.evict_oldest_fragment();
            }
        }
    }

    /// Returns a value that contains `value` or is contained in it, as happens while a secret is being streamed.
    fn find_overlapping_value(&self, value: &str) -> Option<ValueId> {
        let ids: HashSet<_> = self.match_fragments(value).map(|(_, id)| id).collect();
        ids.into_iter().filter(|&id| self.values[id].contains(value) || value.contains(&self.values[id])).min()
    }

    /// Maps `fragment` to `id`, and returns the id that it was mapped to before.
    fn insert_fragment(&mut self, fragment: Fragment, id: ValueId) -> Option<ValueId> {
        self.filter.resize(1 << FILTER_BITS, false);
        self.filter[hash_fragment(fragment)] = true;
        let previous_id = self.fragments.insert(fragment, id);
        self.revision += u64::from(previous_id.is_none());
        previous_id
    }

    /// Removes the oldest detected fragment if there are too many, unless a newer or configured value contains it.
    fn evict_oldest_fragment(&mut self) {
        if self.eviction_queue.len() > MAX_DETECTED_FRAGMENT_COUNT
            && let Some((fragment, id)) = self.eviction_queue.pop_front()
        {
            self.indexed_ids.remove(&id);
            if self.fragments.get(&fragment) == Some(&id) && !self.configured_fragments.contains(&fragment) {
                self.fragments.remove(&fragment);
            }
        }
    }

    fn match_fragments(&self, text: &str) -> impl Iterator<Item = (Range<usize>, ValueId)> {
        let searched_text = if self.fragments.is_empty() { "" } else { text };
        split_fragments(searched_text)
            .filter(|(_, fragment)| self.filter[hash_fragment(*fragment)])
            .filter_map(|(span, fragment)| Some((span, *self.fragments.get(&fragment)?)))
    }

    /// Returns the unsorted spans of the known values and their fragments in `text`.
    pub fn find_spans(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = Vec::new();
        for (span, _) in self.match_fragments(text) {
            let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
            match spans.last_mut() {
                Some(previous) if span.start <= previous.end => previous.end = span.end,
                _ => spans.push(span),
            }
        }
        for (value, encodings) in &self.configured {
            let needs_word_boundary = words::is_word(value);
            let matches = encodings.find_iter(text).map(|found| found.range());
            spans.extend(matches.filter(|span| !needs_word_boundary || is_standalone_word(text, span)));
            for (end, _) in text.match_indices('…') {
                let truncated = find_trailing_prefix(&text[..end], value).map(|start| start..end);
                spans.extend(truncated.filter(|span| span.len() >= MIN_CONFIGURED_LENGTH));
            }
        }
        spans.retain(|span| !words::is_inside_marker(text, span));
        spans
    }

    /// Counts `value` as redacted. A fragment counts as the value that it belongs to.
    pub fn mark_redacted(&mut self, value: &str) {
        let id = self.values.get_index_of(value).or_else(|| self.match_fragments(value).last().map(|(_, id)| id));
        let id = id.unwrap_or_else(|| self.values.insert_full(value.to_owned()).0);
        self.redacted_ids.insert(id);
    }

    pub fn count_redacted(&self) -> usize {
        self.redacted_ids.len()
    }

    pub fn get_revision(&self) -> u64 {
        self.revision
    }

    pub fn list_configured(&self) -> impl Iterator<Item = &str> {
        self.configured.iter().map(|(value, _)| value.as_str())
    }
}

/// Returns the offset of the longest suffix of `text` that is a proper prefix of `value`.
pub(super) fn find_trailing_prefix(text: &str, value: &str) -> Option<usize> {
    let text = text.as_bytes();
    let first_offset = text.len().saturating_sub(value.len() - 1);
    (first_offset..text.len()).find(|&offset| value.as_bytes().starts_with(&text[offset..]))
}

/// Returns the fragments of `value` that are unlikely to occur in ordinary text.
fn list_distinctive_fragments(value: &str) -> impl Iterator<Item = Fragment> {
    // A fragment within one word of the value, plus its separators, also occurs in ordinary text.
    let word_spans: Vec<_> = words::split_segments(value)
        .filter(|(_, segment)| words::is_word(segment) || words::is_marker(segment))
        .map(|(start, segment)| start.saturating_sub(1)..start + segment.len() + 1)
        .collect();
    split_fragments(value).take(MAX_FRAGMENTS_PER_TOKEN).filter_map(move |(span, fragment)| {
        let word_index = word_spans.partition_point(|word| word.end < span.end);
        let is_within_word = word_spans.get(word_index).is_some_and(|word| word.start <= span.start);
        let distinct_bytes = HashSet::from(fragment.to_ne_bytes());
        (!is_within_word && distinct_bytes.len() >= MIN_DISTINCT_BYTE_COUNT).then_some(fragment)
    })
}

/// Returns whether `token` is unlikely to occur in a text that does not contain the secret.
fn is_distinctive(token: &str) -> bool {
    token.len() >= FRAGMENT_LENGTH
        && (!words::has_only_words(token) || words::is_passphrase(token))
        && !words::is_file_path(token)
        && !token.contains("://")
        && !token.contains(REDACTED)
}

/// Returns whether `span` is neither part of a longer word nor a component of a path.
fn is_standalone_word(text: &str, span: &Range<usize>) -> bool {
    let is_joined = |character: char| character.is_ascii_alphabetic() || character == '/';
    let before = &text[..span.start];
    let follows_escape = before.ends_with("\\n") || before.ends_with("\\t");
    (follows_escape || !before.ends_with(is_joined)) && !text[span.end..].starts_with(is_joined)
}

fn split_fragments(text: &str) -> impl Iterator<Item = (Range<usize>, Fragment)> {
    let mut fragment: Fragment = 0;
    text.bytes().enumerate().filter_map(move |(index, byte)| {
        fragment = fragment << 8 | Fragment::from(byte.to_ascii_lowercase());
        Some(((index + 1).checked_sub(FRAGMENT_LENGTH)?..index + 1, fragment))
    })
}

/// Fibonacci hashing to [`FILTER_BITS`] bits.
fn hash_fragment(fragment: Fragment) -> usize {
    (fragment.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - FILTER_BITS)) as usize
}
