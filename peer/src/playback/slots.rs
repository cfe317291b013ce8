//! Maps the session names in a scenario to real sessions and subagents.

use std::collections::HashMap;

use tokio::sync::oneshot;
use tokio::time::Instant;

use super::update_encoder::UpdateEncoder;

/// The name of the session that a playback starts in.
pub(super) const MAIN_SLOT: &str = "main";

/// A named session or subagent.
#[derive(Default)]
pub(super) struct SessionSlot {
    /// `None` until a prompt binds the slot. For a subagent, this is its parent's session.
    pub session_id: Option<String>,
    /// The most recently started turn.
    pub turn_index: Option<usize>,
    pub encoder: UpdateEncoder,
    pub background_stream_count: usize,
    /// Resolves when the most recent text stream is complete, to the scheduled time of its last chunk.
    pub last_text_stream: Option<oneshot::Receiver<Instant>>,
}

pub(super) struct SessionSlots {
    /// Always contains `current_name`.
    slots: HashMap<String, SessionSlot>,
    current_name: String,
}

impl SessionSlots {
    pub fn new() -> Self {
        Self {
            slots: HashMap::from([(MAIN_SLOT.to_owned(), SessionSlot::default())]),
            current_name: MAIN_SLOT.to_owned(),
        }
    }

    pub fn get_current_name(&self) -> &str {
        &self.current_name
    }

    pub fn get_current(&self) -> &SessionSlot {
        &self.slots[&self.current_name]
    }

    pub fn get_current_mut(&mut self) -> &mut SessionSlot {
        self.slots.get_mut(&self.current_name).expect("`select` creates the current slot")
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut SessionSlot> {
        self.slots.get_mut(name)
    }

    /// Makes `name` the current slot, and creates it if it is new.
    pub fn select(&mut self, name: &str) {
        name.clone_into(&mut self.current_name);
        self.slots.entry(name.to_owned()).or_default();
    }

    /// Binds the current slot to a new turn. A subagent cannot receive a prompt, so the main slot replaces it.
    pub fn bind_turn(&mut self, session_id: &str, turn_index: usize) {
        if self.get_current().encoder.is_subagent() {
            self.select(MAIN_SLOT);
        }
        let slot = self.get_current_mut();
        if slot.session_id.replace(session_id.to_owned()).is_some_and(|previous| previous != session_id) {
            slot.encoder = UpdateEncoder::default();
        }
        slot.turn_index = Some(turn_index);
    }

    /// Binds the slot of the subagent `name` to the current slot's session and turn.
    pub fn bind_subagent(&mut self, name: &str) {
        let session_id = self.get_current().session_id.clone();
        let turn_index = self.get_current().turn_index;
        let create_slot = || SessionSlot { encoder: UpdateEncoder::for_subagent(name), ..SessionSlot::default() };
        let slot = self.slots.entry(name.to_owned()).or_insert_with(create_slot);
        slot.session_id = session_id;
        slot.turn_index = turn_index;
    }

    /// Whether a stream is running in the background, in `session_id` if that is given.
    pub fn is_streaming(&self, session_id: Option<&str>) -> bool {
        let mut streaming_slots = self.slots.values().filter(|slot| slot.background_stream_count > 0);
        streaming_slots.any(|slot| session_id.is_none() || slot.session_id.as_deref() == session_id)
    }
}
