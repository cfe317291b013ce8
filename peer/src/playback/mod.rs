//! Plays a scenario's agent steps, and evaluates its expectations on the client.
//!
//! A *playback* is one execution of a scenario instance. [`Performance`] is its public interface, and its state is in
//! the server, so that incoming frames can update it. `player` has the one dispatch over all step types.

mod error;
mod expectations;
mod handle;
mod outcome;
mod performance;
mod player;
mod policy;
mod request_log;
mod requester;
mod slots;
mod solo;
mod state;
mod stream;
mod turn_queue;
mod update_encoder;
mod workspace;

pub use error::PlayError;
use error::PlayResult;
use handle::PlaybackHandle;
pub use outcome::{Inconclusive, SoloOutcome};
pub use performance::Performance;
pub(crate) use request_log::RequestRecord;
pub use request_log::UserRequest;
pub use solo::{SHOWCASE, Solo};
pub(crate) use state::{PlaybackId, PlaybackState, PlaybackTable};
pub(crate) use turn_queue::{Turn, TurnEnd, TurnId, TurnState};
pub(crate) use update_encoder::append_saved_session;
