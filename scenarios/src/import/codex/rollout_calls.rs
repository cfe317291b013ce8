//! Converts the tool calls of one turn of a rollout.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::items::{ItemConverter, describe_command};
use super::patch::{describe_file_changes, parse_patch};
use crate::import::builder::ScenarioBuilder;
use crate::import::json::{get_array, get_str, rename_keys};
use crate::import::provider::{ToolCall, convert_tool_result, replace_plan};

/// The lines that report a command's exit code, in the header that precedes `Output:`.
const EXIT_CODE_PREFIXES: [&str; 2] = ["Exit code: ", "Process exited with code "];
/// The prefixes of the outputs of calls that did not run to completion.
const FAILURE_PREFIXES: [&str; 6] = [
    "aborted",
    "apply_patch verification failed",
    "exec command rejected",
    "exec_command failed",
    "patch rejected",
    "failed ",
];

#[derive(Default)]
pub(super) struct RolloutCalls {
    pub items: ItemConverter,
    /// The calls that have no output yet, by `call_id`.
    running_calls: HashMap<String, RunningCall>,
    finished_call_ids: HashSet<String>,
}

enum RunningCall {
    PlanUpdate,
    /// `status` comes from the call's end event, which precedes its output.
    Tool {
        diffs: Vec<Value>,
        status: Option<String>,
    },
}

impl RolloutCalls {
    /// Converts a response item that calls a tool. `default_id` identifies an item that has no `call_id`.
    pub fn start_call(&mut self, builder: &mut ScenarioBuilder, item: &Value, default_id: &str) {
        let call_id = item["call_id"].as_str().unwrap_or(default_id);
        let action = &item["action"];
        if item["type"] == "web_search_call" {
            let query = [&action["query"], &action["queries"][0], &action["url"]].into_iter().find_map(Value::as_str);
            let search = json!({ "type": "webSearch", "id": call_id, "query": query, "status": item["status"] });
            return self.items.complete_item(builder, &search);
        }
        let input = match item["arguments"].as_str() {
            Some(arguments) => serde_json::from_str(arguments).unwrap_or_else(|_| arguments.into()),
            None => [&item["arguments"], &item["input"]]
                .into_iter()
                .find(|input| !input.is_null())
                .unwrap_or(action)
                .clone(),
        };
        let name = if item["type"] == "local_shell_call" { "shell" } else { get_str(&item["name"]) };
        let running_call = if name == "update_plan" && input["plan"].is_array() {
            replace_plan(builder, get_array(&input["plan"]), "step");
            RunningCall::PlanUpdate
        } else {
            let call = describe_function_call(builder, name, input);
            call.announce(builder, call_id);
            RunningCall::Tool { diffs: call.diffs, status: None }
        };
        self.running_calls.insert(call_id.to_owned(), running_call);
    }

    /// Converts a response item that has a call's output.
    pub fn finish_call(&mut self, builder: &mut ScenarioBuilder, item: &Value) {
        let call_id = get_str(&item["call_id"]);
        self.finished_call_ids.insert(call_id.to_owned());
        match self.running_calls.remove(call_id) {
            None => builder.report_unsupported("the result of a tool call that is not in the turn"),
            Some(RunningCall::PlanUpdate) => {}
            Some(RunningCall::Tool { diffs, status }) => {
                let (output, is_failure) = parse_output(&item["output"]);
                let status = status.as_deref().unwrap_or(if is_failure { "failed" } else { "completed" });
                let is_applied_patch = status == "completed" && !diffs.is_empty();
                let contents = if is_applied_patch { diffs } else { convert_tool_result(builder, &output) };
                self.items.turn.finish_call(builder, call_id, status, contents);
            }
        }
    }

    /// Converts an event that ends a call. A call that a script made in code mode has an event and no response item.
    pub fn handle_call_event(&mut self, builder: &mut ScenarioBuilder, event: &Value) {
        let item = translate_call_event(event);
        let call_id = get_str(&item["id"]);
        match self.running_calls.get_mut(call_id) {
            Some(RunningCall::Tool { status, .. }) => *status = item["status"].as_str().map(str::to_owned),
            Some(RunningCall::PlanUpdate) => {}
            None if self.finished_call_ids.contains(call_id) => {}
            None if builder.is_turn_open() => self.items.complete_item(builder, &item),
            None => builder.report_unsupported(&format!("an item of type `{}` outside a turn", get_str(&item["type"]))),
        }
    }
}

fn describe_function_call(builder: &ScenarioBuilder, name: &str, input: Value) -> ToolCall {
    let command = input.get("cmd").unwrap_or(&input["command"]);
    let patch = match name {
        "apply_patch" => input.as_str().or(input["input"].as_str()),
        _ => command[1].as_str().filter(|_| command[0] == "apply_patch"),
    };
    if let Some(changes) = patch.map(parse_patch).filter(|changes| !changes.is_empty()) {
        return describe_file_changes(builder, &changes);
    }
    match name {
        "shell" | "shell_command" | "exec_command" | "container.exec" if !command.is_null() => {
            describe_command(builder, command)
        }
        "view_image" => ToolCall::for_read(get_str(&input["path"]), Value::Null),
        _ => ToolCall::for_named_tool(name, input),
    }
}

/// Returns a call's output without the header that Codex adds for the model, and whether the call failed.
fn parse_output(output: &Value) -> (Value, bool) {
    let Some(text) = output.as_str() else {
        return (output.get("content").unwrap_or(output).clone(), output["success"] == false);
    };
    if let Ok(mut wrapper) = serde_json::from_str::<Value>(text)
        && let Some(exit_code) = wrapper["metadata"]["exit_code"].as_i64()
    {
        return (wrapper["output"].take(), exit_code != 0);
    }
    let parse_exit_code =
        |line: &str| EXIT_CODE_PREFIXES.iter().find_map(|prefix| line.strip_prefix(prefix)?.parse::<i64>().ok());
    if let Some((header, body)) = text.split_once("\nOutput:\n")
        && header.lines().any(|line| line.starts_with("Wall time: "))
    {
        return (body.into(), header.lines().find_map(parse_exit_code).is_some_and(|exit_code| exit_code != 0));
    }
    let is_failure =
        FAILURE_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) || text.ends_with("aborted by user");
    (output.clone(), is_failure)
}

/// Translates an `item_completed` or `*_end` event to an item in the `app-server` format.
fn translate_call_event(event: &Value) -> Value {
    let source = event.get("item").unwrap_or(event);
    let renames = [("call_id", "id"), ("aggregated_output", "aggregatedOutput"), ("content_items", "contentItems")];
    let mut item = rename_keys(source, &renames);
    item["type"] = match get_str(&source["type"]) {
        "CommandExecution" | "exec_command_end" => "commandExecution",
        "FileChange" | "patch_apply_end" => "fileChange",
        "McpToolCall" | "mcp_tool_call_end" => "mcpToolCall",
        "DynamicToolCall" => "dynamicToolCall",
        "CollabAgentToolCall" => "collabAgentToolCall",
        "ImageView" => "imageView",
        other => other,
    }
    .into();
    let translate_change = |(path, change): (&String, &Value)| {
        let diff = change.get("unified_diff").unwrap_or(&change["content"]);
        json!({ "path": path, "kind": { "type": change["type"], "move_path": change["move_path"] }, "diff": diff })
    };
    item["changes"] = source["changes"].as_object().into_iter().flatten().map(translate_change).collect();
    let result = &source["result"];
    if source["type"] == "mcp_tool_call_end" {
        for key in ["server", "tool", "arguments"] {
            item[key] = source["invocation"][key].clone();
        }
        item["result"] = result["Ok"].clone();
        item["error"] = json!({ "message": result["Err"] });
    }
    let has_failed = source["success"] == false
        || source["exit_code"].as_i64().is_some_and(|exit_code| exit_code != 0)
        || result["Ok"]["isError"] == true
        || !result["Err"].is_null();
    if has_failed && item["status"].is_null() {
        item["status"] = "failed".into();
    }
    item
}
