//! One module for each subcommand.

mod compare;
mod completions;
mod demo;
mod doctor;
mod history;
mod import;
mod init;
mod lint;
mod list;
mod merge;
mod panel;
mod peer;
mod record;
mod run;
mod schema;
mod shared;
mod show;
mod verify;

use crate::exit::{CommandError, CommandResult};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run checks against the configured app
    Run(run::Arguments),
    /// Run checks against the bundled panel
    Demo(demo::Arguments),
    /// Write a configuration for the app in this directory
    Init(init::Arguments),
    /// Diagnose the setup, one component at a time
    Doctor(doctor::Arguments),
    /// Open the report of the latest record
    Show(show::Arguments),
    /// Compare two records
    Compare(compare::Arguments),
    /// Chart verdicts and latency over a directory of records
    History(history::Arguments),
    /// Merge the shards of a run into one record
    Merge(merge::Arguments),
    /// List the files of a record that are missing or changed
    Verify(verify::Arguments),
    /// Serve the bundled agent panel in front of any ACP agent
    Panel(panel::Arguments),
    /// Play a scenario as an agent, without a browser
    Peer(peer::Arguments),
    /// Proxy between a client and a real agent, and record the traffic as a scenario
    Record(record::Arguments),
    /// Convert a log of ACP, Claude Code or Codex into a scenario
    Import(import::Arguments),
    /// List the checks
    List(list::Arguments),
    /// Validate scenario files
    Lint(lint::Arguments),
    /// Print a JSON Schema for an editor
    Schema(schema::Arguments),
    /// Print shell completions
    Completions(completions::Arguments),
}

impl Command {
    pub fn run(self) -> CommandResult {
        match self {
            Self::Run(arguments) => block_on(run::run(arguments)),
            Self::Demo(arguments) => block_on(demo::run(arguments)),
            Self::Init(arguments) => init::run(&arguments),
            Self::Doctor(arguments) => block_on(doctor::run(arguments)),
            Self::Show(arguments) => show::run(&arguments),
            Self::Compare(arguments) => compare::run(arguments),
            Self::History(arguments) => history::run(arguments),
            Self::Merge(arguments) => merge::run(arguments),
            Self::Verify(arguments) => verify::run(&arguments),
            Self::Panel(arguments) => block_on(panel::run(arguments)),
            Self::Peer(arguments) => peer::run(arguments),
            Self::Record(arguments) => block_on(record::run(arguments)),
            Self::Import(arguments) => import::run(arguments),
            Self::List(arguments) => list::run(&arguments),
            Self::Lint(arguments) => lint::run(&arguments),
            Self::Schema(arguments) => schema::run(&arguments),
            Self::Completions(arguments) => completions::run(&arguments),
        }
    }
}

/// Runs `command` on a new runtime. Shutdown does not wait for a blocked read of standard input.
fn block_on(command: impl Future<Output = CommandResult>) -> CommandResult {
    let runtime = tokio::runtime::Runtime::new().map_err(CommandError::could_not_run)?;
    let result = runtime.block_on(command);
    runtime.shutdown_background();
    result
}
