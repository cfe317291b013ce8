//! Converts thread items in the `app-server` format. The other two readers translate their items to that format.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::patch::describe_file_changes;
use crate::import::builder::ScenarioBuilder;
use crate::import::json::{get_array, get_str};
use crate::import::provider::{ProviderTurn, ToolCall, convert_tool_result};

#[derive(Default)]
pub(super) struct ItemConverter {
    pub turn: ProviderTurn,
    /// The output deltas of each running command, which are used if the completed item lacks its output.
    command_outputs: HashMap<String, String>,
}

impl ItemConverter {
    pub fn start_item(&mut self, builder: &mut ScenarioBuilder, item: &Value) {
        // The query of a search is known only when it completes.
        if item["type"] != "webSearch"
            && let Some(call) = describe_item(builder, item)
        {
            call.announce(builder, get_str(&item["id"]));
        }
    }

    pub fn append_output(&mut self, item_id: &str, delta: &str) {
        *self.command_outputs.entry(item_id.to_owned()).or_default() += delta;
    }

    pub fn complete_item(&mut self, builder: &mut ScenarioBuilder, item: &Value) {
        let item_id = get_str(&item["id"]);
        match get_str(&item["type"]) {
            "agentMessage" | "plan" => {
                self.turn.complete_text(builder, "say", item_id, get_str(&item["text"]));
                for _ in get_array(&item["questions"]) {
                    builder.report_unsupported("an asynchronous question in an agent message");
                }
            }
            "reasoning" => {
                for key in ["summary", "content"] {
                    for (index, part) in get_array(&item[key]).iter().enumerate() {
                        self.turn.complete_text(builder, "think", &format!("{item_id} {key} {index}"), get_str(part));
                    }
                }
            }
            kind => match describe_item(builder, item) {
                Some(call) => self.complete_call(builder, item, call),
                None => builder.report_unsupported(&format!("an item of type `{kind}`")),
            },
        }
    }

    fn complete_call(&mut self, builder: &mut ScenarioBuilder, item: &Value, call: ToolCall) {
        let item_id = get_str(&item["id"]);
        call.announce(builder, item_id);
        let streamed_output = self.command_outputs.remove(item_id).map(Value::from).unwrap_or_default();
        let output = if item["aggregatedOutput"].is_null() { &streamed_output } else { &item["aggregatedOutput"] };
        let results = [output, &item["result"]["content"], &item["contentItems"], &item["error"]["message"]];
        let contents = results.into_iter().flat_map(|result| convert_tool_result(builder, result));
        let contents = contents.chain(call.diffs).collect();
        self.turn.finish_call(builder, item_id, item["status"].as_str().unwrap_or("completed"), contents);
    }
}

/// Returns `None` for an item that is not a tool call.
fn describe_item(builder: &ScenarioBuilder, item: &Value) -> Option<ToolCall> {
    let tool_name = get_str(&item["tool"]);
    Some(match get_str(&item["type"]) {
        "commandExecution" => describe_command(builder, &item["command"]),
        "fileChange" => describe_file_changes(builder, get_array(&item["changes"])),
        "mcpToolCall" => {
            ToolCall::new("other", format!("{}: {tool_name}", get_str(&item["server"])), item["arguments"].clone())
        }
        "dynamicToolCall" => ToolCall::new("other", tool_name, item["arguments"].clone()),
        "collabAgentToolCall" => ToolCall::new("think", tool_name, json!({ "prompt": item["prompt"] })),
        "imageView" => ToolCall::for_read(get_str(&item["path"]), Value::Null),
        "webSearch" => {
            let title = format!("Search the web for {}", get_str(&item["query"]));
            ToolCall::new("fetch", title, json!({ "query": item["query"] }))
        }
        _ => return None,
    })
}

/// Describes `command`, a command line or an argument array, without the `sh -c` that Codex wraps it in.
pub(super) fn describe_command(builder: &ScenarioBuilder, command: &Value) -> ToolCall {
    let mut arguments = match command.as_str() {
        Some(command_line) => json!(shlex::split(command_line)),
        None => command.clone(),
    };
    let command_line = match (get_array(&arguments), command.as_str()) {
        // The whole script is kept, with one level of quoting removed, and is redacted with all other text.
        ([shell, flag, script], _) if get_str(shell).ends_with("sh") && (flag == "-lc" || flag == "-c") => {
            get_str(script).to_owned()
        }
        (_, Some(command_line)) => command_line.to_owned(),
        (_, None) => {
            // Quoting can insert characters into a secret, so the arguments are redacted first.
            builder.options.redactor.redact_json(&mut arguments);
            let words = get_array(&arguments).iter().map(get_str);
            shlex::try_join(words.clone()).unwrap_or_else(|_| words.collect::<Vec<_>>().join(" "))
        }
    };
    ToolCall::new("execute", &command_line, json!({ "command": command_line }))
}
