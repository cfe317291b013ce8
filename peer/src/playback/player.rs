//! Plays one agent step.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use understudy_scenarios::agent::{Failure, StopReason};
use understudy_scenarios::{AgentStep, Need};

use super::expectations::ExpectationEvaluator;
use super::requester::{RequestStep, Requester};
use super::workspace::Workspace;
use super::{PlayError, PlayResult, PlaybackHandle, PlaybackState, TurnId, stream};
use crate::jsonrpc;
use crate::server::{ServerState, dispatch, turns};
use crate::transport::Effect;

/// Whether a step may send its frames.
enum SendDecision {
    Send,
    TurnCancelled,
    NotAdvertised(Need),
}

pub(super) struct StepPlayer<'a> {
    pub handle: &'a Arc<PlaybackHandle>,
    /// Applies to each wait for the client.
    pub timeout: Duration,
}

impl StepPlayer<'_> {
    /// See [`crate::Performance::play`].
    pub async fn play_step(&self, step: &AgentStep) -> PlayResult {
        if let Some(unsupported) = self.handle.get_unsupported_version(&self.handle.lock_state()) {
            return Err(PlayError::InvalidScenario(unsupported.to_string()));
        }
        let needs_session =
            !matches!(step, AgentStep::Session(_) | AgentStep::Streamed | AgentStep::Hurry | AgentStep::Prompted(_));
        if matches!(step, AgentStep::Prompt(_)) || (needs_session && self.handle.get_session_id().is_none()) {
            self.handle.start_next_turn(self.timeout).await?;
        }
        let (session_id, cwd) = self.handle.get_session_id_and_cwd().unwrap_or_default();
        let step = self
            .handle
            .log
            .nonce
            .bind(step, &cwd, &session_id)
            .map_err(|error| PlayError::InvalidScenario(error.to_string()))?;
        self.execute_step(&step, &session_id).await?;
        if needs_session && !step.is_assertion() && !matches!(*step, AgentStep::Prompt(_)) {
            self.handle.flush(&session_id, self.timeout).await?;
        }
        Ok(())
    }

    /// Ends the current session's open turn, if it has one, after its background streams have completed.
    pub async fn end_turn(&self, outcome: Result<StopReason, Failure>) {
        let Some(session_id) = self.handle.get_session_id() else { return };
        stream::wait_for_streams(self.handle, Some(&session_id)).await;
        let mut state = self.handle.lock_state();
        if let Some(index) = state.playbacks[self.handle.id].find_open_turn() {
            turns::end_turn(&mut state, TurnId { playback_id: self.handle.id, index }, outcome);
        }
    }

    async fn execute_step(&self, step: &AgentStep, session_id: &str) -> PlayResult {
        let Self { handle, timeout } = *self;
        let evaluator = ExpectationEvaluator { handle, timeout };
        let requester = Requester { handle };
        let workspace = Workspace { handle, timeout };
        match step {
            AgentStep::Say(_)
            | AgentStep::Think(_)
            | AgentStep::User(_)
            | AgentStep::Tool(_)
            | AgentStep::Plan(_)
            | AgentStep::Commands(_)
            | AgentStep::Mode(_)
            | AgentStep::Options(_)
            | AgentStep::Info(_)
            | AgentStep::Usage(_)
            | AgentStep::Notice(_)
            | AgentStep::Compaction(_)
            | AgentStep::Subagent(_)
            | AgentStep::Message(_)
            | AgentStep::Update(_) => self.send_if_allowed(step, stream::send_updates(handle, step, timeout)).await?,

            AgentStep::Permission(permission) => self.send_request(step, RequestStep::Permission(permission)).await?,
            AgentStep::Question(question) => self.send_request(step, RequestStep::Question(question)).await?,
            AgentStep::Request(call) => self.send_request(step, RequestStep::Raw(call)).await?,
            AgentStep::Withdraw(target) => {
                self.send_if_allowed(step, async { requester.withdraw_request(target) }).await?
            }
            AgentStep::Visited(target) => {
                self.send_if_allowed(step, async { requester.complete_question(target) }).await?
            }

            AgentStep::ReadFile(read) => self.send_if_allowed(step, workspace.read_file(read)).await?,
            AgentStep::WriteFile(write) => self.send_if_allowed(step, workspace.write_file(write)).await?,
            AgentStep::Terminal(terminal) => self.send_if_allowed(step, workspace.run_terminal(terminal)).await?,

            AgentStep::Notify(call) => {
                let frame = jsonrpc::format_call(None, &call.method, call.params.as_ref().unwrap_or_default());
                self.send_raw_frame(step, session_id, frame).await?;
            }
            AgentStep::Raw(Value::String(text)) => self.send_raw_frame(step, session_id, text.clone()).await?,
            AgentStep::Raw(value) => self.send_raw_frame(step, session_id, value.to_string()).await?,

            AgentStep::Prompt(expected) => evaluator.expect_current_prompt(expected).await?,
            AgentStep::Prompted(expected) => evaluator.expect_latest_prompt(expected).await?,
            AgentStep::Answered(expected) => evaluator.expect_answer(expected).await?,
            AgentStep::Unanswered(expected) => evaluator.expect_no_answer(expected).await?,
            AgentStep::Cancelled => evaluator.expect_cancellation().await?,
            AgentStep::Received(expected) => evaluator.expect_call(expected).await?,

            AgentStep::End(end) if end.again => self.repeat_turn_end()?,
            AgentStep::End(end) => self.end_turn(Ok(end.reason)).await,
            AgentStep::Fail(failure) => self.end_turn(Err(failure.0.clone())).await,
            AgentStep::Session(name) => handle.with_playback(|playback| playback.slots.select(name)),
            AgentStep::Streamed => stream::wait_for_streams(handle, None).await,
            AgentStep::Hurry => stream::finish_streams_unpaced(handle).await,
            AgentStep::Pause(duration) => {
                handle.wait_until(handle.scale_duration(Some(*duration)), is_current_turn_cancelled).await;
            }

            AgentStep::Stall(duration) => {
                self.stall_connection(session_id, handle.scale_duration(Some(*duration))).await
            }
            AgentStep::Stderr(line) => handle.send_effect(session_id, Effect::Stderr(line.clone()))?,
            AgentStep::Disconnect => self.close_connection(session_id, Effect::Close).await?,
            AgentStep::Exit(code) => self.close_connection(session_id, Effect::Exit(*code)).await?,
        }
        Ok(())
    }

    /// Waits for the client to reconnect if necessary, and decides whether `step` may be sent.
    async fn prepare_to_send(&self, step: &AgentStep) -> PlayResult<SendDecision> {
        if self.handle.with_playback(|playback| is_current_turn_cancelled(playback)) {
            return Ok(SendDecision::TurnCancelled);
        }
        // A background stream continues without a connection, and its updates are replayed later.
        if !matches!(step, AgentStep::Say(say) if say.background) {
            let session_id = self.handle.get_session_id().ok_or_else(PlayError::disconnected)?;
            let find_connection = |state: &mut ServerState| state.get_session_connection(&session_id).map(drop);
            self.handle.wait_for_value(self.timeout, find_connection).await.ok_or_else(PlayError::disconnected)?;
        }
        let is_subagent = self.handle.with_playback(|playback| {
            // A skipped subagent gets a slot too, so that the steps played as that subagent are also skipped.
            if let AgentStep::Subagent(subagent) = step {
                playback.slots.bind_subagent(&subagent.id);
            }
            playback.slots.get_current().encoder.is_subagent()
        });
        let mut needs = is_subagent.then_some(Need::Subagents).into_iter().chain(step.get_required_capability());
        let missing = needs.find(|need| !self.handle.get_client().is_some_and(|client| client.advertises(*need)));
        Ok(missing.map_or(SendDecision::Send, SendDecision::NotAdvertised))
    }

    /// Awaits `send`, unless the turn was cancelled or the client lacks a capability that `step` needs.
    async fn send_if_allowed(&self, step: &AgentStep, send: impl Future<Output = PlayResult>) -> PlayResult {
        match self.prepare_to_send(step).await? {
            SendDecision::Send => send.await,
            SendDecision::TurnCancelled => Ok(()),
            SendDecision::NotAdvertised(need) => Err(PlayError::Skipped(describe_missing_need(need))),
        }
    }

    /// As [`Self::send_if_allowed`], but records a request that is not sent, so that later steps about it are skipped.
    async fn send_request(&self, step: &AgentStep, request: RequestStep<'_>) -> PlayResult {
        let requester = Requester { handle: self.handle };
        match self.prepare_to_send(step).await? {
            SendDecision::Send => requester.send_step_request(request),
            SendDecision::TurnCancelled => {
                requester.record_skipped_request(request, "the turn was cancelled first".to_owned());
                Ok(())
            }
            SendDecision::NotAdvertised(need) => {
                requester.record_skipped_request(request, describe_missing_need(need));
                Err(PlayError::Skipped(describe_missing_need(need)))
            }
        }
    }

    async fn send_raw_frame(&self, step: &AgentStep, session_id: &str, frame: String) -> PlayResult {
        let send = async {
            {
                let ServerState { sessions, connections, .. } = &mut *self.handle.lock_state();
                if let Some(connection) = sessions.get_connection_id(session_id).and_then(|id| connections.get_mut(id))
                {
                    connection.sent_requests.allow_unmatched_responses();
                }
            }
            self.handle.send_effect(session_id, Effect::Line(frame.into()))
        };
        self.send_if_allowed(step, send).await
    }

    fn repeat_turn_end(&self) -> PlayResult {
        let was_sent = turns::send_last_turn_end(&self.handle.lock_state(), self.handle.id);
        if was_sent { Ok(()) } else { Err(PlayError::InvalidScenario("no turn has ended yet".to_owned())) }
    }

    async fn stall_connection(&self, session_id: &str, duration: Duration) {
        let is_stalled = dispatch::stall_connection(&mut self.handle.lock_state(), self.handle.id, session_id);
        if is_stalled {
            self.handle.wait_until(duration, |_| false).await;
            dispatch::resume_stalled_connection(&mut self.handle.lock_state(), self.handle.id);
        }
    }

    /// Removes the connection as soon as `effect` is written, so that the next step cannot queue a frame behind it.
    async fn close_connection(&self, session_id: &str, effect: Effect) -> PlayResult {
        let connection_id = self.handle.lock_state().sessions.get_connection_id(session_id);
        self.handle.send_effect(session_id, effect)?;
        self.handle.flush(session_id, self.timeout).await?;
        if let Some(connection_id) = connection_id {
            self.handle.lock_state().remove_connection(connection_id);
        }
        Ok(())
    }
}

pub(super) fn is_current_turn_cancelled(playback: &PlaybackState) -> bool {
    playback.is_output_cancelled(playback.slots.get_current().turn_index)
}

fn describe_missing_need(need: Need) -> String {
    format!("the client does not advertise `{}`", need.capability())
}
