//! Maps Claude Code's built-in tools to kinds, titles and diffs.

use serde_json::Value;

use crate::import::json::{get_array, get_str};
use crate::import::provider::{ToolCall, create_diff};

pub(super) fn describe_tool_use(name: &str, input: &Value) -> ToolCall {
    let path = input["file_path"].as_str().unwrap_or(get_str(&input["notebook_path"]));
    let describe_call = |kind, title_prefix: &str, subject_key: &str| match input[subject_key].as_str() {
        Some(subject) => ToolCall::new(kind, format!("{title_prefix} {subject}").trim(), input.clone()),
        None => ToolCall::new(kind, name, input.clone()),
    };
    match name {
        "Bash" | "PowerShell" => describe_call("execute", "", "command"),
        "Read" | "NotebookRead" => ToolCall::for_read(path, input.clone()),
        "Write" | "Edit" | "MultiEdit" => {
            let diffs = get_array(&input["edits"]).iter().chain([input]).filter_map(|edit| {
                let new_text = edit["new_string"].as_str().or(edit["content"].as_str())?;
                Some(create_diff(path, edit["old_string"].as_str(), new_text))
            });
            ToolCall::for_edit(vec![path.to_owned()], diffs.collect(), input.clone())
        }
        "Grep" | "Glob" => describe_call("search", "Search for", "pattern"),
        "WebSearch" => describe_call("fetch", "Search the web for", "query"),
        "WebFetch" => describe_call("fetch", "Fetch", "url"),
        "Task" | "Agent" => describe_call("think", "Delegate:", "description"),
        "ExitPlanMode" => ToolCall::new("switch_mode", name, input.clone()),
        _ => ToolCall::for_named_tool(name, input.clone()),
    }
}

/// Describes an edit of one cell. Only the tool's result has `old_source`.
pub(super) fn describe_notebook_edit(input: &Value, old_source: Option<&str>) -> ToolCall {
    let path = get_str(&input["notebook_path"]);
    let new_source = if input["edit_mode"] == "delete" { "" } else { get_str(&input["new_source"]) };
    ToolCall::for_edit(vec![path.to_owned()], vec![create_diff(path, old_source, new_source)], input.clone())
}
