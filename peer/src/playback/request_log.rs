//! The requests that one playback has made of the client.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde_json::Value;
use understudy_scenarios::agent::ToolKind;

use super::{PlayError, PlayResult};
use crate::protocol::{AgentRequest, SessionAddress};
use crate::server::{ConnectionId, ConnectionTable};
use crate::{Answer, UserRequestKind};

/// A request for user input.
#[derive(Clone, Debug, PartialEq)]
pub struct UserRequest {
    /// Its index among the playback's requests, for [`crate::Performance::wait_for_answer`].
    pub index: usize,
    /// Its name in the scenario.
    pub name: String,
    /// The input that it needs.
    pub kind: UserRequestKind,
}

/// A request to the client, and its responses.
#[derive(Default)]
pub(crate) struct RequestRecord {
    /// The name by which later steps refer to it.
    pub name: String,
    /// What to send. `None` for a skipped request, and for a real agent's.
    pub payload: Option<(SessionAddress, AgentRequest)>,
    /// `None` unless it needs user input.
    pub kind: Option<UserRequestKind>,
    /// The kind of the tool in a permission request.
    pub tool_kind: Option<ToolKind>,
    /// Whether a file or terminal step made it, in which case no other step can refer to it.
    pub is_internal: bool,
    /// Why it was not sent.
    pub skip_reason: Option<String>,
    /// The JSON-RPC id. If the scenario gives none, one is generated when the request is sent.
    pub id: Option<Value>,
    /// The method and connection with which it was last sent.
    pub method: String,
    pub connection_id: Option<ConnectionId>,
    pub answers: Vec<Answer>,
    /// Whether a connection has ever closed while the request was open on it.
    pub has_lost_connection: bool,
    pub is_withdrawn: bool,
}

impl RequestRecord {
    pub fn is_open(&self) -> bool {
        !self.is_answered() && !self.is_withdrawn && self.skip_reason.is_none()
    }

    pub fn is_answered(&self) -> bool {
        !self.answers.is_empty()
    }

    /// Whether the connection on which it was last sent is open.
    pub fn is_connected(&self, connections: &ConnectionTable) -> bool {
        self.connection_id.is_some_and(|connection_id| connections.is_open(connection_id))
    }

    pub fn get_session_id(&self) -> Option<&str> {
        self.payload.as_ref().map(|(address, _)| address.root_id.as_str())
    }

    fn offers_any(&self, keywords: &[&str]) -> bool {
        let Some(UserRequestKind::Permission { options, .. }) = &self.kind else { return false };
        options.iter().flat_map(|option| option.get_aliases()).any(|keyword| keywords.contains(&keyword))
    }
}

impl fmt::Display for RequestRecord {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Some(UserRequestKind::Permission { .. }) => write!(formatter, "the permission request `{}`", self.name),
            Some(UserRequestKind::Question(question)) => write!(formatter, "the question {:?}", question.message),
            None => write!(formatter, "the `{}` request", self.method),
        }
    }
}

#[derive(Default)]
pub(crate) struct RequestLog(Vec<RequestRecord>);

impl RequestLog {
    /// Appends `record`, and returns its index.
    pub fn push(&mut self, record: RequestRecord) -> usize {
        self.0.push(record);
        self.0.len() - 1
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, index: usize) -> Option<&RequestRecord> {
        self.0.get(index)
    }

    /// Marks every request with the JSON-RPC `id` as withdrawn.
    pub fn mark_withdrawn(&mut self, id: &Value) {
        for record in self.0.iter_mut().filter(|record| record.id.as_ref() == Some(id)) {
            record.is_withdrawn = true;
        }
    }

    /// Returns the requests for user input that satisfy `predicate`, from `start_index` on.
    pub(super) fn filter_user_requests(
        &self,
        start_index: usize,
        predicate: impl Fn(&RequestRecord) -> bool,
    ) -> impl Iterator<Item = UserRequest> {
        let records = self.0.iter().enumerate().skip(start_index).filter(move |(_, record)| predicate(record));
        records.filter_map(|(index, record)| {
            Some(UserRequest { index, kind: record.kind.clone()?, name: record.name.clone() })
        })
    }

    /// Counts the requests for user input that satisfy `predicate`.
    pub(super) fn count_user_requests(&self, predicate: impl Fn(&RequestRecord) -> bool) -> usize {
        self.0.iter().filter(|record| record.kind.is_some() && predicate(record)).count()
    }

    /// Returns the index of the request that a step refers to: the latest one called `name`; or without a name, the
    /// latest that offers one of `keywords`, or else the latest.
    ///
    /// If that request was skipped, the step is skipped for the same reason.
    pub(super) fn resolve(&self, name: Option<&str>, keywords: &[&str]) -> PlayResult<usize> {
        let find_latest = |predicate: &dyn Fn(&RequestRecord) -> bool| {
            self.0.iter().rposition(|record| !record.is_internal && predicate(record))
        };
        let index = match name {
            Some(name) => find_latest(&|record| record.name == name),
            None => find_latest(&|record| record.offers_any(keywords)).or_else(|| find_latest(&|_| true)),
        };
        let index = index.ok_or_else(|| {
            PlayError::InvalidScenario("the request that this step refers to was not made".to_owned())
        })?;
        match &self.0[index].skip_reason {
            Some(reason) => Err(PlayError::Skipped(reason.clone())),
            None => Ok(index),
        }
    }
}

impl Index<usize> for RequestLog {
    type Output = RequestRecord;

    fn index(&self, index: usize) -> &RequestRecord {
        &self.0[index]
    }
}

impl IndexMut<usize> for RequestLog {
    fn index_mut(&mut self, index: usize) -> &mut RequestRecord {
        &mut self.0[index]
    }
}
