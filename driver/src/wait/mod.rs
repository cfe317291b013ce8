//! How long a step waits.

mod activity;
mod policy;

pub(crate) use activity::ActivityTracker;
pub(crate) use policy::{Wait, WaitPolicy};
