//! Converts the assistant messages and tool results that both of Claude Code's formats contain.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Value, json};

use super::tasks::TaskList;
use super::tools::{describe_notebook_edit, describe_tool_use};
use crate::import::builder::ScenarioBuilder;
use crate::import::json::{get_array, get_str};
use crate::import::provider::{ProviderTurn, convert_tool_result, replace_plan};

const USAGE_KEYS: [&str; 4] =
    ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

#[derive(Default)]
pub(super) struct MessageConverter {
    pub turn: ProviderTurn,
    /// The id of the message that the latest `message_start` event opened.
    streaming_message_id: String,
    /// The tool calls that have no result yet, by id.
    running_calls: HashMap<String, RunningCall>,
    tasks: TaskList,
    /// The indices of the steps that each line produced, by its `uuid`.
    step_ranges: HashMap<String, Range<usize>>,
    /// The index of the first step that belongs to no line yet.
    next_step_index: usize,
}

enum RunningCall {
    Tool { diffs: Vec<Value> },
    NotebookEdit { input: Value },
    TodoWrite,
    TaskCreate { input: Value },
    TaskUpdate { input: Value },
}

impl MessageConverter {
    pub fn convert_stream_event(&mut self, builder: &mut ScenarioBuilder, event: &Value) {
        let delta = &event["delta"];
        let (step_key, text) = match (get_str(&event["type"]), get_str(&delta["type"])) {
            ("message_start", _) => return get_str(&event["message"]["id"]).clone_into(&mut self.streaming_message_id),
            ("message_delta", _) => return builder.set_fallback_end(convert_stop_reason(&delta["stop_reason"])),
            (_, "text_delta") => ("say", &delta["text"]),
            (_, "thinking_delta") => ("think", &delta["thinking"]),
            // The completed message repeats all other events.
            _ => return,
        };
        self.turn.add_delta(builder, step_key, &self.streaming_message_id, get_str(text));
    }

    pub fn convert_assistant_line(&mut self, builder: &mut ScenarioBuilder, line: &Value) {
        let message = &line["message"];
        self.retract_lines(builder, &line["supersedes"]);
        if is_api_error(line) {
            return builder.set_fallback_end(Some(json!({ "fail": get_str(&message["content"][0]["text"]) })));
        }
        let token_counts = USAGE_KEYS.iter().filter_map(|key| message["usage"][key].as_u64());
        self.turn.used_token_count = token_counts.reduce(u64::saturating_add);
        // Deltas have no message id if the log lacks their `message_start`.
        let has_anonymous_deltas = self.streaming_message_id.is_empty() && self.turn.is_streaming();
        let message_id =
            if has_anonymous_deltas { "" } else { message["id"].as_str().unwrap_or(get_str(&line["uuid"])) };
        if let Some(text) = message["content"].as_str() {
            self.turn.complete_text(builder, "say", message_id, text);
        }
        for block in get_array(&message["content"]) {
            match get_str(&block["type"]) {
                "text" => self.turn.complete_text(builder, "say", message_id, get_str(&block["text"])),
                "thinking" => self.turn.complete_text(builder, "think", message_id, get_str(&block["thinking"])),
                "tool_use" => self.start_call(builder, get_str(&block["id"]), get_str(&block["name"]), &block["input"]),
                kind => builder.report_unsupported(&format!("a message's {kind} block")),
            }
        }
        builder.set_fallback_end(convert_stop_reason(&message["stop_reason"]));
        self.assign_steps(builder, line);
    }

    /// Converts the tool results in a `user` line, and returns whether it has any.
    pub fn convert_tool_results(&mut self, builder: &mut ScenarioBuilder, line: &Value) -> bool {
        for metadata in get_array(&line["tool_result_meta"]) {
            let call_id = get_str(&metadata["id"]);
            let decision = &metadata["permission_decision"];
            let is_tool = matches!(
                self.running_calls.get(call_id),
                Some(RunningCall::Tool { .. } | RunningCall::NotebookEdit { .. })
            );
            if let Some(source) = decision["source"].as_str().filter(|source| is_tool && !source.starts_with("user")) {
                self.turn.add_automatic_decision(builder, call_id, decision["decision"] == "accept", source);
            }
        }
        let structured_output = line.get("tool_use_result").unwrap_or(&line["toolUseResult"]);
        let mut has_results = false;
        for block in get_array(&line["message"]["content"]).iter().filter(|block| block["type"] == "tool_result") {
            self.finish_call(builder, block, structured_output);
            has_results = true;
        }
        if has_results {
            self.assign_steps(builder, line);
        }
        has_results
    }

    pub fn start_call(&mut self, builder: &mut ScenarioBuilder, call_id: &str, name: &str, input: &Value) {
        if self.running_calls.contains_key(call_id) {
            return;
        }
        let running_call = match name {
            "TodoWrite" => {
                replace_plan(builder, get_array(&input["todos"]), "content");
                RunningCall::TodoWrite
            }
            "TaskCreate" => RunningCall::TaskCreate { input: input.clone() },
            "TaskUpdate" => RunningCall::TaskUpdate { input: input.clone() },
            "NotebookEdit" => {
                describe_notebook_edit(input, None).announce(builder, call_id);
                RunningCall::NotebookEdit { input: input.clone() }
            }
            _ => {
                let call = describe_tool_use(name, input);
                call.announce(builder, call_id);
                RunningCall::Tool { diffs: call.diffs }
            }
        };
        self.running_calls.insert(call_id.to_owned(), running_call);
    }

    /// Removes the steps of the lines whose ids are in the array `uuids`.
    pub fn retract_lines(&mut self, builder: &mut ScenarioBuilder, uuids: &Value) {
        for range in get_array(uuids).iter().filter_map(|uuid| self.step_ranges.remove(get_str(uuid))) {
            builder.timeline_mut().retract_steps(range);
        }
    }

    /// Adds the turn's usage and resets all state except the task list, which belongs to the session.
    pub fn finish_turn(&mut self, builder: &mut ScenarioBuilder) {
        self.turn.finish(builder);
        let tasks = std::mem::take(&mut self.tasks);
        *self = Self { tasks, next_step_index: builder.timeline().get_step_count(), ..Self::default() };
    }

    fn finish_call(&mut self, builder: &mut ScenarioBuilder, block: &Value, structured_output: &Value) {
        let call_id = get_str(&block["tool_use_id"]);
        let is_error = block["is_error"] == true;
        let diffs = match self.running_calls.remove(call_id) {
            None => return builder.report_unsupported("the result of a tool call that is not in the turn"),
            Some(RunningCall::Tool { diffs }) => diffs,
            Some(RunningCall::NotebookEdit { input }) => {
                describe_notebook_edit(&input, structured_output["old_source"].as_str()).diffs
            }
            Some(_) if is_error || structured_output["success"] == false => {
                return builder.report_unsupported("a failed change to the plan");
            }
            Some(RunningCall::TodoWrite) => return,
            Some(RunningCall::TaskCreate { input }) => {
                return self.tasks.create_task(builder, &input, structured_output, &block["content"]);
            }
            Some(RunningCall::TaskUpdate { input }) => return self.tasks.update_task(builder, &input),
        };
        let contents =
            if is_error || diffs.is_empty() { convert_tool_result(builder, &block["content"]) } else { diffs };
        self.turn.finish_call(builder, call_id, if is_error { "failed" } else { "completed" }, contents);
    }

    /// Assigns the steps since the previous line, which include this line's deltas, to `line`.
    fn assign_steps(&mut self, builder: &ScenarioBuilder, line: &Value) {
        let step_count = builder.timeline().get_step_count();
        let start_index = std::mem::replace(&mut self.next_step_index, step_count);
        if let Some(uuid) = line["uuid"].as_str() {
            self.step_ranges.insert(uuid.to_owned(), start_index..step_count);
        }
    }
}

/// Returns whether the text of an `assistant` line is an error message and not a reply.
pub(super) fn is_api_error(line: &Value) -> bool {
    line["isApiErrorMessage"].as_bool().unwrap_or(!line["error"].is_null())
}

/// Returns the step that ends a turn whose last message has this `stop_reason`, if the reason is final.
pub(super) fn convert_stop_reason(stop_reason: &Value) -> Option<Value> {
    match get_str(stop_reason) {
        "end_turn" => Some(json!("end")),
        reason @ ("max_tokens" | "refusal") => Some(json!({ "end": reason })),
        _ => None,
    }
}
