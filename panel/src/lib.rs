//! Understudy's bundled agent panel, a real ACP client.
//!
//! A local service spawns one agent for each conversation and stores the conversation as an event log. The page, in
//! `web/`, renders the log and sends commands back, so a reload or a second window only has to replay the log.

mod agent;
mod assets;
mod conversation;
mod faults;
mod files;
mod hub;
mod log;
pub mod markdown;
mod process;
mod server;
mod terminals;
mod window;

pub use agent::{Agent, AgentCommandError};
pub use assets::Assets;
pub use faults::{Fault, FaultError, find_fault, list_faults};
pub use server::{Panel, Settings};
