//! Heuristics that distinguish natural language, identifiers and markers from generated credentials.

/// Longer runs of letters are more often generated than words.
const MAX_WORD_LENGTH: usize = 12;
/// Covers the components of IP addresses, versions and times.
const MAX_SHORT_NUMBER_LENGTH: usize = 3;
/// Random mixed-case letters change case more often than this.
const MIN_CAMEL_CASE_WORD_LENGTH: usize = 3;
const MAX_MARKER_LENGTH: usize = 80;
/// A hexadecimal string of this length is a key or a UUID component, even if it has a marker's format.
const MIN_HEXADECIMAL_KEY_LENGTH: usize = 12;

/// Settings and placeholder passwords that also occur in titles, commands and protocol frames.
const COMMON_VALUES: &str = "admin agent auto changeme dark debug default demo development disabled dummy enabled \
    example false guest hello light local localhost none null pass password postgres production root secret session \
    staging system test testing tests token true undefined understudy user";

pub(super) fn is_common_value(value: &str) -> bool {
    COMMON_VALUES.split(' ').any(|common_value| common_value.eq_ignore_ascii_case(value))
}

/// Returns whether `text` is one word in lower, upper or title case, or a camel-case identifier.
pub(super) fn is_word(text: &str) -> bool {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return false;
    }
    if text.bytes().all(|byte| byte.is_ascii_uppercase()) {
        return text.len() <= MAX_WORD_LENGTH;
    }
    // Each length after the first excludes the word's capital letter.
    let mut lengths = text.split(|character: char| character.is_ascii_uppercase()).map(str::len);
    lengths.next().is_some_and(|length| length <= MAX_WORD_LENGTH)
        && lengths.all(|length| (MIN_CAMEL_CASE_WORD_LENGTH..=MAX_WORD_LENGTH).contains(&(length + 1)))
}

/// Splits `text` into its maximal alphanumeric substrings, each with its byte offset.
pub(super) fn split_segments(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let segments = text.split(|character: char| !character.is_alphanumeric()).filter(|segment| !segment.is_empty());
    segments.map(move |segment| (segment.as_ptr().addr() - text.as_ptr().addr(), segment))
}

/// Returns whether `text` consists only of words, short numbers, markers and punctuation.
pub(super) fn has_only_words(text: &str) -> bool {
    split_segments(text).all(|(_, segment)| {
        let is_short_number = segment.len() <= MAX_SHORT_NUMBER_LENGTH && segment.bytes().all(|b| b.is_ascii_digit());
        is_short_number || is_word(segment) || is_marker(segment)
    })
}

/// Returns whether `text` is three or more words joined by hyphens.
pub(super) fn is_passphrase(text: &str) -> bool {
    text.split('-').filter(|part| is_word(part)).count() >= 3
}

pub(super) fn is_file_path(text: &str) -> bool {
    let relative_path = ["/", "./", "../", "~/"].iter().find_map(|prefix| text.strip_prefix(prefix));
    relative_path.is_some_and(|path| split_segments(path).next().is_some_and(|(_, name)| is_word(name)))
}

/// Returns whether `text` is four digits, a lower-case name, and four digits.
pub(super) fn is_marker(text: &str) -> bool {
    let bytes = text.as_bytes();
    (9..=MAX_MARKER_LENGTH).contains(&bytes.len())
        && bytes[..4].iter().chain(&bytes[bytes.len() - 4..]).all(u8::is_ascii_digit)
        && bytes[4].is_ascii_lowercase()
        && bytes.iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        && (bytes.len() < MIN_HEXADECIMAL_KEY_LENGTH || !bytes.iter().all(u8::is_ascii_hexdigit))
}

/// Returns whether `span` is a proper substring of a marker in `text`.
pub(super) fn is_inside_marker(text: &str, span: &std::ops::Range<usize>) -> bool {
    let before = text[..span.start].bytes().rev().take(MAX_MARKER_LENGTH).take_while(u8::is_ascii_alphanumeric).count();
    let after = text[span.end..].bytes().take(MAX_MARKER_LENGTH).take_while(u8::is_ascii_alphanumeric).count();
    before + after > 0 && is_marker(&text[span.start - before..span.end + after])
}
