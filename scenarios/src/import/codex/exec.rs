//! Reads the output of `codex exec --json`, which has neither prompts nor times.

use serde_json::{Value, json};

use super::items::ItemConverter;
use crate::import::Entry;
use crate::import::builder::ScenarioBuilder;
use crate::import::format::FormatReader;
use crate::import::json::{get_array, get_str, rename_keys};
use crate::import::provider::{create_fail_step, replace_plan};

#[derive(Default)]
pub(in crate::import) struct ExecReader {
    items: ItemConverter,
    /// Makes item ids unique, because each `codex exec resume` numbers its items from 0.
    turn_count: usize,
}

impl ExecReader {
    pub fn matches(message: &Value) -> bool {
        let kind = get_str(&message["type"]);
        (kind == "thread.started" && message["thread_id"].is_string())
            || (kind.starts_with("item.") && message["item"]["id"].is_string())
    }

    fn handle_item(&mut self, builder: &mut ScenarioBuilder, event_type: &str, item: &Value) {
        // Early versions name the field `item_type`.
        let kind = item["type"].as_str().unwrap_or(get_str(&item["item_type"]));
        if kind == "error" {
            return builder.report_unsupported("a warning");
        }
        builder.ensure_turn();
        if kind == "todo_list" {
            let convert_entry = |entry: &Value| json!({ "text": entry["text"], "status": if entry["completed"] == true { "completed" } else { "pending" } });
            return replace_plan(builder, &Vec::from_iter(get_array(&item["items"]).iter().map(convert_entry)), "text");
        }
        let mut item = translate_item(kind, item);
        item["id"] = format!("{} {}", self.turn_count, item["id"]).into();
        if event_type == "item.completed" {
            self.items.complete_item(builder, &item);
        } else {
            self.items.start_item(builder, &item);
        }
    }
}

impl FormatReader for ExecReader {
    fn get_name(&self) -> &'static str {
        "codex exec --json"
    }

    fn push(&mut self, builder: &mut ScenarioBuilder, entry: &Entry) {
        let event = &entry.message;
        match get_str(&event["type"]) {
            "thread.started" => builder.select_session(get_str(&event["thread_id"])),
            "turn.started" => {
                self.turn_count += 1;
                builder.start_turn("");
            }
            kind @ ("item.started" | "item.updated" | "item.completed") => {
                self.handle_item(builder, kind, &event["item"])
            }
            "turn.completed" => {
                self.items.turn.used_token_count = event["usage"]["input_tokens"].as_u64();
                self.items.turn.finish(builder);
                builder.end_turn(json!("end"));
            }
            "turn.failed" => builder.end_turn(create_fail_step(&event["error"])),
            // Codex also reports a retried request this way, so only a later event or the end of the log ends the turn.
            "error" if builder.is_turn_open() => builder.set_fallback_end(Some(create_fail_step(event))),
            "" => builder.report.invalid_line_count += 1,
            kind => builder.report_unsupported(&format!("an event of type `{kind}`")),
        }
    }
}

/// Translates `item` to the `app-server` format.
fn translate_item(kind: &str, item: &Value) -> Value {
    let mut translated = rename_keys(item, &[("aggregated_output", "aggregatedOutput")]);
    translated["type"] = match kind {
        "agent_message" | "assistant_message" => "agentMessage",
        "command_execution" => "commandExecution",
        "file_change" => "fileChange",
        "mcp_tool_call" => "mcpToolCall",
        "collab_tool_call" => "collabAgentToolCall",
        "tool_call" => "dynamicToolCall",
        "web_search" => "webSearch",
        other => other,
    }
    .into();
    if kind == "reasoning" {
        translated["summary"] = json!([item["text"]]);
    }
    let translate_change = |change: &Value| {
        let move_path = change["move_path_uri"].as_str().map(|uri| uri.trim_start_matches("file://"));
        json!({ "path": change["path"], "kind": { "type": change["kind"], "move_path": move_path } })
    };
    translated["changes"] = get_array(&item["changes"]).iter().map(translate_change).collect();
    translated
}
