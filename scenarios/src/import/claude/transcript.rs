//! Reads the transcripts that Claude Code stores in `~/.claude/projects/`.
//!
//! A transcript has no line that ends a turn, and often no `stop_reason`. A turn therefore lasts until the next prompt,
//! and it ended normally if its last message has text and calls no tool.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::messages::{MessageConverter, convert_stop_reason, is_api_error};
use super::report_unsupported_line;
use super::user_input::{UserInput, classify_user_input};
use crate::import::Entry;
use crate::import::builder::ScenarioBuilder;
use crate::import::format::FormatReader;
use crate::import::json::{get_array, get_str};

/// A prompt that is logged this soon after a tool result was queued while the tool ran, and continues the turn.
const MAX_STEERING_DELAY_MS: f64 = 1_000.0;
/// The model name of the replies that the CLI writes itself, such as "No response requested."
const SYNTHETIC_MODEL: &str = "<synthetic>";

#[derive(Default)]
pub(in crate::import) struct TranscriptReader {
    sessions: Vec<Session>,
    /// The index in `sessions`, by `sessionId` and `agentId`.
    session_indices: HashMap<String, usize>,
    /// The index in `sessions`, by the `uuid` of each line. A resumed session changes `sessionId` but keeps this chain.
    line_session_indices: HashMap<String, usize>,
    /// Whether a main-agent message has been read. Until then, the file may be a subagent's own transcript.
    has_main_agent: bool,
}

#[derive(Default)]
struct Session {
    is_sidechain: bool,
    messages: MessageConverter,
    /// The latest prompt, which starts a turn once the model replies.
    pending_prompt: Option<PendingPrompt>,
    /// The time of the last message, if it was a tool result.
    tool_result_time_ms: Option<f64>,
    /// The id of the last message that called a tool. Each block of a message is a separate line.
    tool_use_message_id: Option<String>,
}

struct PendingPrompt {
    text: String,
    uuid: Value,
    time_ms: Option<f64>,
    is_slash_command: bool,
}

impl TranscriptReader {
    pub fn matches(message: &Value) -> bool {
        let has_key = |key: &str| message.get(key).is_some();
        let has_stream_keys = has_key("session_id") || has_key("parent_tool_use_id");
        let has_transcript_keys =
            has_key("parentUuid") || has_key("sessionId") || (has_key("timestamp") && !has_stream_keys);
        has_transcript_keys && message["type"].is_string() && has_content(message)
    }

    fn find_session_index(&mut self, line: &Value) -> usize {
        let is_sidechain = line["isSidechain"] == true;
        let parent_uuid = line["parentUuid"].as_str().or(line["logicalParentUuid"].as_str());
        let parent_index = parent_uuid.and_then(|uuid| self.line_session_indices.get(uuid)).copied();
        let parent_index = parent_index.filter(|index| self.sessions[*index].is_sidechain == is_sidechain);
        let key = format!("{} {is_sidechain} {}", line["sessionId"], line["agentId"]);
        let key_index = *self.session_indices.entry(key).or_insert_with(|| {
            parent_index.unwrap_or_else(|| {
                self.sessions.push(Session { is_sidechain, ..Session::default() });
                self.sessions.len() - 1
            })
        });
        parent_index.unwrap_or(key_index)
    }
}

impl FormatReader for TranscriptReader {
    fn get_name(&self) -> &'static str {
        "Claude Code transcript"
    }

    fn push(&mut self, builder: &mut ScenarioBuilder, entry: &Entry) {
        let line = &entry.message;
        builder.limit_pauses();
        if !line["type"].is_string() {
            builder.report.invalid_line_count += 1;
            return;
        }
        if line["isSidechain"] == true && self.has_main_agent {
            return builder.report_unsupported("a subagent's own messages");
        }
        self.has_main_agent |= line["isSidechain"] != true && has_content(line);
        let session_index = self.find_session_index(line);
        if let Some(uuid) = line["uuid"].as_str()
            && self.line_session_indices.insert(uuid.to_owned(), session_index).is_some()
        {
            return builder.report_unsupported("a line whose `uuid` occurred earlier");
        }
        builder.select_session(&session_index.to_string());
        // Later lines have the shell's current directory.
        if builder.timeline().cwd.is_empty() {
            get_str(&line["cwd"]).clone_into(&mut builder.timeline_mut().cwd);
        }
        self.sessions[session_index].push(builder, line, entry.time_ms);
    }

    fn finish(&mut self, builder: &mut ScenarioBuilder) {
        for (index, session) in self.sessions.iter_mut().enumerate() {
            builder.select_session(&index.to_string());
            session.discard_pending_prompt(builder);
            session.messages.finish_turn(builder);
        }
    }
}

impl Session {
    fn push(&mut self, builder: &mut ScenarioBuilder, line: &Value, time_ms: Option<f64>) {
        let attachment = &line["attachment"];
        match get_str(&line["type"]) {
            "assistant" if has_content(line) => self.handle_assistant_line(builder, line),
            "user" if has_content(line) => self.handle_user_line(builder, line, time_ms),
            "attachment" if attachment["type"] == "queued_command" => {
                match classify_user_input(builder, attachment, &attachment["prompt"]) {
                    UserInput::Prompt(text) | UserInput::SlashCommand(text) => {
                        self.start_pending_turn(builder);
                        builder.add_steering_message(&text);
                    }
                    UserInput::LocalCommandOutput | UserInput::Interrupt | UserInput::Empty => {}
                }
            }
            _ => {
                if line["subtype"] == "local_command" {
                    self.discard_slash_command(builder);
                }
                self.messages.retract_lines(builder, &line["retractedMessageUuids"]);
                report_unsupported_line(builder, line);
            }
        }
    }

    fn handle_assistant_line(&mut self, builder: &mut ScenarioBuilder, line: &Value) {
        let message = &line["message"];
        if message["model"] == SYNTHETIC_MODEL && !is_api_error(line) {
            return builder.report_unsupported("a reply that Claude Code generated without the model");
        }
        self.start_pending_turn(builder);
        self.tool_result_time_ms = None;
        self.messages.convert_assistant_line(builder, line);
        let ends_with_text = message["content"].is_string()
            || get_array(&message["content"]).last().is_some_and(|block| block["type"] == "text");
        let message_id = message["id"].as_str().unwrap_or(get_str(&line["uuid"]));
        if get_array(&message["content"]).iter().any(|block| block["type"] == "tool_use") {
            self.tool_use_message_id = Some(message_id.to_owned());
        }
        let may_continue =
            message["stop_reason"] == "tool_use" || self.tool_use_message_id.as_deref() == Some(message_id);
        if ends_with_text && !may_continue && !is_api_error(line) {
            builder.set_fallback_end(convert_stop_reason(&message["stop_reason"]).or(Some(json!("end"))));
        }
    }

    fn handle_user_line(&mut self, builder: &mut ScenarioBuilder, line: &Value, time_ms: Option<f64>) {
        // This result is the user's answer to `AskUserQuestion`.
        if line["toolUseResult"]["answers"].is_object() {
            builder.skip_elapsed_time();
        }
        if self.messages.convert_tool_results(builder, line) {
            self.tool_result_time_ms = time_ms;
        }
        let delay_ms = time_ms.zip(self.tool_result_time_ms).map(|(now_ms, result_ms)| now_ms - result_ms);
        let is_steering = builder.timeline().is_end_unknown() && delay_ms.is_some_and(|ms| ms <= MAX_STEERING_DELAY_MS);
        let create_prompt =
            |text, is_slash_command| PendingPrompt { text, uuid: line["uuid"].clone(), time_ms, is_slash_command };
        match classify_user_input(builder, line, &line["message"]["content"]) {
            UserInput::Prompt(text) if is_steering => builder.add_steering_message(&text),
            UserInput::Prompt(text) => {
                // The model receives consecutive prompts together. A prompt with another parent replaces the pending one.
                let previous =
                    self.pending_prompt.take_if(|prompt| !prompt.is_slash_command && prompt.uuid == line["parentUuid"]);
                self.discard_pending_prompt(builder);
                let text = match previous {
                    Some(previous) => previous.text + "\n\n" + &text,
                    None => text,
                };
                self.pending_prompt = Some(create_prompt(text, false));
            }
            UserInput::SlashCommand(text) => {
                self.discard_pending_prompt(builder);
                self.pending_prompt = Some(create_prompt(text, true));
            }
            UserInput::LocalCommandOutput => self.discard_slash_command(builder),
            UserInput::Interrupt if builder.is_turn_open() || self.pending_prompt.is_some() => {
                self.start_pending_turn(builder);
                builder.set_fallback_end(Some(json!({ "end": "cancelled" })));
                builder.close_turn();
            }
            UserInput::Interrupt | UserInput::Empty => {}
        }
    }

    /// Starts the turn of the pending prompt, or ensures that a turn is open if there is none.
    fn start_pending_turn(&mut self, builder: &mut ScenarioBuilder) {
        match self.pending_prompt.take() {
            Some(prompt) => {
                self.messages.finish_turn(builder);
                builder.start_turn_at(&prompt.text, prompt.time_ms);
            }
            None if builder.is_turn_open() => {}
            None => {
                self.messages.finish_turn(builder);
                builder.ensure_turn();
            }
        }
    }

    fn discard_slash_command(&mut self, builder: &mut ScenarioBuilder) {
        if self.pending_prompt.as_ref().is_some_and(|prompt| prompt.is_slash_command) {
            self.discard_pending_prompt(builder);
        }
    }

    fn discard_pending_prompt(&mut self, builder: &mut ScenarioBuilder) {
        match self.pending_prompt.take() {
            Some(prompt) if prompt.is_slash_command => builder.report_unsupported("a local slash command"),
            Some(_) => builder.report_unsupported("a prompt that has no reply"),
            None => {}
        }
    }
}

fn has_content(line: &Value) -> bool {
    matches!(line["message"]["content"], Value::String(_) | Value::Array(_))
}
