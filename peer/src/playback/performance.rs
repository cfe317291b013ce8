//! The public interface of a playback.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use understudy_scenarios::page::Attend;
use understudy_scenarios::{AgentStep, Branch, Need, Step, StepKind};

use super::expectations::ExpectationEvaluator;
use super::player::StepPlayer;
use super::policy::PermissionPolicy;
use super::requester::Requester;
use super::{PlayError, PlaybackHandle, PlaybackId, RequestRecord, TurnState, UserRequest};
use crate::protocol::DEFAULT_CODEC;
use crate::{AgentFrame, AgentMessage, Answer, ClientInfo, Hub, LastFrame, MarkerWrite, Prompt, Role};

/// One playback of a scenario instance. Dropping it finishes the playback.
///
/// It receives a prompt that contains one of its markers, that it has [claimed](Performance::claim), or that is in a
/// session already bound to it.
pub struct Performance {
    pub(super) handle: Arc<PlaybackHandle>,
}

impl Performance {
    pub(crate) fn new(hub: Hub, playback_id: PlaybackId) -> Self {
        Self { handle: Arc::new(PlaybackHandle::new(hub, playback_id)) }
    }

    /// Plays `step`, and returns when its frames have been written. `timeout` applies to each wait for the client.
    ///
    /// Before it sends, a step waits for a prompt if the current session has had none, and for the client to reconnect
    /// if its connection has closed. After a cancellation, steps send nothing until the next prompt is started.
    pub async fn play(&self, step: &AgentStep, timeout: Duration) -> Result<(), PlayError> {
        StepPlayer { handle: &self.handle, timeout }.play_step(step).await
    }

    /// Waits for the answer or first prompt that `branch` depends on, and returns the steps of the matching case.
    pub async fn select_branch<'a>(&self, branch: &'a Branch, timeout: Duration) -> Result<&'a [Step], PlayError> {
        ExpectationEvaluator { handle: &self.handle, timeout }.select_branch(branch).await
    }

    /// Fills in `{{CWD}}` and `{{SESSION}}` in a page step, if a session is bound. [`Performance::play`] does this for
    /// agent steps.
    pub fn bind_variables(&self, step: &Step) -> Step {
        let mut step = step.clone();
        if let Some((session_id, cwd)) = self.get_session()
            && !matches!(step.kind, StepKind::Flow(_))
            && let Ok(Cow::Owned(bound)) = self.handle.log.nonce.bind(&step.kind, &cwd, &session_id)
        {
            step.kind = bound;
        }
        step
    }

    /// Withdraws open requests, ends open turns as cancelled, and waits at most `timeout` for each session's frames to
    /// be written.
    ///
    /// The playback then receives no more prompts, but can still be queried.
    pub async fn finish(&self, timeout: Duration) {
        self.handle.lock_state().finish_playback(self.handle.id);
        for session_id in self.handle.with_playback(|playback| playback.session_ids.clone()) {
            _ = self.handle.flush(&session_id, timeout).await;
        }
    }

    /// Claims the next prompt that contains `text`, with or without a marker. Call it before the prompt is sent.
    ///
    /// An empty `text` claims the next prompt that belongs to no other playback.
    pub fn claim(&self, text: &str) {
        self.handle.lock_state().router.insert_claim(self.handle.id, text);
    }

    /// Waits for a prompt that has not been started, starts its turn, and binds the current session name to it.
    pub async fn next_prompt(&self, timeout: Duration) -> Result<Prompt, PlayError> {
        self.handle.start_next_turn(timeout).await
    }

    /// Waits until `count` prompts have been received, started or not. Returns `false` if `timeout` elapses first.
    pub async fn wait_for_prompt_count(&self, count: usize, timeout: Duration) -> bool {
        self.handle.wait_until(timeout, |playback| playback.turns.len() >= count).await
    }

    /// Returns every prompt received, started or not.
    pub fn get_prompts(&self) -> Vec<Prompt> {
        self.handle.with_playback(|playback| playback.turns.iter().map(|turn| turn.prompt.clone()).collect())
    }

    /// Returns the number of received prompts that [`Performance::next_prompt`] has not started.
    pub fn count_waiting_prompts(&self) -> usize {
        self.handle.with_playback(|playback| playback.turns.get_waiting_count())
    }

    /// Returns the id and working directory of the current session, if it is bound.
    pub fn get_session(&self) -> Option<(String, String)> {
        self.handle.get_session_id_and_cwd()
    }

    /// Returns the client on the current session's connection, or else the client of the most recent handshake.
    pub fn get_client(&self) -> Option<ClientInfo> {
        self.handle.get_client()
    }

    /// Whether [`Performance::client`] advertises `need`, or `None` if there is no client.
    pub fn advertises(&self, need: Need) -> Option<bool> {
        Some(self.get_client()?.advertises(need))
    }

    /// Whether the relay of the current session disconnected although its input had not been closed.
    pub fn agent_was_killed(&self) -> bool {
        let connection_id = self.handle.with_session(|_, session| session.get_connection_id());
        matches!(connection_id, Ok(Some(id)) if self.handle.hub.get_relays().was_killed(id))
    }

    /// Whether the current session has a started turn that has not ended.
    pub fn is_turn_open(&self) -> bool {
        self.handle.with_playback(|playback| playback.find_open_turn().is_some())
    }

    /// Whether the client cancelled the current session's most recently started turn.
    pub fn was_cancelled(&self) -> bool {
        self.handle.with_playback(|playback| {
            playback.get_current_turn().is_some_and(|turn| turn.state == TurnState::Cancelled)
        })
    }

    /// Whether a stream is running in the background.
    pub fn is_streaming(&self) -> bool {
        self.handle.with_playback(|playback| playback.slots.is_streaming(None))
    }

    /// Returns the open permission requests and questions, oldest first.
    pub fn get_open_requests(&self) -> Vec<UserRequest> {
        self.handle
            .with_playback(|playback| playback.requests.filter_user_requests(0, RequestRecord::is_open).collect())
    }

    /// Waits for the first answer to the request whose [`UserRequest::index`] is `index`.
    pub async fn wait_for_answer(&self, index: usize, timeout: Duration) -> Result<Answer, PlayError> {
        Requester { handle: &self.handle }.wait_for_answer(index, timeout).await
    }

    /// Waits for the first request for user input, answered or not, whose index is greater than `after`. Returns `None`
    /// when the turn has ended and no answered request remains.
    ///
    /// Fails if `timeout` elapses, the connection closes, or it negotiated an unsupported version of ACP.
    pub async fn next_request(
        &self,
        after: Option<usize>,
        timeout: Duration,
    ) -> Result<Option<UserRequest>, PlayError> {
        Requester { handle: &self.handle }.wait_for_user_request(after.map_or(0, |index| index + 1), timeout).await
    }

    /// Sets which of a real agent's tool calls may be approved. Initially none may.
    pub fn set_policy(&self, policy: &Attend) {
        self.handle.with_playback(|playback| playback.policy = PermissionPolicy::new(policy));
    }

    /// Whether the policy covers `request`.
    pub fn allows(&self, request: &UserRequest) -> bool {
        self.handle.with_playback(|playback| {
            playback.requests.get(request.index).is_some_and(|record| playback.policy.allows_request(record))
        })
    }

    /// Returns each written occurrence of a marker, in order, from `start_index` on. Replays are excluded.
    pub fn get_marker_writes(&self, start_index: usize) -> Vec<MarkerWrite> {
        self.handle.log.get_marks(start_index)
    }

    /// Describes the most recently written frame.
    pub fn get_last_frame(&self) -> LastFrame {
        self.handle.log.get_last_frame()
    }

    /// Returns the concatenated text of the reply chunks written so far.
    pub fn get_reply_text(&self) -> String {
        let mut reply = String::new();
        for frame in self.decode_frames(0) {
            if let AgentMessage::Chunk { role: Role::Agent, text: Some(text), .. } = frame.message {
                reply += &text;
            }
        }
        reply
    }

    /// Returns every string in every frame written so far, joined by newlines: chunks, titles, labels, inputs and ids.
    pub fn get_sent_text(&self) -> String {
        let parse_frame = |frame: &str| serde_json::from_str(frame).unwrap_or_else(|_| Value::from(frame));
        let frames = Value::from_iter(self.handle.log.get_frames(0).iter().map(|(_, frame)| parse_frame(frame)));
        let mut strings = Vec::new();
        collect_strings(&frames, &mut strings);
        strings.join("\n")
    }

    /// Returns the agent's frames from `start_index` on, decoded independently of the protocol version.
    ///
    /// It first waits at most `timeout` for the current session's queued frames to be written.
    pub async fn read_agent_frames(&self, start_index: usize, timeout: Duration) -> Vec<AgentFrame> {
        self.flush_current_session(timeout).await;
        self.decode_frames(start_index).collect()
    }

    async fn flush_current_session(&self, timeout: Duration) {
        if let Some(session_id) = self.handle.get_session_id() {
            _ = self.handle.flush(&session_id, timeout).await;
        }
    }

    fn decode_frames(&self, start_index: usize) -> impl Iterator<Item = AgentFrame> {
        let codec = self.handle.with_session(|_, session| session.codec).unwrap_or(DEFAULT_CODEC);
        let frames = self.handle.log.get_frames(start_index).into_iter();
        frames.map(move |(written_at, frame)| AgentFrame::decode(codec, &frame, written_at))
    }
}

impl Drop for Performance {
    fn drop(&mut self) {
        self.handle.lock_state().finish_playback(self.handle.id);
    }
}

fn collect_strings<'a>(value: &'a Value, strings: &mut Vec<&'a str>) {
    match value {
        Value::String(string) => strings.push(string),
        Value::Array(items) => items.iter().for_each(|item| collect_strings(item, strings)),
        Value::Object(fields) => fields.values().for_each(|field| collect_strings(field, strings)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
