//! Exit codes, and the errors that map to them.

use std::fmt::Display;
use std::process::ExitCode;

use understudy_artifacts::Outcome;
use understudy_artifacts::text::escape_controls;

use crate::reporter::print_to_stderr;

/// The documented exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    BadInput = 2,
    Inconclusive = 3,
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// An error that ends a command before it has a result.
#[derive(Debug)]
pub struct CommandError {
    exit: Exit,
    message: String,
}

impl CommandError {
    pub fn bad_input(message: impl Display) -> Self {
        Self { exit: Exit::BadInput, message: message.to_string() }
    }

    pub fn could_not_run(message: impl Display) -> Self {
        Self { exit: Exit::Inconclusive, message: message.to_string() }
    }

    /// Prints the message and returns the exit code.
    pub fn report(self) -> Exit {
        print_to_stderr(&format!("error: {}", self.message.trim_end()));
        self.exit
    }
}

/// What every command returns.
pub type CommandResult = Result<Exit, CommandError>;

impl From<understudy_scenarios::Diagnostic> for CommandError {
    fn from(diagnostic: understudy_scenarios::Diagnostic) -> Self {
        Self::bad_input(diagnostic)
    }
}

impl From<understudy_artifacts::Error> for CommandError {
    fn from(error: understudy_artifacts::Error) -> Self {
        let message = escape_controls(&error.to_string());
        if error.is_bad_input() { Self::bad_input(message) } else { Self::could_not_run(message) }
    }
}

impl From<Outcome> for Exit {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Passed => Self::Passed,
            Outcome::Failed => Self::Failed,
            Outcome::Inconclusive => Self::Inconclusive,
            Outcome::Interrupted => Self::Interrupted,
        }
    }
}
