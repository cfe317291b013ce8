//! The state of each playback.

use std::collections::{BTreeMap, HashSet};
use std::ops::{Index, IndexMut};
use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::watch;
use understudy_scenarios::{Instance, SavedSession};

use super::policy::PermissionPolicy;
use super::request_log::RequestLog;
use super::slots::SessionSlots;
use super::turn_queue::{Turn, TurnQueue, TurnState};
use crate::Prompt;
use crate::server::ConnectionId;
use crate::transport::{FrameLog, FrameOrigin};

/// Increases with each new playback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlaybackId(u64);

pub(crate) struct PlaybackState {
    pub log: Arc<FrameLog>,
    pub turns: TurnQueue,
    pub requests: RequestLog,
    pub policy: PermissionPolicy,
    /// Every session that has been bound to it.
    pub session_ids: HashSet<String>,
    /// The `current` entries of the scenario's `history`, to add to the session of the first prompt.
    pub pending_history: Vec<SavedSession>,
    pub stalled_connection: Option<ConnectionId>,
    pub(super) slots: SessionSlots,
    pub(super) scratch: PathBuf,
    pub(super) jitter_rng: fastrand::Rng,
    /// Set during a `hurry` step, for the streams that run in the background.
    pub(super) skips_pacing: bool,
    is_active: bool,
    changed: watch::Sender<()>,
}

impl PlaybackState {
    fn new(label: &str, instance: &Instance, seed: u64) -> Self {
        Self {
            log: Arc::new(FrameLog::new(label, instance.nonce.clone())),
            turns: TurnQueue::default(),
            requests: RequestLog::default(),
            policy: PermissionPolicy::default(),
            session_ids: HashSet::new(),
            pending_history: instance.history.iter().filter(|saved| saved.current).cloned().collect(),
            stalled_connection: None,
            slots: SessionSlots::new(),
            scratch: PathBuf::from(&instance.variables.scratch),
            jitter_rng: fastrand::Rng::with_seed(seed),
            skips_pacing: false,
            is_active: true,
            changed: watch::Sender::default(),
        }
    }

    /// Whether it has not been finished. A finished playback receives no prompts, but can still be queried.
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    /// Returns whether it was active.
    pub fn deactivate(&mut self) -> bool {
        std::mem::replace(&mut self.is_active, false)
    }

    /// Wakes every task that waits for a change of this playback.
    pub fn notify(&self) {
        self.changed.send_replace(());
    }

    pub(super) fn subscribe(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    /// Starts the oldest turn that has not been started, and binds the current slot to its session.
    pub(super) fn start_next_turn(&mut self) -> Option<Prompt> {
        let index = self.turns.start_next()?;
        let prompt = self.turns[index].prompt.clone();
        self.slots.bind_turn(&prompt.session, index);
        Some(prompt)
    }

    /// Returns the most recently started turn of the current slot.
    pub(super) fn get_current_turn(&self) -> Option<&Turn> {
        Some(&self.turns[self.slots.get_current().turn_index?])
    }

    /// Returns the index of the current session's most recent turn that is started and open.
    pub(super) fn find_open_turn(&self) -> Option<usize> {
        self.turns.find_open(self.slots.get_current().session_id.as_ref()?)
    }

    /// Whether the remaining output of the turn `turn_index` must be discarded.
    pub(super) fn is_output_cancelled(&self, turn_index: Option<usize>) -> bool {
        !self.is_active || turn_index.is_some_and(|index| self.turns[index].state == TurnState::Cancelled)
    }
}

/// Indexing panics for a removed playback, so it is only for an id that has a live `PlaybackHandle` or an open turn.
pub(crate) struct PlaybackTable {
    playbacks: BTreeMap<PlaybackId, PlaybackState>,
    created_count: u64,
    seed: u64,
}

impl PlaybackTable {
    pub fn new(seed: u64) -> Self {
        Self { playbacks: BTreeMap::new(), created_count: 0, seed }
    }

    pub fn insert(&mut self, label: &str, instance: &Instance) -> PlaybackId {
        self.created_count += 1;
        let playback_id = PlaybackId(self.created_count);
        tracing::debug!(?playback_id, label, "starting a playback");
        self.playbacks.insert(playback_id, PlaybackState::new(label, instance, self.seed));
        playback_id
    }

    pub(super) fn remove(&mut self, playback_id: PlaybackId) {
        self.playbacks.remove(&playback_id);
    }

    pub fn get(&self, playback_id: PlaybackId) -> Option<&PlaybackState> {
        self.playbacks.get(&playback_id)
    }

    pub fn get_mut(&mut self, playback_id: PlaybackId) -> Option<&mut PlaybackState> {
        self.playbacks.get_mut(&playback_id)
    }

    pub fn find_newest_active(&self, predicate: impl Fn(&PlaybackState) -> bool) -> Option<PlaybackId> {
        let found = self.playbacks.iter().rfind(|(_, playback)| playback.is_active && predicate(playback));
        found.map(|(playback_id, _)| *playback_id)
    }

    /// Returns the origin of a frame that the server sends in a session owned by `owner`.
    pub fn get_server_origin(&self, owner: Option<PlaybackId>) -> FrameOrigin {
        let playback = owner.and_then(|playback_id| self.get(playback_id));
        playback.map_or(FrameOrigin::Server, |playback| FrameOrigin::ServerFor(playback.log.clone()))
    }

    /// Notifies those of `playback_ids` that exist.
    pub fn notify(&self, playback_ids: impl IntoIterator<Item = PlaybackId>) {
        playback_ids.into_iter().filter_map(|playback_id| self.get(playback_id)).for_each(PlaybackState::notify);
    }

    pub fn notify_all(&self) {
        self.playbacks.values().for_each(PlaybackState::notify);
    }
}

impl Index<PlaybackId> for PlaybackTable {
    type Output = PlaybackState;

    fn index(&self, playback_id: PlaybackId) -> &PlaybackState {
        self.get(playback_id).expect("a playback exists while it has a handle")
    }
}

impl IndexMut<PlaybackId> for PlaybackTable {
    fn index_mut(&mut self, playback_id: PlaybackId) -> &mut PlaybackState {
        self.get_mut(playback_id).expect("a playback exists while it has a handle")
    }
}
