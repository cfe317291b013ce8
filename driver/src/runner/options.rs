//! What the caller gives a [`Runner`](super::Runner).

use std::path::PathBuf;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use understudy_artifacts::Events;

use crate::{BrowserOptions, Config, RealAgent};

/// A stage on the way from starting the peer to a chunk on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SetupStage {
    /// The peer listens.
    Peer,
    /// Chrome was found.
    Browser,
    /// A WebDriver session started.
    Driver,
    /// The app accepts connections.
    App,
    /// Its page loaded.
    Page,
    /// The composer was found.
    Composer,
    /// A prompt reached the agent.
    Agent,
    /// A chunk was shown.
    Chunk,
}

/// Callbacks for what the event stream does not carry.
pub trait RunHooks: Send + Sync {
    /// Called each time that `stage` is reached.
    fn on_stage_reached(&self, _stage: SetupStage, _detail: &str) {}

    /// Called after a step of the check `check_id` has failed. The page stays as it is until the future completes.
    fn on_failure(&self, _check_id: &str) -> BoxFuture<'static, ()> {
        Box::pin(async {})
    }
}

impl RunHooks for () {}

/// The settings of a run.
pub struct RunOptions {
    /// The app under test.
    pub config: Arc<Config>,
    /// The directory in which its commands run.
    pub working_directory: PathBuf,
    /// The `understudy` executable, which `AGENT` runs.
    pub executable: PathBuf,
    /// A real agent that replaces the peer.
    pub agent: Option<RealAgent>,
    /// Which browser to use.
    pub browser: BrowserOptions,
    /// How many checks run at once, each with its own instance of the app.
    pub job_count: usize,
    /// Seeds the peer's jitter.
    pub seed: u64,
    /// Writes each screenshot as its new baseline.
    pub update_baselines: bool,
    /// Receives the run's events.
    pub events: Events,
    /// The caller's callbacks.
    pub hooks: Arc<dyn RunHooks>,
}
