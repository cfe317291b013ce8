//! `understudy import`: converts a log to scenarios.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use understudy_artifacts::Redactor;

use crate::exit::{CommandError, CommandResult, Exit};
use crate::reporter::{check_output, print_to_stderr};
use crate::transcribe::{ConversionArguments, ScenarioFiles, print_summary};

#[derive(clap::Args)]
pub struct Arguments {
    /// A log of ACP, Zed, acpx, Claude Code or Codex; a record's directory; or - for standard input
    log: PathBuf,
    /// The scenario file; further conversations go in FILE-2 and so on [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Import only this check's frames from a record
    #[arg(long, value_name = "ID")]
    check: Option<String>,
    #[command(flatten)]
    conversion: ConversionArguments,
}

pub fn run(arguments: Arguments) -> CommandResult {
    let log_path = if arguments.log.is_dir() { arguments.log.join("peer.jsonl") } else { arguments.log };
    let create_error = |cause: &dyn Display| {
        let cause = cause.to_string();
        CommandError::bad_input(format!(
            "cannot import {}: {}",
            log_path.display(),
            cause.trim_start_matches("error: ")
        ))
    };
    if let Some(path) = arguments.out.as_ref().filter(|path| path.metadata().is_ok_and(|file| file.len() > 0)) {
        return Err(create_error(&format_args!("{} already exists; remove it, or change --out", path.display())));
    }
    let redactor = Redactor::new([]);
    let mut importer = arguments.conversion.create_importer(redactor.clone(), arguments.check);
    let read_result = match log_path.to_str() {
        Some("-") => importer.read_log(io::stdin().lock()),
        _ => importer.read_log(BufReader::new(File::open(&log_path).map_err(|error| create_error(&error))?)),
    };
    read_result.map_err(|error| create_error(&error))?;

    if let Some(output_path) = arguments.out {
        let mut files = ScenarioFiles::new(&output_path)?;
        files.write_all(&importer)?;
        print_summary(&importer, &redactor, files.get_written_paths());
        return Ok(Exit::Passed);
    }
    let conversations = importer.build_conversations();
    if let Some(conversation) = conversations.first() {
        let yaml = conversation.to_yaml(Path::new("imported.yaml")).map_err(|error| create_error(&error))?;
        check_output(io::stdout().write_all(yaml.as_bytes()))?;
    }
    print_summary(&importer, &redactor, &[]);
    if conversations.len() > 1 {
        print_to_stderr(&format!("This is the first of {} conversations; --out writes them all.", conversations.len()));
    }
    Ok(Exit::Passed)
}
