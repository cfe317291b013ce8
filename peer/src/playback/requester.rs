//! Makes requests of the client, and waits for their answers.

use std::time::Duration;

use understudy_scenarios::agent::{Call, Permission, Question, RequestRef};

use super::player::is_current_turn_cancelled;
use super::update_encoder::UpdateEncoder;
use super::{PlayError, PlayResult, PlaybackHandle, PlaybackState, RequestRecord, UserRequest};
use crate::protocol::{AgentNotification, AgentRequest};
use crate::server::{ServerState, Session, requests};
use crate::{Answer, UserRequestKind};

/// A step that sends a request and does not wait for its response.
#[derive(Clone, Copy)]
pub(super) enum RequestStep<'a> {
    Permission(&'a Permission),
    Question(&'a Question),
    Raw(&'a Call),
}

impl RequestStep<'_> {
    /// Creates the parts of the record that do not depend on a session.
    fn create_record(self) -> RequestRecord {
        let (name, id, kind) = match self {
            Self::Permission(Permission { name, tool, options, request_id, .. }) => {
                let kind =
                    UserRequestKind::Permission { tool: tool.id.clone(), title: None, options: options.0.clone() };
                (name.as_ref().or(Some(&tool.id)), request_id, Some(kind))
            }
            Self::Question(question) => (
                question.name.as_ref(),
                &question.request_id,
                Some(UserRequestKind::Question(Box::new(question.clone()))),
            ),
            Self::Raw(call) => (call.name.as_ref().or(Some(&call.method)), &call.request_id, None),
        };
        RequestRecord { name: name.cloned().unwrap_or_default(), id: id.clone(), kind, ..RequestRecord::default() }
    }

    /// Creates the request, and adds the fields of its tool call to `record`.
    fn create_request(
        self,
        record: &mut RequestRecord,
        encoder: &mut UpdateEncoder,
        session: &mut Session,
    ) -> AgentRequest {
        match self {
            Self::Permission(permission) => {
                let complete_tool = encoder.complete_tool(&permission.tool);
                record.tool_kind = complete_tool.kind;
                if let Some(UserRequestKind::Permission { title, .. }) = &mut record.kind {
                    title.clone_from(&complete_tool.title);
                }
                AgentRequest::Permission {
                    tool_call_id: encoder.resolve_tool_id(&permission.tool.id, session),
                    tool: Box::new(if permission.bare { permission.tool.0.clone() } else { complete_tool }),
                    options: permission.options.0.clone(),
                }
            }
            Self::Question(question) => AgentRequest::Question {
                question: Box::new(question.clone()),
                tool_call_id: question.tool.as_ref().map(|id| encoder.resolve_tool_id(id, session)),
                completion_id: question.url.as_ref().map(|_| format!("question-{:016x}", fastrand::u64(..))),
            },
            Self::Raw(call) => {
                AgentRequest::Raw { method: call.method.clone(), params: call.params.clone().unwrap_or_default() }
            }
        }
    }
}

pub(super) struct Requester<'a> {
    pub handle: &'a PlaybackHandle,
}

impl Requester<'_> {
    pub fn send_step_request(&self, step: RequestStep) -> PlayResult {
        let mut record = step.create_record();
        let request =
            self.handle.with_session(|slot, session| step.create_request(&mut record, &mut slot.encoder, session))?;
        self.send_request(record, request).map(drop)
    }

    /// Sends `request` in the current session, and returns its index.
    pub fn send_request(&self, record: RequestRecord, request: AgentRequest) -> PlayResult<usize> {
        let address = self.handle.with_session(|slot, session| slot.encoder.get_address(&session.id))?;
        let mut state = self.handle.lock_state();
        let record = RequestRecord { payload: Some((address, request)), ..record };
        let index = state.playbacks[self.handle.id].requests.push(record);
        requests::send_request(&mut state, self.handle.id, index);
        Ok(index)
    }

    pub fn record_skipped_request(&self, step: RequestStep, reason: String) {
        let record = RequestRecord { skip_reason: Some(reason), ..step.create_record() };
        self.handle.with_playback(|playback| playback.requests.push(record));
    }

    pub fn withdraw_request(&self, target: &RequestRef) -> PlayResult {
        let mut state = self.handle.lock_state();
        let index = state.playbacks[self.handle.id].requests.resolve(target.request.as_deref(), &[])?;
        requests::withdraw_request(&mut state, self.handle.id, index);
        Ok(())
    }

    /// Notifies the client that the URL of the question `target` has been visited.
    pub fn complete_question(&self, target: &RequestRef) -> PlayResult {
        let state = self.handle.lock_state();
        let log = &state.playbacks[self.handle.id].requests;
        let index = log.resolve(target.request.as_deref(), &[])?;
        let Some((_, AgentRequest::Question { completion_id: Some(completion_id), .. })) = &log[index].payload else {
            return Err(PlayError::InvalidScenario("`visited` must follow a question with a `url`".to_owned()));
        };
        requests::notify_recipient(
            &state,
            self.handle.id,
            index,
            AgentNotification::QuestionCompleted { completion_id },
        );
        Ok(())
    }

    /// Waits for the first answer to the request `index`.
    pub async fn wait_for_answer(&self, index: usize, timeout: Duration) -> PlayResult<Answer> {
        let get_answer =
            |state: &mut ServerState| state.playbacks[self.handle.id].requests.get(index)?.answers.first().cloned();
        let answer = self.handle.wait_for_value(timeout, get_answer).await;
        answer.ok_or_else(|| self.create_no_answer_error(index, "an answer"))
    }

    /// Waits until `count` requests for user input have been answered, none is open, or the turn is cancelled.
    pub async fn wait_for_answer_count(&self, count: usize, timeout: Duration) -> PlayResult {
        let is_complete = |playback: &PlaybackState| {
            is_current_turn_cancelled(playback)
                || playback.requests.count_user_requests(RequestRecord::is_open) == 0
                || playback.requests.count_user_requests(RequestRecord::is_answered) >= count
        };
        if self.handle.wait_until(timeout, is_complete).await {
            Ok(())
        } else {
            Err(PlayError::nothing_received("an answer"))
        }
    }

    /// See [`crate::Performance::next_request`].
    pub async fn wait_for_user_request(
        &self,
        start_index: usize,
        timeout: Duration,
    ) -> PlayResult<Option<UserRequest>> {
        let find_request = |state: &mut ServerState| {
            if let Some(unsupported) = self.handle.get_unsupported_version(state) {
                return Some(Err(PlayError::Disconnected(unsupported.to_string())));
            }
            let playback = &state.playbacks[self.handle.id];
            let open_turn = playback.find_open_turn();
            if open_turn.is_some_and(|index| !state.connections.is_open(playback.turns[index].connection_id)) {
                return Some(Err(PlayError::Disconnected("the agent or its connection ended first".to_owned())));
            }
            let is_relevant =
                |record: &RequestRecord| !record.is_withdrawn && (open_turn.is_some() || record.is_answered());
            let request = playback.requests.filter_user_requests(start_index, is_relevant).next();
            (request.is_some() || open_turn.is_none()).then_some(Ok(request))
        };
        let result = self.handle.wait_for_value(timeout, find_request).await;
        result.unwrap_or_else(|| Err(PlayError::Disconnected("it is still running".to_owned())))
    }

    /// Creates the error for a request that got no answer. `expected` is a noun phrase, such as "an answer".
    pub fn create_no_answer_error(&self, index: usize, expected: &str) -> PlayError {
        let state = self.handle.lock_state();
        match state.playbacks[self.handle.id].requests.get(index) {
            None => PlayError::InvalidScenario(format!("there is no request with index {index}")),
            Some(record) if !record.is_connected(&state.connections) => PlayError::disconnected(),
            Some(record) => PlayError::nothing_received(format!("{expected} to {record}")),
        }
    }

    /// Creates the error for a request that got other answers than `expected`, a phrase such as "no answer to".
    pub fn create_wrong_answer_error(&self, index: usize, expected: &str) -> PlayError {
        self.handle.with_playback(|playback| {
            let record = &playback.requests[index];
            PlayError::unmet(format!("{expected} {record}"), &record.answers)
        })
    }
}
