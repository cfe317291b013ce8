//! Rules that detect a credential by its name, its context or its format.

use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use regex::{Regex, RegexBuilder};

use super::{REDACTED, rule_set, words};

/// The suffix of a secret's name, optionally followed by an environment or a number. `max_tokens` does not match.
const NAME_SUFFIX: &str = "(?i-u:token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie\
    |(?:api|access|private|secret|signing|auth|license)[_-]?key|secret_key_base|_(?:key|pass|pwd|pat|auth|dsn))\
    (?i-u:[_-]?(?:prod|production|staging|stage|dev|development|test|live|local|ci|qa|old|new|backup|primary\
    |secondary|value|v?[0-9]+))?";

/// The text between a name and its value: a closing quote or bracket, a type annotation, and the operator.
const ASSIGNMENT_OPERATOR: &str =
    r#"\\*["'`]?\]?[ \t]*(?:\??:[ \t]*&?(?:'static )?[A-Za-z\[\]<>]+(?: \| [A-Za-z]+)*[ \t]+=|:=|=>|[:=])[ \t]*"#;

const QUOTED_VALUE: &str = r#"(?:\\*"([^"\\\n]+)|'([^'\n]+))"#;
const UNQUOTED_VALUE: &str = r#"([^\s"'`\\<{\[=:>][^\s"'`\\]{5,})"#;

/// A longer run of lower-case letters is filler text, as in a layout test, and not a password.
const MAX_LOWER_CASE_LENGTH: usize = 128;

static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| compile_regex(&format!("{NAME_SUFFIX}$")));

/// Prefixes of common keys. Unlike the rule set, these also match an incomplete key, as in streamed output.
static KEY_PREFIXES: LazyLock<Regex> = LazyLock::new(|| {
    let keys = [
        "[sr]k[-_](?:live_|test_)[A-Za-z0-9]{10,}",
        "sk-(?:ant|proj|or)-[A-Za-z0-9_-]{4,}",
        "sk-[A-Za-z0-9_-]{20,}",
        "gh[pousr]_[A-Za-z0-9]{4,}",
        "github_pat_[A-Za-z0-9_]{8,}",
        "(?:glpat|pypi)-[A-Za-z0-9_-]{20,}",
        "(?:npm|hf|gsk)_[A-Za-z0-9]{30,}",
        "xox[abeprs]-[A-Za-z0-9-]{10,}",
        "(?:AKIA|ASIA)[A-Z0-9]{16}",
        "AIza[A-Za-z0-9_-]{30,}",
        r"ya29\.[A-Za-z0-9_-]{20,}",
        r"eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
    ];
    compile_regex(&format!(r"(?:(?-u:\b)|\\[nrt]|%[0-9A-F]{{2}})({})", keys.join("|")))
});

/// A PEM header that is followed by key data. The footer is optional, because output may be truncated or incomplete.
static PRIVATE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    let data = "[A-Za-z0-9+/=]";
    // PEM headers such as `Proc-Type`, line numbers and log prefixes may precede a line of data.
    let gap = "(?:-?[^-]){0,160}?";
    let full_line = format!("{gap}{data}{{40,}}");
    let short_line = format!(r"(?:\r?\n|\\+n){data}+(?mR:$)");
    let prefixed_last_line = format!(r"\r?\n[^\n]{{0,40}}?{data}{{8,}}(?mR:$)");
    let footer = "-----END [A-Z ]*PRIVATE KEY(?: BLOCK)?-----";
    compile_regex(&format!(
        "-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----\
         (?:(?:{full_line}|{short_line})+(?:{gap}{footer}|{prefixed_last_line})?|(?:\\\\+n|{data})+{footer})"
    ))
});

static CONTEXT_RULES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    [
        // A URL's password, and a token as its user.
        r#"(?::|%3A)(?:\\*/|%2F){2}[^\s/:@"'\\]*:([^\s/"'\\]+)@"#.to_owned(),
        r"(?:https?|wss?|git)://([A-Za-z0-9_.~%-]{16,})(?::[^\s/@]*)?@".to_owned(),
        format!(
            r#"(?:[?&#;]|%3F|%26|\\u0026)(?:[A-Za-z0-9_.-]*{NAME_SUFFIX}|(?i-u:key|auth|jwt|sig|code|ticket|[a-z-]*signature))(?:=|%3D)([^\s"'`\\&#<>]+)"#
        ),
        r"(?-u:\b)[Bb]earer[ \t]+([A-Za-z0-9._~+/=-]{12,})".to_owned(),
        r#"(?-u:\b)curl[ \t](?:(?:[^\n]|\\\n)*?\s)?(?:-[a-zA-Z]*u[ \t]*|--user[ \t=]+)\\*["']?(?:[^\s:"']*:([^\s"'`\\]+)|([^\s:"']{16,}):)"#.to_owned(),
        format!(r#"(?:{NAME_SUFFIX}{ASSIGNMENT_OPERATOR}|--[A-Za-z0-9.-]*{NAME_SUFFIX}[ \t]+){QUOTED_VALUE}"#),
    ]
    .iter()
    .map(|pattern| compile_regex(pattern))
    .collect()
});

static HEADER_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    compile_regex(
        r#"(?i-u:authorization|cookie)\\*["']?[ \t]*[:=][ \t]*\\*["']?([^\s"'`\\](?:="[^",}\n]*"|[^\r\n"'`\\])*)"#,
    )
});

static UNQUOTED_ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    compile_regex(&format!(
        r"(?:{NAME_SUFFIX}{ASSIGNMENT_OPERATOR}|--[A-Za-z0-9.-]*{NAME_SUFFIX}[ \t]+){UNQUOTED_VALUE}"
    ))
});

/// The next field of a connection string.
static NEXT_FIELD: LazyLock<Regex> = LazyLock::new(|| compile_regex("[;,&][A-Za-z][a-z]{3,}[A-Za-z_]*="));

/// A reference to a variable, or a masked value.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    compile_regex(
        r"^(?:(?:Bearer|Basic|token) )?(?:\$[A-Z_]+|\$\{[A-Za-z_.:]+\}?|\$\{\{.*|\{\{[^}]*\}\}|\*+|\.\.\.|…)$",
    )
});

/// Returns whether a variable, header or setting with this name holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    SECRET_NAME.is_match(name)
}

/// Returns the unsorted spans of the keys in `text` that have a known format.
pub(super) fn find_keys(text: &str) -> Vec<Range<usize>> {
    let mut spans = rule_set::find_keys(text);
    spans.extend(find_captures(&KEY_PREFIXES, text));
    if text.contains("PRIVATE KEY") {
        spans.extend(find_captures(&PRIVATE_KEY, text));
    }
    spans
}

/// Returns the unsorted spans of the values in `text` that are secret because of what precedes them.
pub(super) fn find_by_context(text: &str) -> Vec<Range<usize>> {
    let header_values = find_captures(&HEADER_VALUE, text).filter(|span| {
        let first_token = trim_punctuation(text[span.clone()].split(' ').next().unwrap_or_default());
        !is_expression(first_token) && !is_keyword_or_secret_name(first_token)
    });
    let spans = CONTEXT_RULES.iter().flat_map(|rule| find_captures(rule, text));
    let spans = spans.chain(header_values).chain(find_unquoted_values(text));
    let is_literal = |span: &Range<usize>| {
        let value = &text[span.clone()];
        value != REDACTED && !PLACEHOLDER.is_match(value)
    };
    spans.filter(is_literal).flat_map(|span| exclude_markers(text, span)).collect()
}

/// Splits `span` around the markers in it, and drops the parts that are only punctuation between markers.
fn exclude_markers(text: &str, span: Range<usize>) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = span.start;
    for (offset, marker) in words::split_segments(&text[span.clone()]).filter(|(_, it)| words::is_marker(it)) {
        parts.push(start..span.start + offset);
        start = span.start + offset + marker.len();
    }
    if parts.is_empty() {
        return vec![span];
    }
    parts.push(start..span.end);
    parts.retain(|part| text[part.clone()].contains(char::is_alphanumeric));
    parts
}

/// Returns the last matching group of each match of `pattern`, or the whole match if it has no groups.
fn find_captures(pattern: &Regex, text: &str) -> impl Iterator<Item = Range<usize>> {
    pattern.captures_iter(text).filter_map(|groups| groups.iter().flatten().last()).map(|group| group.range())
}

/// Returns the spans of unquoted values assigned to secret names, except source code and query parameters.
fn find_unquoted_values(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut offset = 0;
    while let Some(groups) = UNQUOTED_ASSIGNMENT.captures_at(text, offset) {
        let name_start = groups.get_match().start();
        let Some(group) = groups.get(1) else { break };
        let field = NEXT_FIELD.find(group.as_str()).map_or(group.as_str(), |next| &group.as_str()[..next.start()]);
        offset = group.start() + field.len();
        let before_name = text[..name_start].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.-".contains(c));
        let is_query_parameter = before_name.ends_with(['?', '&']) && text[..group.start()].ends_with('=');
        let value = trim_punctuation(field);
        let is_declaration = ["const ", "let ", "var ", "mut "].iter().any(|keyword| before_name.ends_with(keyword));
        let is_identifier =
            value.split('_').all(words::is_word) && (is_declaration || field.ends_with([',', ';', ')']));
        let is_environment_variable =
            !text[name_start..group.start()].contains(|c: char| c.is_ascii_lowercase() || c == ' ');
        let is_code =
            !is_environment_variable && (is_identifier || is_expression(value) || is_keyword_or_secret_name(value));
        let is_filler = value.len() > MAX_LOWER_CASE_LENGTH && value.bytes().all(|byte| byte.is_ascii_lowercase());
        if !is_query_parameter && !is_code && !is_filler && !value.is_empty() {
            spans.push(group.start()..group.start() + value.len());
        }
    }
    spans
}

/// Removes trailing separators, Markdown emphasis and unbalanced closing brackets.
fn trim_punctuation(value: &str) -> &str {
    let mut value = value.trim_end_matches([',', ';', '.']);
    value = value.strip_suffix("**").unwrap_or(value);
    for (opening, closing) in [('(', ')'), ('{', '}'), ('[', ']')] {
        if !value.contains(opening) {
            value = value.trim_end_matches(closing);
        }
    }
    value
}

fn is_keyword_or_secret_name(value: &str) -> bool {
    let keywords = ["boolean", "missing", "number", "optional", "required", "string", "undefined"];
    // A single word such as `secret` is more likely a weak password than a variable.
    let is_compound_name = value.chars().skip(1).any(|c| c == '_' || c.is_ascii_uppercase());
    keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(value))
        || (is_compound_name && is_secret_name(value) && words::has_only_words(value))
}

/// Returns whether `value` is a function call, an index or a member access, or the start of one.
fn is_expression(value: &str) -> bool {
    let name_length = value.find(|c: char| !c.is_ascii_alphabetic() && !"_$&".contains(c)).unwrap_or(0);
    name_length > 0
        && ["(", "[", ".", "?.", "::", "->", "<"].iter().any(|operator| value[name_length..].starts_with(operator))
        && words::has_only_words(value)
        && !value.contains(['@', '#', '%', '^', ';'])
        && !value.ends_with(|c: char| c.is_ascii_digit())
}

/// Compiles a pattern that matches `secret` literally, in Base64, and under any mix of backslash, percent and HTML escapes.
pub(super) fn compile_encodings(secret: &str) -> Regex {
    let mut alternatives = vec![secret.chars().map(build_character_pattern).collect::<String>()];
    // Inside a longer Base64 text, the secret starts at one of three offsets, and shares its ends with its neighbours.
    for offset in 0..3 {
        let whole_groups = secret.as_bytes().get(offset..).unwrap_or_default().as_chunks::<3>().0.as_flattened();
        if whole_groups.len() >= 6 {
            alternatives
                .extend([STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|engine| regex::escape(&engine.encode(whole_groups))));
        }
    }
    compile_regex(&alternatives.join("|"))
}

fn build_character_pattern(character: char) -> String {
    if character.is_ascii_alphanumeric() {
        return character.to_string();
    }
    let literal = character.to_string();
    let percent: String = literal.bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
    let units: String = literal.encode_utf16().map(|unit| format!(r"\\+u{unit:04x}")).collect();
    let code = u32::from(character);
    let named = match character {
        '\n' => r"|\\+n|\r\n",
        '\r' => r"|\\+r",
        '\t' => r"|\\+t",
        ' ' => r"|\+",
        '&' => "|&amp;",
        '<' => "|&lt;",
        '>' => "|&gt;",
        '"' => "|&quot;",
        '\'' => "|&apos;",
        _ => "",
    };
    format!(
        r"(?:(?i-u:{percent}|{units}|\\+x{code:02x}|&#0*{code};|&#x0*{code:x};){named}|\\*{})",
        regex::escape(&literal)
    )
}

fn compile_regex(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).size_limit(usize::MAX).build().expect("patterns are constant or escaped")
}
