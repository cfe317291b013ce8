//! Errors for invalid input, with a source snippet and a suggested fix.

use std::fmt;
use std::ops::Range;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report};

use super::Source;

/// If a line of the snippet is longer than this, only the file name and line number are printed.
const MAX_SNIPPET_LINE_LEN: usize = 400;
/// The lowest normalized Damerau-Levenshtein similarity at which a name is suggested.
const MIN_SUGGESTION_SIMILARITY: f64 = 0.55;
/// Bounds the cost of the edit distance for a very long input.
const MAX_COMPARED_CHARS: usize = 100;

/// An error in a file or an argument. `Display` formats the full message, without colour.
#[derive(Clone, thiserror::Error)]
pub struct Diagnostic {
    message: String,
    help: Option<String>,
    span: Option<(Source, Range<usize>)>,
}

impl Diagnostic {
    /// Creates a diagnostic without a source location.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, span: None }
    }

    /// Sets the span to `bytes` of `source`, clamped to one line.
    #[must_use]
    pub fn at(mut self, source: &Source, bytes: Range<usize>) -> Self {
        let text = source.text();
        let start = text.floor_char_boundary(bytes.start);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        self.span = Some((source.clone(), start..text.floor_char_boundary(bytes.end.clamp(start, line_end))));
        self
    }

    /// Sets the suggested fix.
    #[must_use]
    pub fn help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into();
        self
    }

    /// Adds the name of `file` to the message if the span is in a fragment from another file.
    pub(crate) fn note_including_file(mut self, file: &Source) -> Self {
        if self.span.as_ref().is_some_and(|(source, _)| source.name() != file.name()) {
            self.message += &format!(", in a fragment that {} uses", file.name());
        }
        self
    }

    /// Returns the message, without the location or the suggested fix.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)?;
        if let Some((source, bytes)) = &self.span {
            let (line_number, line) = source.get_line_at(bytes.start);
            let mut context_lines = source.text().lines().skip(line_number.saturating_sub(2)).take(3);
            if line.is_empty() || context_lines.any(|line| line.len() > MAX_SNIPPET_LINE_LEN) {
                write!(formatter, "\n  at {}:{line_number}", source.name())?;
            } else {
                let caret = MietteDiagnostic::new("").with_label(LabeledSpan::underline(bytes.clone()));
                let report =
                    Report::new(caret).with_source_code(NamedSource::new(source.name(), source.text().to_owned()));
                let mut snippet = String::new();
                let mut theme = GraphicalTheme::none();
                theme.characters.underline = '^';
                GraphicalReportHandler::new_themed(theme)
                    .with_context_lines(1)
                    .render_report(&mut snippet, report.as_ref())?;
                // The handler's first line is the empty message.
                write!(formatter, "\n{}", snippet.split_once('\n').unwrap_or_default().1.trim_end())?;
            }
        }
        self.help.iter().try_for_each(|help| write!(formatter, "\n  help: {help}"))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Returns "did you mean `x`?" for the entry of `known` most similar to `word`, if one is similar enough to suggest a
/// typo.
pub fn did_you_mean(word: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let word: String = word.to_lowercase().chars().take(MAX_COMPARED_CHARS).collect();
    let similarity = |candidate: &str| strsim::normalized_damerau_levenshtein(&word, &candidate.to_lowercase());
    known
        .into_iter()
        .map(|candidate| (similarity(candidate.as_ref()), candidate))
        .filter(|(similarity, _)| *similarity >= MIN_SUGGESTION_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, nearest)| format!("did you mean `{}`?", nearest.as_ref()))
}
