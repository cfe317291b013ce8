//! What earlier checks have shown about the UI. All workers of a run share it.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use super::composer::SendMethod;

#[derive(Debug, Default)]
pub(crate) struct UiProfile {
    pub(super) send_method: Cell<Option<SendMethod>>,
    /// The accessible names of controls that attempted a write when they were tried as disclosures.
    pub(super) writing_controls: RefCell<Vec<String>>,
    /// Whether the UI opens a session as it loads, before any prompt.
    pub opens_session_on_load: Cell<Option<bool>>,
    /// The transcript removes off-screen content from the DOM.
    pub is_virtualised: Cell<bool>,
    /// Whether a newly loaded page shows the last conversation.
    pub reopens_conversation: Cell<Option<bool>>,
    /// Old conversations are still shown after a restart of the app, so another restart is useless.
    pub survives_restart: Cell<bool>,
    /// The worst chunk latency in the last check that painted a chunk.
    pub max_latency: Cell<Option<Duration>>,
}
