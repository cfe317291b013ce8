//! Escaping, truncation and formatting of text from a page, an agent or a scenario.

use std::fmt::Write;

/// Escapes control characters, bidirectional overrides and characters that XML forbids. Keeps tabs and line breaks.
pub fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        let is_bidi_control = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let is_invalid_in_xml = matches!(character, '\u{fffe}' | '\u{ffff}');
        if is_bidi_control || is_invalid_in_xml || (character.is_control() && !matches!(character, '\n' | '\t')) {
            escaped.extend(character.escape_unicode());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Applies [`escape_controls`], collapses whitespace and truncates to `max_chars` characters plus an ellipsis.
pub fn truncate_line(text: &str, max_chars: usize) -> String {
    let joined = escape_controls(text).split_whitespace().collect::<Vec<_>>().join(" ");
    match joined.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &joined[..end]),
        None => joined,
    }
}

/// Formats `ms` as milliseconds, seconds, or minutes and seconds, depending on its magnitude.
pub fn format_duration(ms: f64) -> String {
    match ms {
        ..999.5 => format!("{ms:.0} ms"),
        ..59_950.0 => format!("{:.1} s", ms / 1000.0),
        _ => {
            let seconds = (ms / 1000.0).round() as u64;
            format!("{} min {} s", seconds / 60, seconds % 60)
        }
    }
}

/// Formats `date` in UTC, as all views do.
pub fn format_date(date: &jiff::Timestamp) -> String {
    date.strftime("%Y-%m-%d %H:%M:%S UTC").to_string()
}

/// Formats `number` with the singular or plural of `noun`: `1 check`, `2 checks`.
pub fn format_count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Escapes `text` for one line or table cell of Markdown, so that it cannot form markup, a link or a mention.
pub(crate) fn escape_markdown(text: &str) -> String {
    truncate_line(text, usize::MAX).split(' ').map(escape_markdown_word).collect::<Vec<_>>().join(" ")
}

fn escape_markdown_word(word: &str) -> String {
    // GitHub autolinks URLs and mentions after unescaping, except in code spans.
    if ["://", "www.", "@"].iter().any(|pattern| word.contains(pattern)) {
        let code = word.replace('`', "%60").replace('|', "%7C").replace('<', "%3C");
        return format!("`{code}`");
    }
    let mut escaped = String::with_capacity(word.len());
    for (index, character) in word.char_indices() {
        let is_within_word =
            || word[..index].ends_with(char::is_alphanumeric) && word[index + 1..].starts_with(char::is_alphanumeric);
        match character {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '_' if is_within_word() => escaped.push(character),
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '|' | '#' | '~' | '$' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Converts `text` to a portable file name without path separators.
pub(crate) fn to_file_name(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric() && !matches!(character, '.' | '_'));
    let words: Vec<_> = words.map(|word| word.trim_matches('.')).filter(|word| !word.is_empty()).collect();
    let mut name = words.join("-");
    name.truncate(100);
    if name.is_empty() { "unnamed".to_owned() } else { name }
}

/// Truncates `text` to `limit` bytes and appends a notice. Returns whether it was truncated.
pub(crate) fn truncate_bytes(text: &mut String, limit: usize) -> bool {
    let length = text.len();
    if length > limit {
        text.truncate(text.floor_char_boundary(limit));
        let _ = write!(text, "… [{} more bytes not kept]", length - text.len());
    }
    length > limit
}
