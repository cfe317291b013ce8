//! Key formats from the Gitleaks rule set. A rule is compiled when one of its keywords is first seen.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};

/// Written by `build.rs`. Columns: comma-separated keywords, minimum entropy, capture group, pattern.
const RULE_TABLE: &str = include_str!(concat!(env!("OUT_DIR"), "/rules.tsv"));
/// A match with this many adjacent Base64 characters is a coincidence inside encoded data, such as an image.
const MIN_ENCODED_DATA_LENGTH: usize = 64;

static RULE_SET: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::parse(RULE_TABLE).expect("build.rs writes valid rows"));

struct RuleSet {
    rules: Vec<SecretRule>,
    keywords: AhoCorasick,
    /// The index in `rules` for each pattern of `keywords`.
    rule_indices: Vec<usize>,
}

struct SecretRule {
    pattern: &'static str,
    regex: OnceLock<Option<Regex>>,
    min_entropy: f64,
    secret_group: usize,
}

impl RuleSet {
    fn parse(table: &'static str) -> Option<Self> {
        let mut rules = Vec::new();
        let mut keywords = Vec::new();
        let mut rule_indices = Vec::new();
        for row in table.lines() {
            let mut columns = row.splitn(4, '\t');
            keywords.extend(columns.next()?.split(','));
            rule_indices.resize(keywords.len(), rules.len());
            let min_entropy = columns.next()?.parse().ok()?;
            let secret_group = columns.next()?.parse().ok()?;
            rules.push(SecretRule { pattern: columns.next()?, regex: OnceLock::new(), min_entropy, secret_group });
        }
        let keywords = AhoCorasick::builder().ascii_case_insensitive(true).build(keywords).ok()?;
        Some(Self { rules, keywords, rule_indices })
    }
}

impl SecretRule {
    fn get_regex(&self) -> Option<&Regex> {
        // The patterns are written for Go, whose `\w` and `\b` are ASCII-only.
        self.regex.get_or_init(|| RegexBuilder::new(self.pattern).unicode(false).build().ok()).as_ref()
    }
}

/// Returns the spans of the keys in `text`.
pub(super) fn find_keys(text: &str) -> Vec<Range<usize>> {
    let keyword_matches = RULE_SET.keywords.find_overlapping_iter(text);
    let rule_indices: BTreeSet<_> = keyword_matches.map(|keyword| RULE_SET.rule_indices[keyword.pattern()]).collect();
    let mut spans = Vec::new();
    for rule in rule_indices.into_iter().map(|index| &RULE_SET.rules[index]) {
        for groups in rule.get_regex().into_iter().flat_map(|regex| regex.captures_iter(text.as_bytes())) {
            let span = groups.get(rule.secret_group).unwrap_or(groups.get_match()).range();
            let Some(key) = text.get(span.clone()) else { continue };
            if !key.is_empty() && compute_entropy(key) >= rule.min_entropy && !is_inside_encoded_data(text, &span) {
                spans.push(span);
            }
        }
    }
    spans
}

/// Returns the Shannon entropy of `text` in bits per byte.
fn compute_entropy(text: &str) -> f64 {
    let mut frequencies = BTreeMap::<u8, f64>::new();
    for byte in text.bytes() {
        *frequencies.entry(byte).or_default() += 1.0 / text.len() as f64;
    }
    frequencies.values().map(|frequency| -frequency * frequency.log2()).sum()
}

fn is_inside_encoded_data(text: &str, span: &Range<usize>) -> bool {
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    let before = text[..span.start].bytes().rev().take_while(is_base64);
    let after = text[span.end..].bytes().take_while(is_base64);
    before.chain(after).nth(MIN_ENCODED_DATA_LENGTH - 1).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_compiles() {
        assert!(RULE_SET.rules.len() > 200);
        for rule in &RULE_SET.rules {
            assert!(rule.get_regex().is_some(), "{}", rule.pattern);
        }
    }
}
