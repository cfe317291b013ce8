//! Selects the playback that receives a prompt.

use std::collections::BTreeMap;

use tokio::sync::mpsc;
use understudy_scenarios::{Instance, Scenario, Variables};

use super::{ConnectionTable, SessionStore};
use crate::Prompt;
use crate::playback::{PlaybackId, PlaybackTable};

/// Starts a playback of `scenario` for each prompt that belongs to no other playback.
pub(crate) struct PlaybackFactory {
    pub scenario: Scenario,
    pub variables: Variables,
    /// Receives each new playback. `None` once the hub is shutting down.
    pub sender: Option<mpsc::UnboundedSender<(PlaybackId, Instance)>>,
}

impl PlaybackFactory {
    fn start_playback(&self, playbacks: &mut PlaybackTable) -> Option<PlaybackId> {
        let sender = self.sender.as_ref()?;
        let instance = self.scenario.instantiate(&self.variables).ok()?;
        let playback_id = playbacks.insert(&self.scenario.id, &instance);
        sender.send((playback_id, instance)).ok().map(|()| playback_id)
    }
}

#[derive(Default)]
pub(crate) struct PromptRouter {
    /// The text by which each playback claims its next prompt. An empty text claims any prompt that has no owner.
    claims: BTreeMap<PlaybackId, String>,
    factory: Option<PlaybackFactory>,
}

impl PromptRouter {
    pub fn insert_claim(&mut self, playback_id: PlaybackId, text: &str) {
        self.claims.insert(playback_id, text.to_owned());
    }

    pub fn remove_claim(&mut self, playback_id: PlaybackId) {
        self.claims.remove(&playback_id);
    }

    pub fn set_factory(&mut self, factory: PlaybackFactory) {
        self.factory = Some(factory);
    }

    pub fn has_factory(&self) -> bool {
        self.factory.is_some()
    }

    /// Stops starting playbacks, and closes the factory's channel.
    pub fn stop_factory(&mut self) {
        if let Some(factory) = &mut self.factory {
            factory.sender = None;
        }
    }

    /// Selects a playback by marker, by claimed text, by session, or by empty claim, or else starts a new one. Among
    /// several matches of one kind, the newest playback wins.
    pub fn route_prompt(
        &self,
        prompt: &Prompt,
        playbacks: &mut PlaybackTable,
        sessions: &SessionStore,
        connections: &ConnectionTable,
    ) -> Option<PlaybackId> {
        let owner = sessions.get(&prompt.session)?.owner;
        // A factory's playback whose client has disconnected must not receive the next client's prompt.
        let is_abandoned = |playback_id| {
            let is_connected = |id: &String| sessions.get_connection_id(id).is_some_and(|id| connections.is_open(id));
            let session_ids = playbacks.get(playback_id).map(|playback| &playback.session_ids);
            self.has_factory() && session_ids.is_some_and(|ids| !ids.is_empty() && !ids.iter().any(is_connected))
        };
        let existing = self
            .find_by_marker(prompt, playbacks)
            .or_else(|| self.find_claim(|_, text| !text.is_empty() && prompt.text.contains(text)))
            .or(owner)
            .or_else(|| self.find_claim(|playback_id, text| text.is_empty() && !is_abandoned(playback_id)));
        let playback_id = existing.or_else(|| self.factory.as_ref()?.start_playback(playbacks));
        tracing::debug!(session_id = prompt.session, ?playback_id, "routed a prompt");
        playback_id
    }

    fn find_by_marker(&self, prompt: &Prompt, playbacks: &PlaybackTable) -> Option<PlaybackId> {
        // A factory's clients do not know the markers, and it may have thousands of playbacks to search.
        if self.has_factory() {
            return None;
        }
        playbacks.find_newest_active(|playback| playback.log.nonce.find_markers(&prompt.text).next().is_some())
    }

    fn find_claim(&self, predicate: impl Fn(PlaybackId, &str) -> bool) -> Option<PlaybackId> {
        self.claims
            .iter()
            .rfind(|(playback_id, text)| predicate(**playback_id, text))
            .map(|(playback_id, _)| *playback_id)
    }
}
