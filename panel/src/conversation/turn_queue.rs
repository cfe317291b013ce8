//! The prompt queue. Each prompt starts exactly one turn, in order, after the previous turn has ended.

use std::collections::{HashSet, VecDeque};
use std::future::pending;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::transcript::Transcript;
use crate::log::{Event, get_timestamp_ms};

/// How long a turn may continue after `session/cancel` before the agent process is killed.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(30);

struct QueuedPrompt {
    key: String,
    text: String,
}

#[derive(Default)]
pub struct TurnQueue {
    /// The idempotency key of every prompt received.
    received_keys: HashSet<String>,
    queued_prompts: VecDeque<QueuedPrompt>,
    running_prompt: Option<String>,
    cancel_deadline: Option<Instant>,
}

impl TurnQueue {
    pub fn running_prompt(&self) -> Option<&str> {
        self.running_prompt.as_deref()
    }

    pub fn is_idle(&self) -> bool {
        self.running_prompt.is_none() && self.queued_prompts.is_empty()
    }

    pub fn can_start_turn(&self) -> bool {
        self.running_prompt.is_none() && !self.queued_prompts.is_empty()
    }

    pub fn is_cancelling(&self) -> bool {
        self.cancel_deadline.is_some()
    }

    /// Resolves when a cancelled turn exceeds [`CANCEL_TIMEOUT`].
    pub async fn wait_for_cancel_timeout(&self) {
        match self.cancel_deadline {
            Some(deadline) => sleep_until(deadline).await,
            None => pending().await,
        }
    }

    /// Queues a prompt, unless one with the same `key` was already received.
    pub fn enqueue_prompt(&mut self, key: String, text: String, transcript: &mut Transcript) {
        if self.received_keys.insert(key.clone()) {
            transcript.set_title_if_absent(&text);
            transcript.push_event(Event::Queued { key: key.clone(), text: text.clone() });
            self.queued_prompts.push_back(QueuedPrompt { key, text });
        }
    }

    /// Starts a turn for the oldest queued prompt and returns its text, or `None` if the queue is empty.
    pub fn start_turn(&mut self, transcript: &mut Transcript) -> Option<&str> {
        let QueuedPrompt { key, text } = self.queued_prompts.pop_front()?;
        transcript.push_entry(Event::TurnStarted { key, text: text.clone(), at: get_timestamp_ms() });
        Some(self.running_prompt.insert(text))
    }

    pub fn end_turn(&mut self, reason: &str, error: Option<String>, transcript: &mut Transcript) {
        self.running_prompt = None;
        self.cancel_deadline = None;
        transcript.push_entry(Event::TurnEnded { reason: reason.to_owned(), error, at: get_timestamp_ms() });
    }

    /// Starts the cancel timeout. Returns `false` if no turn is running or it is already being cancelled.
    pub fn begin_cancel(&mut self, transcript: &Transcript) -> bool {
        if self.running_prompt.is_none() || self.is_cancelling() {
            return false;
        }
        self.cancel_deadline = Some(Instant::now() + CANCEL_TIMEOUT);
        transcript.push_event(Event::Stopping);
        true
    }

    /// Ends the running turn with the error `message`, and each queued prompt too if `include_queued` is set.
    /// If no turn fails, logs `message` as a problem.
    pub fn fail_turns(&mut self, message: &str, include_queued: bool, transcript: &mut Transcript) {
        let mut has_failed_turn = false;
        while self.running_prompt.is_some() || (include_queued && self.start_turn(transcript).is_some()) {
            self.end_turn("error", Some(message.to_owned()), transcript);
            has_failed_turn = true;
        }
        if !has_failed_turn {
            transcript.push_problem(message.to_owned());
        }
    }
}
