//! Turns whose text no scenario gave: attending a real agent, and evaluating the page against the agent's frames.

mod attend;
mod evaluate;
mod markdown;
mod real_agent;
mod reply;
mod timing;
mod tools;
mod turn_summary;

pub(crate) use attend::attend_turn;
pub(crate) use evaluate::{LiveTurns, evaluate_turn, start_text_journal};
pub(crate) use real_agent::get_agent_mismatch;
pub use real_agent::{RealAgent, RealAgentError};
