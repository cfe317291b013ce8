//! `understudy lint`: validates scenario files.

use std::path::PathBuf;

use understudy_artifacts::text::format_count;
use understudy_scenarios::Scenario;

use crate::exit::{CommandError, CommandResult, Exit};
use crate::reporter::{print_result, print_to_stderr};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario files, or directories of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments) -> CommandResult {
    let mut file_count = 0;
    let mut error_count = 0;
    for path in &arguments.paths {
        let files = Scenario::find_files(path)?;
        if files.is_empty() {
            return Err(CommandError::bad_input(format!("{} contains no scenario file", path.display())));
        }
        for file in files {
            file_count += 1;
            for diagnostic in
                Scenario::read(&file).map_or_else(|diagnostic| vec![diagnostic], |scenario| scenario.lint())
            {
                error_count += 1;
                print_to_stderr(&format!("error: {diagnostic}\n"));
            }
        }
    }
    print_result(&format!("{} in {}", format_count(error_count, "error"), format_count(file_count, "file")))?;
    Ok(if error_count == 0 { Exit::Passed } else { Exit::BadInput })
}
