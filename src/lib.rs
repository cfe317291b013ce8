//! The `understudy` command: arguments, configuration, terminal output and exit codes.
//!
//! This library exists for the executable and its tests. It is not a stable API.

mod commands;
pub mod config;
mod edit;
mod exit;
mod logging;
mod reporter;
mod runner;
mod signals;
pub mod transcribe;

use std::process::ExitCode;

use clap::Parser;

use crate::exit::Exit;

/// Replaces the agent behind an ACP web UI, drives that UI in Chrome, and records the results.
#[derive(Parser)]
#[command(name = "understudy", version)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

/// Parses the process's arguments, runs the subcommand, and returns its exit code.
pub fn run_cli() -> ExitCode {
    logging::install_subscriber();
    let result = match Arguments::try_parse() {
        Ok(arguments) => arguments.command.run(),
        Err(usage_error) if usage_error.use_stderr() => usage_error.exit(),
        // `--help` and `--version`: clap's own `exit` ignores a failed write.
        Err(help) => reporter::check_output(help.print()).map(|()| Exit::Passed),
    };
    result.unwrap_or_else(exit::CommandError::report).into()
}
