//! Infrastructure failures.

use std::io;
use std::sync::Arc;

use understudy_peer::UnsupportedVersion;
use understudy_scenarios::Diagnostic;

use crate::{AppError, BrowserError};

/// A failure of the browser, the app's process or the machine. It is never a verdict on the UI.
#[derive(Clone, Debug, thiserror::Error)]
pub enum DriverError {
    /// The browser or chromedriver failed.
    #[error(transparent)]
    Browser(#[from] BrowserError),
    /// The app did not start, or stopped responding.
    #[error(transparent)]
    App(#[from] AppError),
    /// An operating system call failed.
    #[error("cannot {action}: {error}")]
    Io {
        /// What was attempted, as a verb phrase.
        action: &'static str,
        /// The cause.
        error: Arc<io::Error>,
    },
    /// The agent's relay process ended without its input being closed.
    #[error("the agent's process was killed during the check, by the app or from outside")]
    AgentKilled,
    /// The agent's relay process does not respond.
    #[error("the agent's process is frozen")]
    AgentFrozen,
    /// The client and a real agent negotiated a version of ACP whose turns the bot cannot follow.
    #[error("{0}")]
    UnsupportedProtocol(UnsupportedVersion),
    /// A scenario could not be instantiated.
    #[error("{0}")]
    Scenario(Arc<Diagnostic>),
    /// Checks cannot get as far as their first prompt, for this reason.
    #[error("{0}")]
    SetupFailed(String),
    /// A write to the record failed.
    #[error("the record cannot be written")]
    RecordUnwritable,
}

impl DriverError {
    /// Returns a mapper for `map_err` that describes an I/O error as a failure to do `action`.
    pub(crate) fn from_io(action: &'static str) -> impl Fn(io::Error) -> Self {
        move |error| Self::Io { action, error: Arc::new(error) }
    }

    /// Whether the browser session has to be replaced.
    pub(crate) fn is_browser_lost(&self) -> bool {
        matches!(self, Self::Browser(error) if error.is_fatal())
    }
}
