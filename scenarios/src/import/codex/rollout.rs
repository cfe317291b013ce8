//! Reads the `rollout-*.jsonl` files that Codex stores in `~/.codex/sessions/`.
//!
//! A rollout has most content twice: as `response_item` lines, which the model saw, and as `event_msg` lines, which the
//! UI showed. Agent output comes from the items, which every version stores. Prompts and turn boundaries come from the
//! events, because user-role items also contain injected context.

use serde_json::{Value, json};

use super::rollout_calls::RolloutCalls;
use crate::import::Entry;
use crate::import::builder::ScenarioBuilder;
use crate::import::format::FormatReader;
use crate::import::json::{get_array, get_str};
use crate::import::provider::{create_fail_step, join_prompt_blocks};

/// The prefixes of the context that Codex injects as user-role items.
const CONTEXT_PREFIXES: [&str; 2] = ["<", "# AGENTS.md instructions"];
/// The fields of a `user_message` event that contain attachments.
const ATTACHMENT_KEYS: [&str; 5] = ["images", "local_images", "file_ids", "audio", "local_audio"];

#[derive(Default)]
pub(in crate::import) struct RolloutReader {
    calls: RolloutCalls,
    /// The latest user-role item, which is the prompt if no event provides one.
    prompt_item: Option<(String, Option<f64>)>,
    /// The turn's `agent_message` events, which are used only if it has no assistant item.
    reply_events: Vec<String>,
    has_reply_item: bool,
    has_prompt_events: bool,
    /// Whether `task_started` has no matching end yet. Early versions do not store these events.
    is_task_running: bool,
    /// The id of the thread that this one was forked from, whose `session_meta` line is copied with its history.
    fork_source_id: Value,
    line_count: usize,
}

impl RolloutReader {
    pub fn matches(message: &Value) -> bool {
        let kinds = ["session_meta", "response_item", "event_msg", "turn_context"];
        (kinds.contains(&get_str(&message["type"])) && message["payload"].is_object())
            || is_legacy_header(message)
            || message["record_type"] == "state"
    }

    fn handle_session_meta(&mut self, builder: &mut ScenarioBuilder, metadata: &Value) {
        if self.fork_source_id.is_null() || self.fork_source_id != metadata["id"] {
            self.finish(builder);
            *self = Self { line_count: self.line_count, ..Self::default() };
            builder.select_session(get_str(&metadata["id"]));
            get_str(&metadata["cwd"]).clone_into(&mut builder.timeline_mut().cwd);
        }
        self.fork_source_id = metadata["forked_from_id"].clone();
        if !metadata["history_base"].is_null() {
            builder.report_unsupported("history that is stored in another rollout");
        }
    }

    fn handle_response_item(&mut self, builder: &mut ScenarioBuilder, item: &Value, time_ms: Option<f64>) {
        let message_id = self.line_count.to_string();
        match (get_str(&item["type"]), get_str(&item["role"])) {
            ("message", "user") => self.handle_user_item(builder, &join_item_text(item), time_ms),
            ("message", "developer" | "system") => {}
            ("message", "assistant") => {
                self.prepare_for_output(builder);
                self.has_reply_item = true;
                self.calls.items.turn.complete_text(builder, "say", &message_id, &join_item_text(item));
                builder.set_fallback_end((item["phase"] != "commentary").then(|| json!("end")));
            }
            ("reasoning", _) => {
                self.prepare_for_output(builder);
                let get_texts =
                    |key: &str| Value::from_iter(get_array(&item[key]).iter().map(|part| part["text"].clone()));
                let reasoning = json!({
                    "type": "reasoning", "id": message_id, "summary": get_texts("summary"), "content": get_texts("content"),
                });
                self.calls.items.complete_item(builder, &reasoning);
            }
            ("function_call" | "custom_tool_call" | "local_shell_call" | "web_search_call", _) => {
                self.prepare_for_output(builder);
                self.calls.start_call(builder, item, &message_id);
            }
            ("function_call_output" | "custom_tool_call_output", _) => self.calls.finish_call(builder, item),
            (kind, _) => builder.report_unsupported(&format!("a response item of type `{kind}`")),
        }
    }

    fn handle_user_item(&mut self, builder: &mut ScenarioBuilder, text: &str, time_ms: Option<f64>) {
        if CONTEXT_PREFIXES.iter().any(|prefix| text.trim_start().starts_with(prefix)) {
            let cwd = text.split_once("<cwd>").and_then(|(_, rest)| rest.split_once("</cwd>"));
            set_missing_cwd(builder, cwd.map_or("", |(cwd, _)| cwd));
        } else if !builder.is_turn_open() || !(self.has_prompt_events || self.is_task_running) {
            self.prompt_item = Some((text.to_owned(), time_ms));
        }
    }

    fn handle_event(&mut self, builder: &mut ScenarioBuilder, event: &Value) {
        let item = &event["item"];
        match (get_str(&event["type"]), get_str(&item["type"])) {
            ("task_started" | "turn_started", _) => {
                self.close_turn(builder);
                self.is_task_running = true;
            }
            ("task_complete" | "turn_complete", _) if event["error"].is_null() => self.end_turn(builder, json!("end")),
            ("task_complete" | "turn_complete", _) => self.end_turn(builder, create_fail_step(&event["error"])),
            ("turn_aborted", _) => self.end_turn(builder, json!({ "end": "cancelled" })),
            ("error", _) => builder.set_fallback_end(Some(create_fail_step(event))),
            // Early versions also emit injected context as events, with another `kind`.
            ("user_message", _) if event["kind"].as_str().is_some_and(|kind| kind != "plain") => {}
            ("user_message", _) => {
                for _ in ATTACHMENT_KEYS.iter().flat_map(|key| get_array(&event[key])) {
                    builder.report_unsupported("a prompt's attachment");
                }
                self.handle_prompt(builder, get_str(&event["message"]));
            }
            ("item_completed", "UserMessage") => {
                let prompt = join_prompt_blocks(builder, get_array(&item["content"]));
                self.handle_prompt(builder, &prompt);
            }
            ("agent_message", _) | ("item_completed", "AgentMessage") => {
                self.reply_events.push(event["message"].as_str().map_or_else(|| join_item_text(item), str::to_owned));
                if !self.is_task_running {
                    builder.set_fallback_end((event["phase"] != "commentary").then(|| json!("end")));
                }
                for _ in get_array(&event["questions"]).iter().chain(get_array(&item["questions"])) {
                    builder.report_unsupported("an asynchronous question in an agent message");
                }
            }
            ("token_count", _) if event["info"].is_object() && builder.is_turn_open() => {
                let turn = &mut self.calls.items.turn;
                turn.used_token_count = event["info"]["last_token_usage"]["total_tokens"].as_u64();
                turn.context_window_size = event["info"]["model_context_window"].as_u64();
            }
            // Response items contain the same information.
            ("token_count" | "agent_reasoning" | "agent_reasoning_raw_content" | "web_search_end", _) => {}
            ("item_completed", "Reasoning" | "Plan" | "WebSearch") => {}
            ("item_completed" | "exec_command_end" | "patch_apply_end" | "mcp_tool_call_end", _) => {
                self.calls.handle_call_event(builder, event);
            }
            (kind, _) => builder.report_unsupported(&format!("an event of type `{kind}`")),
        }
    }

    fn handle_prompt(&mut self, builder: &mut ScenarioBuilder, text: &str) {
        self.has_prompt_events = true;
        self.prompt_item = None;
        if self.is_task_running && builder.is_turn_open() {
            builder.add_steering_message(text);
        } else {
            self.close_turn(builder);
            builder.start_turn(text);
        }
    }

    /// Ensures that a turn is open, and clears the end that an earlier message of that turn implied.
    fn prepare_for_output(&mut self, builder: &mut ScenarioBuilder) {
        if let Some((prompt, time_ms)) = self.prompt_item.take() {
            self.close_turn(builder);
            builder.start_turn_at(&prompt, time_ms);
        }
        builder.ensure_turn();
        builder.set_fallback_end(None);
    }

    fn end_turn(&mut self, builder: &mut ScenarioBuilder, end_step: Value) {
        if self.prompt_item.is_some() || (self.is_task_running && !self.reply_events.is_empty()) {
            self.prepare_for_output(builder);
        }
        self.flush_turn(builder);
        // A task without a prompt or output, such as a manual compaction, is not a turn.
        if !std::mem::take(&mut self.is_task_running) || builder.is_turn_open() {
            builder.end_turn(end_step);
        }
    }

    /// Ends an open turn that has no end event.
    fn close_turn(&mut self, builder: &mut ScenarioBuilder) {
        self.flush_turn_without_pause(builder);
        builder.close_turn();
    }

    fn flush_turn_without_pause(&mut self, builder: &mut ScenarioBuilder) {
        builder.skip_elapsed_time();
        self.flush_turn(builder);
    }

    fn flush_turn(&mut self, builder: &mut ScenarioBuilder) {
        let replies = std::mem::take(&mut self.reply_events);
        if !std::mem::take(&mut self.has_reply_item) && builder.is_turn_open() {
            for (index, reply) in replies.iter().enumerate() {
                self.calls.items.turn.complete_text(builder, "say", &format!("{} {index}", self.line_count), reply);
            }
        }
        std::mem::take(&mut self.calls).items.turn.finish(builder);
    }
}

impl FormatReader for RolloutReader {
    fn get_name(&self) -> &'static str {
        "Codex rollout"
    }

    fn push(&mut self, builder: &mut ScenarioBuilder, entry: &Entry) {
        let line = &entry.message;
        let payload = &line["payload"];
        builder.limit_pauses();
        self.line_count += 1;
        match get_str(&line["type"]) {
            "session_meta" => self.handle_session_meta(builder, payload),
            "turn_context" => set_missing_cwd(builder, get_str(&payload["cwd"])),
            "response_item" => self.handle_response_item(builder, payload, entry.time_ms),
            "event_msg" => self.handle_event(builder, payload),
            "" if is_legacy_header(line) || line["record_type"] == "state" => {}
            "" => builder.report.invalid_line_count += 1,
            // The first versions store response items without an envelope.
            _ if payload.is_null() => self.handle_response_item(builder, line, entry.time_ms),
            kind => builder.report_unsupported(&format!("a line of type `{kind}`")),
        }
    }

    fn finish(&mut self, builder: &mut ScenarioBuilder) {
        if self.prompt_item.take().is_some() {
            builder.report_unsupported("a prompt that has no reply");
        }
        self.flush_turn_without_pause(builder);
    }
}

fn is_legacy_header(line: &Value) -> bool {
    line.get("type").is_none() && ["id", "timestamp", "instructions"].iter().all(|key| line.get(key).is_some())
}

fn join_item_text(item: &Value) -> String {
    let parts = get_array(&item["content"]).iter().map(|part| get_str(&part["text"]));
    parts.chain(item["content"].as_str()).collect()
}

fn set_missing_cwd(builder: &mut ScenarioBuilder, cwd: &str) {
    if builder.timeline().cwd.is_empty() {
        cwd.clone_into(&mut builder.timeline_mut().cwd);
    }
}
