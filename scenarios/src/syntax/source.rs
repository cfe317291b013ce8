//! YAML parsing with resource limits, and YAML serialization.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error, Location, MessageFormatter, UserMessageFormatter};

use super::{Diagnostic, did_you_mean};

/// The maximum size of an input file.
pub const MAX_FILE_BYTES: usize = 16 << 20;
const MAX_DEPTH: usize = 48;

/// A file's name and text. Clones are cheap.
#[derive(Clone, PartialEq)]
pub struct Source(Arc<(String, String)>);

impl std::fmt::Debug for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Source {
    /// Creates a source from `text`. Diagnostics use `name` as the file name.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self(Arc::new((name.into(), text.trim_start_matches('\u{feff}').to_owned())))
    }

    /// Reads a UTF-8 file of at most [`MAX_FILE_BYTES`].
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let read_error =
            |cause: &dyn std::fmt::Display| Diagnostic::new(format!("cannot read {}: {cause}", path.display()));
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| read_error(&error))?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(read_error(&format_args!("it is larger than {} MiB", MAX_FILE_BYTES >> 20)));
        }
        let text = str::from_utf8(&bytes).map_err(|error| read_error(&error).help("save it as UTF-8".to_owned()))?;
        Ok(Self::new(path.display().to_string(), text))
    }

    /// The file's name, as it was given.
    pub fn name(&self) -> &str {
        &self.0.0
    }

    /// The file's text, without a byte-order mark.
    pub fn text(&self) -> &str {
        &self.0.1
    }

    /// Parses the text as YAML.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! { max_depth: MAX_DEPTH, max_total_scalar_bytes: MAX_FILE_BYTES },
            strict_booleans: true,
            leading_zero_numbers_as_strings: true,
            allow_numeric_underscores: false,
            emit_comments: false,
            with_snippet: false,
        };
        serde_saphyr::from_str_with_options(self.text(), options).map_err(|error| self.convert_parse_error(&error))
    }

    /// Returns the 1-based number and the text of the line that contains the offset `byte`.
    pub(crate) fn get_line_at(&self, byte: usize) -> (usize, &str) {
        let before = &self.text()[..self.text().floor_char_boundary(byte)];
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.matches('\n').count() + 1, self.text()[start..].lines().next().unwrap_or_default())
    }

    /// Converts a parser `location` to a byte range.
    pub(crate) fn get_byte_range(location: Location) -> Option<Range<usize>> {
        let start = location.span().byte_offset()? as usize;
        Some(start..start + location.span().byte_len()?.max(1) as usize)
    }

    fn convert_parse_error(&self, error: &Error) -> Diagnostic {
        let unknown_name_error = |category: &str, word: &str, known: &[&str]| {
            let help = did_you_mean(word, known).unwrap_or_else(|| format!("expected one of: {}", known.join(", ")));
            Diagnostic::new(format!("unknown {category} `{word}`")).help(help)
        };
        let diagnostic = match error.original_error() {
            Error::SerdeUnknownField { field, expected, .. } => unknown_name_error("key", field, expected),
            Error::SerdeUnknownVariant { variant, expected, .. } => unknown_name_error("value", variant, expected),
            Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => {
                Diagnostic::new(format!("the YAML is nested more than {MAX_DEPTH} levels deep"))
            }
            other => Diagnostic::new(UserMessageFormatter.format_message(other)),
        };
        let range_from_char_offset = |location: Location| {
            let start = self.text().char_indices().nth(location.span().offset() as usize);
            start.map_or(self.text().len()..self.text().len(), |(byte, first)| byte..byte + first.len_utf8())
        };
        let Some(bytes) =
            error.location().map(|at| Self::get_byte_range(at).unwrap_or_else(|| range_from_char_offset(at)))
        else {
            return Diagnostic::new(format!("{}: {diagnostic}", self.name()));
        };
        let line = self.get_line_at(bytes.start).1;
        let rest_of_line = self.text().get(bytes.start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
        // A shorthand's value is consumed before it is rejected, so the parser reports the location of its key.
        let bytes = match error.original_error() {
            Error::SerdeUnknownVariant { variant, .. } if let Some(start) = rest_of_line.find(variant) => {
                bytes.start + start..bytes.start + start + variant.len()
            }
            _ => bytes,
        };
        match suggest_fix(line, rest_of_line, diagnostic.message()) {
            Some(help) => diagnostic.at(self, bytes).help(help.to_owned()),
            None => diagnostic.at(self, bytes),
        }
    }
}

/// Returns a fix if the parser's `message` about `line` is caused by a common syntax error.
fn suggest_fix(line: &str, from_caret: &str, message: &str) -> Option<&'static str> {
    let in_braces = line.contains("{{") && (line.contains(": {") || line.contains(": [") || line.contains("- {"));
    let is_quoted_number = from_caret.strip_prefix(['"', '\'']).is_some_and(|rest| rest.starts_with(char::is_numeric));
    if line.contains('\u{a0}') {
        Some("this line contains a no-break space (U+00A0); replace it with a regular space")
    } else if line.starts_with("```") {
        Some("remove the Markdown fence around the YAML")
    } else if is_quoted_number
        && ["invalid u", "invalid i", "invalid f"].iter().any(|prefix| message.starts_with(prefix))
    {
        Some("write a number without quotes")
    } else {
        (in_braces && !line.contains(['"', '\'']))
            .then_some("YAML parses `{` as a map: put quotes around a string that contains a {{marker}}")
    }
}

/// Writes a value as YAML.
pub fn to_yaml(value: &impl Serialize) -> Result<String, Diagnostic> {
    let options = serde_saphyr::ser_options! { compact_list_indent: false };
    serde_saphyr::to_string_with_options(value, options)
        .map_err(|error| Diagnostic::new(format!("cannot write YAML: {error}")))
}
