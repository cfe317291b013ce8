//! Stores the steps of one session, with their timing.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Value, json};

use super::pending::PendingRequests;
use crate::import::json::{get_str, remove_null_fields};

const MISSING_END_MESSAGE: &str = "The agent stopped before it ended this turn.";
/// A shorter gap is added to the next pause, so that the scenario does not consist mostly of pauses.
const MIN_PAUSE_MS: f64 = 10.0;
/// The longest duration that a scenario accepts: one day.
const MAX_DURATION_MS: f64 = 86_400_000.0;

#[derive(Default)]
pub(in crate::import) struct Timeline {
    pub cwd: String,
    /// The scenario's `agent` key, or null.
    pub setup: Value,
    /// The subagent that the next steps belong to, or `None` for the main agent.
    pub subagent: Option<String>,
    /// The step that ends the open turn if the log has no end for it.
    pub(super) fallback_end: Option<Value>,
    pub(super) requests: PendingRequests,
    /// The log time that the steps so far account for.
    pub(super) clock_ms: Option<f64>,
    /// A retracted step is null, so that indices stay valid.
    steps: Vec<Value>,
    /// Updates from before the first prompt, which the scenario sends directly after it.
    early_steps: Vec<Value>,
    is_turn_open: bool,
    /// The subagent that the last `session` step selected.
    last_subagent: Option<String>,
    /// The start time of the last `say`, `think` or `user` step.
    stream_start_ms: Option<f64>,
    /// The announced tool calls, by subagent and id.
    tools: HashMap<(Option<String>, String), ToolState>,
    /// The number assigned to each id of the log, by name prefix.
    name_numbers: HashMap<&'static str, HashMap<String, usize>>,
    byte_count: usize,
}

#[derive(Default)]
struct ToolState {
    title: String,
    step_indices: Vec<usize>,
    /// Whether a request refers to the call, which then cannot be retracted.
    is_referenced: bool,
}

impl Timeline {
    pub fn has_turn(&self) -> bool {
        !self.steps.is_empty()
    }

    pub fn is_turn_open(&self) -> bool {
        self.is_turn_open
    }

    /// Returns whether a turn is open and nothing in the log implies how it ends.
    pub fn is_end_unknown(&self) -> bool {
        self.is_turn_open && self.fallback_end.is_none()
    }

    pub fn get_step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn get_byte_count(&self) -> usize {
        self.byte_count
    }

    /// Returns the title of the tool call `tool_id`, or `None` if it has not been announced.
    pub fn get_tool_title(&self, tool_id: &str) -> Option<&str> {
        self.tools.get(&self.create_tool_key(tool_id)).map(|tool| tool.title.as_str())
    }

    /// Returns a stable name such as `tool-2` for an id of the log.
    pub fn assign_name(&mut self, prefix: &'static str, id: &str) -> String {
        let numbers = self.name_numbers.entry(prefix).or_default();
        let next_number = numbers.len() + 1;
        format!("{prefix}-{}", numbers.entry(id.to_owned()).or_insert(next_number))
    }

    /// Returns the steps so far, with an end for the open turn.
    pub fn build_steps(&self) -> Vec<Value> {
        let mut steps: Vec<_> = self.steps.iter().filter(|step| !step.is_null()).cloned().collect();
        if self.is_turn_open {
            steps.extend(self.last_subagent.as_ref().map(|_| json!({ "session": "main" })));
            let end_step = self.fallback_end.clone().unwrap_or_else(|| json!({ "fail": MISSING_END_MESSAGE }));
            steps.extend(self.build_end_steps(end_step));
        }
        steps
    }

    /// Removes the text, plans and tool calls in `range`, with every update of those calls.
    pub fn retract_steps(&mut self, range: Range<usize>) {
        for index in range {
            let step = &mut self.steps[index];
            if ["say", "think", "plan"].iter().any(|key| step.get(key).is_some()) {
                *step = Value::Null;
            } else if let Some(tool_id) = step["tool"]["id"].as_str().map(str::to_owned) {
                let key = self.create_tool_key(&tool_id);
                let is_retractable =
                    |tool: &ToolState| !tool.is_referenced && tool.step_indices.first() == Some(&index);
                if self.tools.get(&key).is_some_and(is_retractable) {
                    for step_index in self.tools.remove(&key).unwrap_or_default().step_indices {
                        self.steps[step_index] = Value::Null;
                    }
                }
            }
        }
    }

    pub(super) fn start_turn(&mut self, prompt: &str, time_ms: Option<f64>) {
        let subagent = self.subagent.take();
        self.is_turn_open = true;
        self.clock_ms = time_ms;
        self.push_step(json!({ "send": prompt }));
        self.steps.append(&mut self.early_steps);
        self.subagent = subagent;
    }

    pub(super) fn end_turn(&mut self, end_step: Value) {
        let subagent = self.subagent.take();
        for step in self.build_end_steps(end_step) {
            self.push_step(step);
        }
        self.subagent = subagent;
        self.is_turn_open = false;
        self.fallback_end = None;
        self.requests = PendingRequests::default();
    }

    pub(super) fn push_step(&mut self, step: Value) {
        self.byte_count += step.to_string().len();
        if !self.is_turn_open && !self.has_turn() {
            return self.early_steps.push(step);
        }
        if self.subagent != self.last_subagent {
            self.last_subagent.clone_from(&self.subagent);
            self.steps.push(json!({ "session": self.subagent.as_deref().unwrap_or("main") }));
        }
        self.steps.push(step);
    }

    /// Returns the time between the last step and `now_ms`, or 0 if either is unknown.
    pub(super) fn get_elapsed_ms(&self, now_ms: Option<f64>) -> f64 {
        now_ms.zip(self.clock_ms).filter(|_| self.has_turn()).map_or(0.0, |(now_ms, clock_ms)| now_ms - clock_ms)
    }

    pub(super) fn add_pause(&mut self, pause_ms: f64, now_ms: Option<f64>) {
        if pause_ms >= MIN_PAUSE_MS {
            self.push_step(json!({ "pause": format_duration(pause_ms) }));
            self.clock_ms = now_ms;
        }
        self.clock_ms = self.clock_ms.or(now_ms);
    }

    pub(super) fn is_streaming(&self, step_key: &str, message_id: Option<&str>) -> bool {
        let stream = self.steps.last().and_then(|step| step.get(step_key));
        self.subagent == self.last_subagent && stream.is_some_and(|stream| stream["id"].as_str() == message_id)
    }

    pub(super) fn start_stream(&mut self, step_key: &str, message_id: Option<&str>, now_ms: Option<f64>) {
        self.push_step(json!({ step_key: remove_null_fields(json!({ "id": message_id, "chunks": [] })) }));
        self.stream_start_ms = now_ms;
    }

    pub(super) fn append_chunk(&mut self, step_key: &str, chunk: Value, now_ms: Option<f64>) {
        let Some(stream) = self.steps.last_mut().and_then(|step| step.get_mut(step_key)) else { return };
        self.byte_count += get_str(&chunk).len();
        let mut append_item = |field: &str, item: Value| match &mut stream[field] {
            Value::Array(items) => items.push(item),
            missing => *missing = json!([item]),
        };
        append_item("chunks", chunk);
        if let Some((now_ms, start_ms)) = now_ms.zip(self.stream_start_ms) {
            append_item("at", format_duration(now_ms - start_ms).into());
            self.clock_ms = Some(now_ms);
        }
    }

    /// Records that the last step announces or updates the tool call `tool_id`.
    pub(super) fn register_tool_step(&mut self, tool_id: String, title: Option<String>) {
        let tool = self.tools.entry((self.subagent.clone(), tool_id)).or_default();
        tool.step_indices.extend(self.steps.len().checked_sub(1));
        if let Some(title) = title {
            tool.title = title;
        }
    }

    pub(super) fn mark_tool_referenced(&mut self, tool_id: &str) {
        if let Some(tool) = self.tools.get_mut(&self.create_tool_key(tool_id)) {
            tool.is_referenced = true;
        }
    }

    fn create_tool_key(&self, tool_id: &str) -> (Option<String>, String) {
        (self.subagent.clone(), tool_id.to_owned())
    }

    fn build_end_steps(&self, end_step: Value) -> Vec<Value> {
        let withdrawals = self.requests.iter().map(|request| json!({ "withdraw": request.name }));
        withdrawals.chain([end_step, json!("turn_shown")]).collect()
    }
}

fn format_duration(duration_ms: f64) -> String {
    format!("{}ms", duration_ms.clamp(0.0, MAX_DURATION_MS).round())
}
