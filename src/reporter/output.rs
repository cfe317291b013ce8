//! Writes lines to standard output and standard error. Unlike `println!`, nothing here panics on a failed write.

use std::io::{self, Write};

use understudy_artifacts::text::truncate_line;

use super::MAX_DETAIL_LENGTH;
use crate::exit::CommandError;

/// Prints a line of progress. A failed write is ignored, so that a run still writes its record.
pub fn print_line(text: &str) {
    _ = writeln!(io::stdout(), "{text}");
}

/// Prints a line of a command's result. A failed write is an error, unless the reader has closed the pipe.
pub fn print_result(text: &str) -> Result<(), CommandError> {
    check_output(writeln!(io::stdout(), "{text}"))
}

/// Flushes standard output after a write, and converts a failure of either. A closed pipe is not an error.
pub fn check_output(write_result: io::Result<()>) -> Result<(), CommandError> {
    match write_result.and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(CommandError::could_not_run(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints a line on standard error. A failed write is ignored.
pub fn print_to_stderr(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}

/// Prints `text` as a one-line warning on standard error.
pub fn print_warning(text: &str) {
    print_to_stderr(&format!("warning: {}", truncate_line(text, MAX_DETAIL_LENGTH)));
}
