//! Terminal output. It receives only redacted events, and escapes control characters in text from other sources.

pub mod catalogue;
mod output;
mod progress;
mod summary;

use std::path::Path;

use console::Style;
use understudy_artifacts::Standing;
use understudy_artifacts::text::escape_controls;

pub use output::{check_output, print_line, print_result, print_to_stderr, print_warning};
pub use progress::ProgressReporter;
pub use summary::print_summary;

/// The longest check id that is printed, in characters.
pub const MAX_ID_LENGTH: usize = 100;
/// The widest column of ids, in characters. A longer id shifts the rest of its own line only.
pub const MAX_ID_COLUMN_WIDTH: usize = 40;
/// The longest title or one-line reason that is printed, in characters.
const MAX_TITLE_LENGTH: usize = 160;
/// The longest detail, note or warning that is printed, in characters. The record has the full text.
pub const MAX_DETAIL_LENGTH: usize = 600;

/// Returns the style in which `standing` is printed.
pub fn get_style(standing: Standing) -> Style {
    match standing {
        Standing::Passed => Style::new().green(),
        Standing::Failed => Style::new().red().bold(),
        Standing::Error | Standing::NotRun => Style::new().magenta().bold(),
        Standing::Known | Standing::Advice => Style::new().yellow(),
        Standing::Skipped => Style::new().dim(),
    }
}

/// Formats `path` with its control characters escaped.
pub fn format_path(path: &Path) -> String {
    escape_controls(&path.display().to_string())
}
