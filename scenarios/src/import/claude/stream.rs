//! Reads Claude Code's `stream-json` output, with or without partial messages and input lines.

use std::collections::{HashMap, VecDeque};

use serde_json::{Value, json};

use super::messages::MessageConverter;
use super::user_input::{UserInput, classify_user_input};
use super::{control, report_unsupported_line};
use crate::import::Entry;
use crate::import::builder::{ScenarioBuilder, requests};
use crate::import::format::FormatReader;
use crate::import::json::{get_array, get_str};

#[derive(Default)]
pub(in crate::import) struct StreamReader {
    messages: MessageConverter,
    /// Messages sent during a turn, which Claude Code adds to that turn after the next tool result.
    steering_messages: Vec<String>,
    /// Messages that each start a later turn.
    queued_prompts: VecDeque<String>,
    /// The number of times that each text was sent and not yet echoed by `--replay-user-messages`.
    expected_echo_counts: HashMap<String, usize>,
    /// The prompt of the open turn, until the agent's first output.
    unanswered_prompt: Option<String>,
    is_after_tool_result: bool,
    is_interrupted: bool,
}

impl StreamReader {
    pub fn matches(message: &Value) -> bool {
        let kinds = ["assistant", "user", "system", "stream_event", "result", "control_request"];
        kinds.contains(&get_str(&message["type"]))
            && message["message"]["parts"].is_null()
            && message.get("parentUuid").is_none()
            && ["message", "session_id", "request", "event", "subtype"].iter().any(|key| message.get(key).is_some())
    }

    /// Delivers the user's queued messages that precede the agent's next output.
    fn prepare_for_output(&mut self, builder: &mut ScenarioBuilder) {
        if !builder.is_turn_open() {
            builder.start_turn(&self.queued_prompts.pop_front().unwrap_or_default());
        }
        if std::mem::take(&mut self.is_after_tool_result) {
            for text in self.steering_messages.drain(..) {
                builder.add_steering_message(&text);
            }
        }
        self.unanswered_prompt = None;
    }

    fn handle_init(&mut self, builder: &mut ScenarioBuilder, line: &Value) {
        get_str(&line["cwd"]).clone_into(&mut builder.timeline_mut().cwd);
        // Each turn starts with `init`, so an open turn that has output and a waiting message was aborted.
        if self.unanswered_prompt.is_none() && !self.steering_messages.is_empty() {
            self.finish_turn(builder);
            builder.close_turn();
        }
    }

    fn handle_user_line(&mut self, builder: &mut ScenarioBuilder, line: &Value) {
        self.is_after_tool_result |= self.messages.convert_tool_results(builder, line);
        match classify_user_input(builder, line, &line["message"]["content"]) {
            UserInput::Prompt(text) | UserInput::SlashCommand(text) => self.handle_prompt(builder, line, text),
            UserInput::Interrupt => self.handle_interrupt(builder),
            UserInput::LocalCommandOutput => builder.report_unsupported("the output of a local slash command"),
            UserInput::Empty => {}
        }
    }

    fn handle_prompt(&mut self, builder: &mut ScenarioBuilder, line: &Value, text: String) {
        let echo_count = self.expected_echo_counts.entry(text.clone()).or_default();
        if line["isReplay"] != true {
            *echo_count += 1;
        } else if *echo_count > 0 {
            *echo_count -= 1;
            return;
        }
        if self.unanswered_prompt.as_ref() == Some(&text) {
            return;
        }
        if !builder.is_turn_open() && self.queued_prompts.is_empty() {
            builder.start_turn(&text);
            self.unanswered_prompt = Some(text);
        } else if !builder.is_turn_open() || matches!(get_str(&line["priority"]), "now" | "later") {
            self.queued_prompts.push_back(text);
        } else {
            self.steering_messages.push(text);
        }
    }

    fn handle_interrupt(&mut self, builder: &mut ScenarioBuilder) {
        self.is_interrupted = builder.is_turn_open();
        builder.set_fallback_end(Some(json!({ "end": "cancelled" })));
    }

    fn handle_result(&mut self, builder: &mut ScenarioBuilder, result: &Value) {
        if !builder.timeline().has_turn() || (!builder.is_turn_open() && !self.queued_prompts.is_empty()) {
            self.prepare_for_output(builder);
        }
        let models = result["modelUsage"].as_object().into_iter().flat_map(|models| models.values());
        self.messages.turn.context_window_size = models.filter_map(|model| model["contextWindow"].as_u64()).max();
        self.messages.turn.cost_usd = result["total_cost_usd"].as_f64();
        let end_step = convert_result(result, self.is_interrupted);
        self.finish_turn(builder);
        builder.end_turn(end_step);
    }

    fn finish_turn(&mut self, builder: &mut ScenarioBuilder) {
        self.messages.finish_turn(builder);
        self.queued_prompts.extend(self.steering_messages.drain(..));
        self.unanswered_prompt = None;
        self.is_after_tool_result = false;
        self.is_interrupted = false;
    }
}

impl FormatReader for StreamReader {
    fn get_name(&self) -> &'static str {
        "Claude Code stream-json"
    }

    fn push(&mut self, builder: &mut ScenarioBuilder, entry: &Entry) {
        let line = &entry.message;
        if !line["type"].is_string() {
            builder.report.invalid_line_count += 1;
            return;
        }
        if !line["parent_tool_use_id"].is_null() {
            return builder.report_unsupported("a subagent's own messages");
        }
        match (get_str(&line["type"]), get_str(&line["subtype"])) {
            ("system", "init") => self.handle_init(builder, line),
            ("system", "permission_denied") => {
                let reason = get_str(&line["decision_reason"]);
                self.messages.turn.add_automatic_decision(builder, get_str(&line["tool_use_id"]), false, reason);
            }
            ("stream_event", _) => {
                if line["event"]["type"] == "content_block_delta" {
                    self.prepare_for_output(builder);
                }
                self.messages.convert_stream_event(builder, &line["event"]);
            }
            ("assistant", _) => {
                self.prepare_for_output(builder);
                self.messages.convert_assistant_line(builder, line);
            }
            ("user", _) => self.handle_user_line(builder, line),
            ("control_request", _) if line["request"]["subtype"] == "interrupt" => self.handle_interrupt(builder),
            ("control_request", _) => {
                if line["request"]["subtype"] == "can_use_tool" {
                    self.prepare_for_output(builder);
                }
                control::convert_request(builder, &mut self.messages, line);
            }
            ("control_response", _) => control::convert_response(builder, &line["response"]),
            ("control_cancel_request", _) => requests::withdraw_request(builder, get_str(&line["request_id"])),
            ("result", _) => self.handle_result(builder, line),
            _ => {
                self.messages.retract_lines(builder, &line["retracted_message_uuids"]);
                report_unsupported_line(builder, line);
            }
        }
        if self.is_interrupted {
            self.handle_interrupt(builder);
        }
    }

    fn finish(&mut self, builder: &mut ScenarioBuilder) {
        for _ in 0..self.queued_prompts.len() + self.steering_messages.len() {
            builder.report_unsupported("a prompt that has no reply");
        }
    }
}

fn convert_result(result: &Value, is_interrupted: bool) -> Value {
    let is_error = result["is_error"] == true || result["subtype"] != "success";
    if get_str(&result["terminal_reason"]).starts_with("aborted") || (is_interrupted && is_error) {
        return json!({ "end": "cancelled" });
    }
    match (get_str(&result["subtype"]), get_str(&result["stop_reason"])) {
        ("error_max_turns", _) => json!({ "end": "max_turn_requests" }),
        (_, reason @ ("max_tokens" | "refusal")) => json!({ "end": reason }),
        (subtype, _) if is_error => {
            let errors = get_array(&result["errors"]).iter().chain([&result["result"]]).filter_map(Value::as_str);
            let message = errors.collect::<Vec<_>>().join("\n");
            json!({ "fail": if message.is_empty() { subtype } else { &message } })
        }
        _ => json!("end"),
    }
}
