//! Evaluates expectations on what the client sends, and selects the case of a `branch`.

use std::time::Duration;

use serde_json::Value;
use understudy_scenarios::agent::{Answered, Prompted, Received, Unanswered};
use understudy_scenarios::{Branch, Step};

use super::requester::Requester;
use super::{PlayError, PlayResult, PlaybackHandle, PlaybackState, TurnState};
use crate::jsonrpc::Call;
use crate::server::ServerState;
use crate::{Answer, Prompt};

/// The keyword in `answered` and `branch` for a request whose connection closed.
const DISCONNECTED: &str = "disconnected";

/// What happened to a request.
enum RequestOutcome {
    Answered(Answer),
    Disconnected,
}

pub(super) struct ExpectationEvaluator<'a> {
    pub handle: &'a PlaybackHandle,
    /// Applies to each wait for the client.
    pub timeout: Duration,
}

impl ExpectationEvaluator<'_> {
    /// See [`crate::Performance::select_branch`].
    pub async fn select_branch<'a>(&self, branch: &'a Branch) -> PlayResult<&'a [Step]> {
        let case = if branch.answer.is_empty() {
            if self.handle.get_session_id_and_cwd().is_none() {
                self.handle.start_next_turn(self.timeout).await?;
            }
            let prompt = self.get_current_prompt().map(|prompt| prompt.text.to_lowercase());
            prompt.and_then(|prompt| branch.prompt.iter().find(|(text, _)| prompt.contains(&text.to_lowercase())))
        } else {
            let keywords: Vec<_> = branch.answer.keys().map(String::as_str).collect();
            let index = self.resolve_request(branch.request.as_deref(), &keywords)?;
            let outcome = self.wait_for_outcome(index, &keywords).await?;
            branch.answer.iter().find(|(keyword, _)| match &outcome {
                RequestOutcome::Answered(answer) => answer.matches_keyword(keyword),
                RequestOutcome::Disconnected => *keyword == DISCONNECTED,
            })
        };
        Ok(case.map_or(&branch.otherwise, |(_, steps)| steps))
    }

    /// Evaluates the prompt of the turn that has just been started.
    pub async fn expect_current_prompt(&self, expected: &Prompted) -> PlayResult {
        self.evaluate_prompt(self.get_current_prompt(), expected).await
    }

    /// Waits until the most recent prompt, started or not, matches `expected`.
    pub async fn expect_latest_prompt(&self, expected: &Prompted) -> PlayResult {
        if expected.count.is_some() && expected.contains.is_empty() && expected.equals.is_none() {
            return self.expect_prompt_count(expected).await;
        }
        let get_latest = |playback: &PlaybackState| playback.turns.iter().next_back().map(|turn| turn.prompt.clone());
        let is_match =
            |playback: &PlaybackState| get_latest(playback).is_some_and(|prompt| matches_prompt(&prompt, expected));
        self.handle.wait_until(self.timeout, is_match).await;
        self.evaluate_prompt(self.handle.with_playback(|playback| get_latest(playback)), expected).await
    }

    pub async fn expect_answer(&self, expected: &Answered) -> PlayResult {
        let keywords: Vec<_> = expected.with.iter().map(String::as_str).collect();
        let index = self.resolve_request(expected.request.as_deref(), &keywords)?;
        let RequestOutcome::Answered(answer) = self.wait_for_outcome(index, &keywords).await? else { return Ok(()) };
        let requester = Requester { handle: self.handle };
        if !matches_answer(&answer, expected) {
            return Err(
                requester.create_wrong_answer_error(index, &format!("{} to", describe_answer(expected, &keywords)))
            );
        }
        let count_answers = |state: &mut ServerState| state.playbacks[self.handle.id].requests[index].answers.len();
        if !self.wait_for_exact_count(1, expected.watch, count_answers).await {
            return Err(requester.create_wrong_answer_error(index, "only one answer to"));
        }
        Ok(())
    }

    pub async fn expect_no_answer(&self, expected: &Unanswered) -> PlayResult {
        let index = self.resolve_request(expected.request.as_deref(), &[])?;
        let get_outcome = |state: &mut ServerState| {
            let record = &state.playbacks[self.handle.id].requests[index];
            let answer = record.answers.first().cloned().map(RequestOutcome::Answered);
            answer.or((!record.is_connected(&state.connections)).then_some(RequestOutcome::Disconnected))
        };
        match self.handle.wait_for_value(self.handle.scale_duration(expected.watch), get_outcome).await {
            None => Ok(()),
            Some(RequestOutcome::Answered(_)) => {
                Err(Requester { handle: self.handle }.create_wrong_answer_error(index, "no answer to"))
            }
            Some(RequestOutcome::Disconnected) => Err(PlayError::disconnected()),
        }
    }

    pub async fn expect_cancellation(&self) -> PlayResult {
        let is_cancelled = |playback: &PlaybackState| {
            playback.get_current_turn().is_some_and(|turn| turn.state == TurnState::Cancelled)
        };
        if self.handle.wait_until(self.timeout, is_cancelled).await {
            return Ok(());
        }
        let method = self.handle.with_session(|_, session| session.codec.get_cancel_method())?;
        Err(self.create_call_error(method, " during the turn"))
    }

    pub async fn expect_call(&self, expected: &Received) -> PlayResult {
        let is_match = |call: &&Call| {
            call.method == expected.method
                && expected.params.as_ref().is_none_or(|subset| includes_fields(&call.params, subset))
        };
        let count_calls = |state: &mut ServerState| self.watch_calls(state).filter(is_match).count();
        let is_met = match expected.count {
            Some(count) => self.wait_for_exact_count(count, expected.watch, count_calls).await,
            None => self.wait_for_count(1, self.timeout, count_calls).await,
        };
        if is_met {
            return Ok(());
        }
        let params = expected.params.as_ref().map(|params| format!(" with {params}")).unwrap_or_default();
        let count = expected.count.map(|count| format!(" exactly {count} time(s)")).unwrap_or_default();
        Err(self.create_call_error(&expected.method, &(params + &count)))
    }

    fn get_current_prompt(&self) -> Option<Prompt> {
        self.handle.with_playback(|playback| Some(playback.get_current_turn()?.prompt.clone()))
    }

    async fn evaluate_prompt(&self, prompt: Option<Prompt>, expected: &Prompted) -> PlayResult {
        let prompt = prompt.ok_or_else(|| PlayError::nothing_received("a prompt"))?;
        if matches_prompt(&prompt, expected) {
            return self.expect_prompt_count(expected).await;
        }
        let contains = expected.contains.iter().map(|text| format!("contains {text:?}"));
        let conditions: Vec<_> = contains.chain(expected.equals.iter().map(|text| format!("is {text:?}"))).collect();
        Err(self.create_prompt_error(format!("a prompt that {}", conditions.join(" and "))))
    }

    async fn expect_prompt_count(&self, expected: &Prompted) -> PlayResult {
        let Some(count) = expected.count else { return Ok(()) };
        if self.wait_for_exact_count(count, expected.watch, |state| state.playbacks[self.handle.id].turns.len()).await {
            return Ok(());
        }
        Err(self.create_prompt_error(format!("exactly {count} prompt(s)")))
    }

    fn create_prompt_error(&self, expected: String) -> PlayError {
        self.handle.with_playback(|playback| {
            PlayError::unmet(expected, playback.turns.iter().map(|turn| format!("{:?}", turn.prompt.text)))
        })
    }

    fn resolve_request(&self, name: Option<&str>, keywords: &[&str]) -> PlayResult<usize> {
        self.handle.with_playback(|playback| playback.requests.resolve(name, keywords))
    }

    /// Waits for the first answer to the request `index`, or for a lost connection if `keywords` accepts that.
    async fn wait_for_outcome(&self, index: usize, keywords: &[&str]) -> PlayResult<RequestOutcome> {
        let get_outcome = |state: &mut ServerState| {
            let record = &state.playbacks[self.handle.id].requests[index];
            if record.has_lost_connection && keywords.contains(&DISCONNECTED) {
                return Some(RequestOutcome::Disconnected);
            }
            record.answers.first().cloned().map(RequestOutcome::Answered)
        };
        let outcome = self.handle.wait_for_value(self.timeout, get_outcome).await;
        outcome.ok_or_else(|| {
            Requester { handle: self.handle }.create_no_answer_error(index, &describe_keywords(keywords))
        })
    }

    /// Waits until `get_count` returns at least `count`. Returns `false` if `timeout` elapses first.
    async fn wait_for_count(
        &self,
        count: usize,
        timeout: Duration,
        get_count: impl Fn(&mut ServerState) -> usize,
    ) -> bool {
        self.handle.wait_for_value(timeout, |state| (get_count(state) >= count).then_some(())).await.is_some()
    }

    /// Returns whether `get_count` reaches `count`, and then does not exceed it for `watch_duration`.
    async fn wait_for_exact_count(
        &self,
        count: usize,
        watch_duration: Option<understudy_scenarios::Duration>,
        get_count: impl Fn(&mut ServerState) -> usize,
    ) -> bool {
        self.wait_for_count(count, self.timeout, &get_count).await
            && !self
                .wait_for_count(count.saturating_add(1), self.handle.scale_duration(watch_duration), &get_count)
                .await
    }

    /// Returns the calls without a session on the current session's connection, followed by the session's own calls.
    /// The playback is notified of the connection's next call.
    fn watch_calls<'a>(&self, state: &'a mut ServerState) -> impl Iterator<Item = &'a Call> + use<'a> {
        let session_id = state.playbacks[self.handle.id].slots.get_current().session_id.as_ref();
        let session = session_id.and_then(|id| state.sessions.get(id));
        let connection = session.and_then(|session| state.connections.get_mut(session.get_connection_id()?));
        let connection_calls = connection.map(|connection| {
            connection.call_watchers.insert(self.handle.id);
            &connection.calls
        });
        connection_calls.into_iter().chain(session.map(|session| &session.calls)).flatten()
    }

    /// Creates the error for a missing call of `method`. It lists the calls received, with the parameters of those of
    /// `method`.
    fn create_call_error(&self, method: &str, qualifier: &str) -> PlayError {
        let session_id = self.handle.get_session_id();
        let mut state = self.handle.lock_state();
        if session_id.is_none_or(|id| state.get_session_connection(&id).is_none()) {
            return PlayError::disconnected();
        }
        let describe_call = |call: &Call| {
            if call.method == method {
                format!("`{method}` with {}", call.params)
            } else {
                format!("`{}`", call.method)
            }
        };
        PlayError::unmet(format!("`{method}`{qualifier}"), self.watch_calls(&mut state).map(describe_call))
    }
}

fn matches_prompt(prompt: &Prompt, expected: &Prompted) -> bool {
    expected.contains.iter().all(|text| prompt.text.contains(text))
        && expected.equals.as_ref().is_none_or(|text| prompt.text_blocks.contains(text))
}

fn matches_answer(answer: &Answer, expected: &Answered) -> bool {
    let matches_kind = match expected.error {
        Some(code) => matches!(answer, Answer::Error(error) if error["code"] == code),
        None if expected.with.is_empty() => !matches!(answer, Answer::Error(_)),
        None => expected.with.iter().any(|keyword| answer.matches_keyword(keyword)),
    };
    let Answer::Action { content, .. } = answer else {
        return matches_kind && expected.content.is_none() && expected.includes.is_none();
    };
    matches_kind
        && expected
            .content
            .as_ref()
            .is_none_or(|values| has_form_values(content, values) && has_form_values(values, content))
        && expected.includes.as_ref().is_none_or(|values| has_form_values(content, values))
}

fn describe_answer(expected: &Answered, keywords: &[&str]) -> String {
    let mut description =
        expected.error.map_or_else(|| describe_keywords(keywords), |code| format!("the error {code}"));
    if let Some(values) = &expected.content {
        description += &format!(" with {values}");
    }
    if let Some(values) = &expected.includes {
        description += &format!(" with at least {values}");
    }
    description
}

fn describe_keywords(keywords: &[&str]) -> String {
    let quoted: Vec<_> = keywords.iter().map(|keyword| format!("{keyword:?}")).collect();
    if quoted.is_empty() { "an answer".to_owned() } else { format!("the answer {}", quoted.join(" or ")) }
}

/// Whether `actual` has every field of `subset`, recursively through objects.
fn includes_fields(actual: &Value, subset: &Value) -> bool {
    match subset.as_object() {
        Some(fields) => actual.is_object() && fields.iter().all(|(key, field)| includes_fields(&actual[key], field)),
        None => actual == subset,
    }
}

/// Whether `form` has each of `values`. The items of a multiple choice may be in any order.
fn has_form_values(form: &Value, values: &Value) -> bool {
    let is_equivalent = |actual: &Value, expected: &Value| match (actual, expected) {
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && expected.iter().all(|item| actual.contains(item))
        }
        (Value::Number(actual), Value::Number(expected)) => actual.as_f64() == expected.as_f64(),
        _ => actual == expected,
    };
    values.as_object().into_iter().flatten().all(|(key, value)| is_equivalent(&form[key], value))
}
