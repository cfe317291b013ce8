//! Replaces the working and home directories in text, and escapes `{{` so that it is not read as a variable.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::Value;

use crate::escape;

const ANONYMOUS_HOME: &str = "/home/user";
const HOME_PARENTS: [&str; 2] = ["/home/", "/Users/"];
/// Deeper JSON becomes a string, so that a payload and its step fit the nesting limit of a scenario file.
const MAX_JSON_DEPTH: usize = 36;

pub(super) struct PathRewriter<'a> {
    /// Each directory with its replacement. Where two match at one offset, the earlier has priority.
    replacements: Vec<(&'a str, &'static str)>,
}

impl<'a> PathRewriter<'a> {
    pub fn new(cwd: &'a str, cwd_replacement: &'static str, home_directory: Option<&'a str>) -> Self {
        let session_home = HOME_PARENTS
            .iter()
            .find_map(|parent| Some(&cwd[..parent.len() + cwd.strip_prefix(parent)?.split('/').next()?.len()]));
        let replacements =
            [(Some(cwd), cwd_replacement), (session_home, ANONYMOUS_HOME), (home_directory, ANONYMOUS_HOME)]
                .into_iter()
                .filter_map(|(directory, replacement)| Some((directory?.trim_end_matches('/'), replacement)))
                .filter(|(directory, _)| directory.len() > 1);
        Self { replacements: replacements.collect() }
    }

    /// Rewrites `chunks` as one text. A replacement goes in the chunk in which its directory starts.
    ///
    /// `is_word_boundary` receives a chunk's index, and returns whether a word always ends before that chunk.
    pub fn rewrite_chunks(&self, chunks: &[String], is_word_boundary: impl Fn(usize) -> bool) -> Vec<String> {
        let text = chunks.concat();
        let start_offsets =
            chunks.iter().scan(0, |offset, chunk| Some(std::mem::replace(offset, *offset + chunk.len())));
        let boundaries = start_offsets.enumerate().filter(|(index, _)| is_word_boundary(*index));
        let boundaries = boundaries.map(|(_, offset)| offset).collect();
        let mut matches = self.find_matches(&text, &boundaries).into_iter().peekable();
        let mut offset = 0;
        let mut chunk_end = 0;
        let rewrite_chunk = |chunk: &String| {
            let mut output = String::new();
            chunk_end += chunk.len();
            while let Some((span, replacement)) = matches.next_if(|(span, _)| span.start < chunk_end) {
                output.extend([&escape(&text[offset..span.start]), replacement]);
                offset = span.end;
            }
            output += &escape(&text[offset.min(chunk_end)..chunk_end]);
            offset = offset.max(chunk_end);
            output
        };
        chunks.iter().map(rewrite_chunk).collect()
    }

    /// Rewrites every string and key in `value`.
    pub fn rewrite_json(&self, value: &mut Value) {
        self.rewrite_nested(value, 0);
    }

    fn rewrite_nested(&self, value: &mut Value, depth: usize) {
        let rewrite_text = |text: String| self.rewrite_chunks(&[text], |_| false).concat();
        match value {
            Value::String(text) => *text = rewrite_text(std::mem::take(text)),
            Value::Array(_) | Value::Object(_) if depth > MAX_JSON_DEPTH => {
                *value = rewrite_text(value.to_string()).into();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.rewrite_nested(item, depth + 1)),
            Value::Object(fields) => {
                for (key, mut field) in std::mem::take(fields) {
                    self.rewrite_nested(&mut field, depth + 1);
                    fields.insert(rewrite_text(key), field);
                }
            }
            _ => {}
        }
    }

    /// Returns the sorted, disjoint spans at which a directory occurs as whole path components.
    fn find_matches(&self, text: &str, boundaries: &HashSet<usize>) -> Vec<(Range<usize>, &'static str)> {
        let is_name_character = |character: char| character.is_alphanumeric() || "_-".contains(character);
        let is_whole_path = |span: &Range<usize>| {
            let rest = &text[span.end..];
            let continues_before = text[..span.start].ends_with(is_name_character);
            let continues_after = rest.strip_prefix('.').unwrap_or(rest).starts_with(is_name_character);
            (!continues_before || boundaries.contains(&span.start))
                && (!continues_after || boundaries.contains(&span.end))
        };
        let mut matches = Vec::new();
        for (directory, replacement) in &self.replacements {
            let spans = text.match_indices(directory).map(|(start, _)| start..start + directory.len());
            matches.extend(spans.filter(is_whole_path).map(|span| (span, *replacement)));
        }
        matches.sort_by_key(|(span, _)| span.start);
        matches.dedup_by(|next, previous| next.0.start < previous.0.end);
        matches
    }
}
