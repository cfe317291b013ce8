//! Understudy's browser bot and check runner.
//!
//! A [`Runner`] starts the app, the peer and Chrome, runs scenarios through them, and reports everything as events for
//! the record. The source of the script that it injects into the page is in `probe/src/`.

#![warn(missing_docs)]

mod app;
mod browser;
mod config;
mod error;
mod executor;
mod interaction;
mod live;
mod observers;
mod parity;
mod probe;
mod runner;
mod wait;

pub use app::{AppError, read_agent_url_file};
pub use browser::{BrowserError, BrowserOptions};
pub use config::{AgentConfig, AppConfig, Config, VARIABLES, expand_variables, get_typed_text};
pub use error::DriverError;
pub use executor::AttemptResult;
pub use live::{RealAgent, RealAgentError};
pub use runner::{RunHooks, RunOptions, Runner, SetupStage};
