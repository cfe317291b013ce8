//! Runs one attempt at one check: set-up, steps, verdict and teardown.

mod actions;
mod agent_steps;
mod assertions;
mod attempt;
mod budget;
mod context;
mod failure;
mod flow;
mod infrastructure;
mod setup;
mod stale_content;
mod step_runner;
mod teardown;

pub use attempt::AttemptResult;
pub(crate) use attempt::{AttemptOutcome, CheckExecutor};
pub(crate) use context::CheckContext;
pub(crate) use failure::{Failure, FailureKind, StepError, StepResult};
pub(crate) use step_runner::{StepMode, StepRunner};
