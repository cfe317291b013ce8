//! Matches a client's responses to the requests sent on one connection.

use std::collections::HashMap;

use serde_json::Value;

use crate::playback::PlaybackId;
use crate::protocol::Violation;

/// Generated ids start above this, so that they do not collide with the small ids that scenarios specify.
const REQUEST_ID_OFFSET: u64 = 1000;

pub(crate) struct SentRequest {
    pub playback_id: PlaybackId,
    /// The request's index in the playback's request log.
    pub index: usize,
    method: String,
    is_answered: bool,
}

#[derive(Default)]
pub(crate) struct SentRequests {
    /// Keyed by the id as JSON. A scenario may use an id more than once; no list is empty.
    by_id: HashMap<String, Vec<SentRequest>>,
    generated_id_count: u64,
    allows_unmatched_responses: bool,
}

impl SentRequests {
    pub fn generate_id(&mut self) -> Value {
        self.generated_id_count += 1;
        (REQUEST_ID_OFFSET + self.generated_id_count).into()
    }

    pub fn insert(&mut self, id: &Value, method: String, playback_id: PlaybackId, index: usize) {
        let request = SentRequest { playback_id, index, method, is_answered: false };
        self.by_id.entry(id.to_string()).or_default().push(request);
    }

    /// Records that the client was sent an untracked or invalid frame, to which it may respond.
    pub fn allow_unmatched_responses(&mut self) {
        self.allows_unmatched_responses = true;
    }

    /// Returns the request that a response with `id` answers.
    pub fn find(&self, id: &Value) -> Option<&SentRequest> {
        let requests = self.by_id.get(&id.to_string())?;
        requests.get(get_next_index(requests))
    }

    /// Returns the most recent request with `id`.
    pub fn find_latest(&self, id: &Value) -> Option<&SentRequest> {
        self.by_id.get(&id.to_string())?.last()
    }

    /// As [`SentRequests::find`], and marks the request as answered.
    pub fn mark_answered(&mut self, id: &Value) -> Option<&SentRequest> {
        let requests = self.by_id.get_mut(&id.to_string())?;
        let index = get_next_index(requests);
        requests[index].is_answered = true;
        requests.get(index)
    }

    /// Checks that a response with `id` is expected. Returns the method of its request, if that is tracked.
    pub fn check_response(&self, id: &Value) -> Result<Option<String>, Violation> {
        match self.find(id) {
            Some(request) if request.is_answered => {
                Err(Violation::DuplicateResponse { method: request.method.clone(), id: id.clone() })
            }
            Some(request) => Ok(Some(request.method.clone())),
            None if self.allows_unmatched_responses => Ok(None),
            None => Err(Violation::UnmatchedResponse(id.clone())),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &SentRequest> {
        self.by_id.values().flatten()
    }
}

/// Among requests with the same id, a response belongs to the oldest unanswered one, or else to the latest.
fn get_next_index(requests: &[SentRequest]) -> usize {
    requests.partition_point(|request| request.is_answered).min(requests.len() - 1)
}
