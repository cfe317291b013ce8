//! The app under test: its processes, port and scratch directory.

mod agent_url_file;
mod error;
mod health_check;
mod instance;
mod process_group;
mod startup;

pub(crate) use agent_url_file::AgentUrlFile;
pub use agent_url_file::read_agent_url_file;
pub use error::AppError;
pub(crate) use health_check::{find_free_port, is_loopback};
pub(crate) use instance::{AgentEndpoint, AppInstance};
pub(crate) use process_group::ProcessGroup;
