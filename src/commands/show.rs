//! `understudy show`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use understudy_artifacts::{Destination, open_latest_record};

use super::shared::warn_about_unreadable;
use crate::exit::{CommandError, CommandResult, Exit};
use crate::reporter::{self, print_result};

#[derive(clap::Args)]
pub struct Arguments {
    /// A record, or a directory of records of which the latest is shown
    #[arg(default_value = Destination::DEFAULT_DIRECTORY)]
    record: PathBuf,
    /// Print the report's path without opening a browser, as when the output is not a terminal
    #[arg(long)]
    no_open: bool,
    /// Print the record as Markdown without links, for a job summary or a pull request
    #[arg(long)]
    markdown: bool,
}

pub fn run(arguments: &Arguments) -> CommandResult {
    let evidence = warn_about_unreadable(open_latest_record(&arguments.record)?);
    if arguments.markdown {
        print_result(evidence.render_summary()?.trim_end())?;
        return Ok(Exit::Passed);
    }
    let report = evidence.ensure_report()?;
    reporter::print_summary(&evidence.record, &evidence.directory);
    print_result(&format!("Report: {}", reporter::format_path(&report)))?;
    if !arguments.no_open && std::io::stdout().is_terminal() {
        open_in_browser(&report)?;
    }
    Ok(Exit::Passed)
}

fn open_in_browser(report: &Path) -> Result<(), CommandError> {
    let default_opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    let browser = std::env::var_os("BROWSER").unwrap_or_else(|| default_opener.into());
    let spawn_browser = |report| Command::new(&browser).arg(report).stdin(Stdio::null()).stdout(Stdio::null()).spawn();
    std::path::absolute(report).and_then(spawn_browser).map(drop).map_err(|error| {
        CommandError::could_not_run(format!(
            "cannot start {}: {error}; set BROWSER, or open the report yourself",
            browser.display()
        ))
    })
}
