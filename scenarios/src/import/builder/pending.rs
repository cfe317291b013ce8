//! Indexes the agent's requests that have no response yet.

use std::collections::{BTreeMap, HashMap};

use crate::agent::{PermissionOption, Question};

pub(super) struct PendingRequest {
    /// The name by which steps refer to the request: the tool call's id, or the question's name.
    pub name: String,
    pub kind: RequestKind,
}

pub(super) enum RequestKind {
    Permission { title: Option<String>, options: Vec<PermissionOption> },
    Question(Box<Question>),
}

/// Keeps insertion order, and finds or removes a request without a linear search.
#[derive(Default)]
pub(super) struct PendingRequests {
    by_sequence_number: BTreeMap<usize, PendingRequest>,
    sequence_numbers: HashMap<String, usize>,
    ids_by_name: HashMap<String, String>,
    next_sequence_number: usize,
}

impl PendingRequests {
    pub fn insert(&mut self, request_id: &str, request: PendingRequest) {
        self.remove(request_id);
        self.ids_by_name.insert(request.name.clone(), request_id.to_owned());
        self.sequence_numbers.insert(request_id.to_owned(), self.next_sequence_number);
        self.by_sequence_number.insert(self.next_sequence_number, request);
        self.next_sequence_number += 1;
    }

    pub fn get(&self, request_id: &str) -> Option<&PendingRequest> {
        self.by_sequence_number.get(self.sequence_numbers.get(request_id)?)
    }

    pub fn remove(&mut self, request_id: &str) -> Option<PendingRequest> {
        let request = self.by_sequence_number.remove(&self.sequence_numbers.remove(request_id)?)?;
        if self.find_id(&request.name) == Some(request_id) {
            self.ids_by_name.remove(&request.name);
        }
        Some(request)
    }

    /// Returns the id of the latest pending request with this `name`.
    pub fn find_id(&self, name: &str) -> Option<&str> {
        self.ids_by_name.get(name).map(String::as_str)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &PendingRequest> {
        self.by_sequence_number.values()
    }
}
