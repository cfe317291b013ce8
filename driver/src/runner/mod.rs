//! Distributes checks over workers.

mod cpu_affinity;
mod isolation;
mod options;
mod peer_server;
mod queue;
mod run;
mod scheduler;
mod worker;

pub use options::{RunHooks, RunOptions, SetupStage};
pub use run::Runner;
pub(crate) use scheduler::Scheduler;
