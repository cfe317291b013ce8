//! Builds the steps of every session in a log, independently of the log's format.

mod form;
mod pending;
pub(super) mod requests;
mod timeline;

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};
pub(super) use timeline::Timeline;

use super::json::{get_str, remove_null_fields};
use super::{ImportReport, Options};
use crate::StepKind;
use crate::syntax::MAX_FILE_BYTES;

const PLACEHOLDER_PROMPT: &str = "Continue (the log does not contain this prompt)";
/// The limit of a pause in a log that does not record when the agent was waiting for the user's approval.
const MAX_UNATTRIBUTED_PAUSE_MS: f64 = 30_000.0;

pub(super) fn parse_step(step: &Value) -> Result<StepKind, serde_json::Error> {
    StepKind::deserialize(step)
}

/// Holds one [`Timeline`] for each session. Its methods act on the selected session.
pub(super) struct ScenarioBuilder {
    pub options: Options,
    pub report: ImportReport,
    timelines: Vec<Timeline>,
    timeline_indices: HashMap<String, usize>,
    /// The indices of the timelines that have a turn, ordered by first turn.
    started_indices: Vec<usize>,
    selected_index: usize,
    now_ms: Option<f64>,
    max_pause_ms: f64,
    /// An unsupported format that invalidates the steps so far.
    rejected_format: Option<String>,
    /// An unsupported format whose messages were skipped.
    skipped_format: Option<String>,
}

impl ScenarioBuilder {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            report: ImportReport::default(),
            timelines: vec![Timeline::default()],
            timeline_indices: HashMap::new(),
            started_indices: Vec::new(),
            selected_index: 0,
            now_ms: None,
            max_pause_ms: f64::INFINITY,
            rejected_format: None,
            skipped_format: None,
        }
    }

    /// Sets the time of the next steps. `None` keeps the previous time.
    pub fn set_time(&mut self, time_ms: Option<f64>) {
        self.now_ms = time_ms.or(self.now_ms);
    }

    /// Limits each later pause to [`MAX_UNATTRIBUTED_PAUSE_MS`].
    pub fn limit_pauses(&mut self) {
        self.max_pause_ms = MAX_UNATTRIBUTED_PAUSE_MS;
    }

    /// Selects the main agent of the session `session_id`.
    pub fn select_session(&mut self, session_id: &str) {
        self.selected_index = *self.timeline_indices.entry(session_id.to_owned()).or_insert_with(|| {
            self.timelines.push(Timeline::default());
            self.timelines.len() - 1
        });
        self.timeline_mut().subagent = None;
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timelines[self.selected_index]
    }

    pub fn timeline_mut(&mut self) -> &mut Timeline {
        &mut self.timelines[self.selected_index]
    }

    /// Returns the timelines that have a turn.
    pub fn get_timelines(&self) -> impl Iterator<Item = &Timeline> {
        self.started_indices.iter().map(|index| &self.timelines[*index])
    }

    pub fn is_turn_open(&self) -> bool {
        self.timeline().is_turn_open()
    }

    /// Returns whether any session has a turn.
    pub fn has_turn(&self) -> bool {
        !self.started_indices.is_empty()
    }

    pub fn is_too_large(&self) -> bool {
        self.timeline().get_byte_count() > MAX_FILE_BYTES
    }

    /// Redacts `text`. A reader calls this before it splits or rewrites text; all else is redacted at the end.
    pub fn redact_text(&self, text: &str) -> String {
        self.options.redactor.redact_chunks(&[text.to_owned()]).concat()
    }

    pub fn report_unsupported(&mut self, description: &str) {
        let description = self.redact_text(description);
        self.report.add_unsupported(&description);
    }

    /// Rejects the whole log, because its steps so far were read under the wrong format.
    pub fn reject_format(&mut self, name: &str) {
        self.rejected_format = Some(self.redact_text(name));
    }

    /// Lists messages in the format `name` as skipped. The log is rejected only if it has no other turn.
    pub fn skip_unsupported_format(&mut self, name: &str) {
        self.report_unsupported(name);
        self.skipped_format.get_or_insert_with(|| name.to_owned());
    }

    pub fn get_unsupported_format(&self) -> Option<&str> {
        self.rejected_format.as_deref().or(self.skipped_format.as_deref().filter(|_| !self.has_turn()))
    }

    /// Starts a turn now. A turn that is still open ends first.
    pub fn start_turn(&mut self, prompt: &str) {
        self.start_turn_at(prompt, self.now_ms);
    }

    /// Starts a turn whose prompt was sent at `time_ms`.
    pub fn start_turn_at(&mut self, prompt: &str, time_ms: Option<f64>) {
        self.close_turn();
        if !self.timeline().has_turn() {
            self.started_indices.push(self.selected_index);
        }
        let mut prompt = strip_prompt_marker(prompt);
        if prompt.trim().is_empty() {
            self.report.missing_prompt_count += 1;
            prompt = PLACEHOLDER_PROMPT;
        }
        self.timeline_mut().start_turn(prompt, time_ms);
    }

    /// Starts a turn with a placeholder prompt if none is open, for a log that has only the agent's side.
    pub fn ensure_turn(&mut self) {
        if !self.is_turn_open() {
            self.start_turn("");
        }
    }

    /// Sets the step that ends the open turn if the log has no end for it.
    pub fn set_fallback_end(&mut self, end_step: Option<Value>) {
        if self.is_turn_open() {
            self.timeline_mut().fallback_end = end_step;
        }
    }

    /// Ends the turn now, with an `end` or `fail` step.
    pub fn end_turn(&mut self, end_step: Value) {
        if !self.is_turn_open() {
            return self.report_unsupported("an end of a turn that had already ended");
        }
        self.add_pause();
        self.timeline_mut().end_turn(end_step);
    }

    /// Ends an open turn that has no end in the log. The time since its last step is the user's, so no pause is added.
    pub fn close_turn(&mut self) {
        if self.is_turn_open() {
            self.report.missing_end_count += usize::from(self.timeline().is_end_unknown());
            let timeline = self.timeline_mut();
            let end_step = timeline.fallback_end.take().unwrap_or_else(|| json!({ "end": "cancelled" }));
            timeline.end_turn(end_step);
        }
    }

    /// Excludes the time since the last step from the replay, because the agent spent it waiting for the user.
    pub fn skip_elapsed_time(&mut self) {
        let now_ms = self.now_ms;
        self.timeline_mut().clock_ms = now_ms;
    }

    pub fn add_user_step(&mut self, step: Value) {
        self.skip_elapsed_time();
        self.timeline_mut().push_step(step);
    }

    /// Adds a message that the user sent while the turn was running.
    pub fn add_steering_message(&mut self, text: &str) {
        let step_index = self.timeline().get_step_count().to_string();
        let message_id = self.timeline_mut().assign_name("steering", &step_index);
        self.add_chunk("user", Some(&message_id), text.into());
    }

    /// Adds an agent step if it is valid, and returns whether it is.
    pub fn try_add_step(&mut self, step: Value) -> bool {
        let is_valid = parse_step(&step).is_ok();
        if is_valid {
            self.add_pause();
            self.timeline_mut().push_step(step);
        }
        is_valid
    }

    /// Adds an agent step, or reports it as unsupported if it is invalid.
    pub fn add_step(&mut self, step: Value) {
        let step_key = step.as_object().and_then(|step| step.keys().next().cloned()).unwrap_or_default();
        if !self.try_add_step(step) {
            self.report_unsupported(&format!("a malformed {step_key}"));
        }
    }

    /// Appends `chunk` to the last step if that has the same `step_key` and `message_id`, or else to a new step.
    pub fn add_chunk(&mut self, step_key: &str, message_id: Option<&str>, chunk: Value) {
        let now_ms = self.now_ms;
        let is_long_gap = self.timeline().get_elapsed_ms(now_ms) > self.max_pause_ms;
        if is_long_gap || !self.timeline().is_streaming(step_key, message_id) {
            self.add_pause();
            self.timeline_mut().start_stream(step_key, message_id, now_ms);
        }
        self.timeline_mut().append_chunk(step_key, chunk, now_ms);
    }

    /// Announces or updates a tool call, and returns whether `tool` is a valid step.
    pub fn try_add_tool(&mut self, mut tool: Value) -> bool {
        let tool_id = get_str(&tool["id"]).to_owned();
        let title = tool["title"].as_str().map(str::to_owned);
        if self.timeline().get_tool_title(&tool_id).is_some() {
            tool["update"] = Value::Null;
        } else if title.is_none() {
            tool["update"] = true.into();
        }
        requests::infer_answer(self, &tool_id, get_str(&tool["status"]));
        let is_announced = tool["update"].is_null();
        let is_valid = self.try_add_step(json!({ "tool": remove_null_fields(tool) }));
        if is_valid && is_announced {
            self.timeline_mut().register_tool_step(tool_id, title);
        }
        is_valid
    }

    fn add_pause(&mut self) {
        let now_ms = self.now_ms;
        let elapsed_ms = self.timeline().get_elapsed_ms(now_ms);
        let pause_ms = elapsed_ms.min(self.max_pause_ms);
        self.report.shortened_pause_count += usize::from(pause_ms < elapsed_ms);
        self.timeline_mut().add_pause(pause_ms, now_ms);
    }
}

/// Removes the marker that a run appends to each prompt, because a replay appends its own.
fn strip_prompt_marker(prompt: &str) -> &str {
    prompt
        .rsplit_once(' ')
        .filter(|(_, last_word)| crate::parse_marker_name(last_word).is_some_and(is_prompt_name))
        .map_or(prompt, |(text, _)| text)
}

/// Returns whether `name` is `prompt`, optionally followed by the prompt's number.
fn is_prompt_name(name: &str) -> bool {
    name.trim_end_matches(|character: char| character.is_ascii_digit()) == "prompt"
}
