//! Converts ACP payloads to steps. Keys are only renamed, so a payload with a field that the step lacks does not parse.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::agent::Setup;
use crate::import::builder::ScenarioBuilder;
use crate::import::json::{get_array, get_str, remove_null_fields, rename_keys};

/// Converts a content block to a chunk of `say`.
pub(super) fn convert_content_block(block: &Value) -> Value {
    let fields = rename_keys(block, &[("type", ""), ("mimeType", "mime")]);
    let has_one_field = fields.as_object().is_some_and(|fields| fields.len() == 1);
    match get_str(&block["type"]) {
        "text" if has_one_field && block["text"].is_string() => block["text"].clone(),
        "resource" if has_one_field => json!({ "resource": rename_keys(&block["resource"], &[("mimeType", "mime")]) }),
        "resource_link" => json!({ "link": fields }),
        kind => json!({ kind: fields }),
    }
}

/// Converts a tool call or its update to the body of a `tool` step.
pub(super) fn convert_tool_call(call: &Value) -> Value {
    let renames = [
        ("sessionUpdate", ""),
        ("toolCallId", "id"),
        ("rawInput", "input"),
        ("rawOutput", "output"),
        ("_meta", "meta"),
    ];
    let mut tool = rename_keys(call, &renames);
    for location in tool.get_mut("locations").and_then(Value::as_array_mut).into_iter().flatten() {
        *location = remove_null_fields(location.take());
    }
    for content in tool.get_mut("content").and_then(Value::as_array_mut).into_iter().flatten() {
        *content = match get_str(&content["type"]) {
            "content" if content["_meta"].is_null() => convert_content_block(&content["content"]),
            "diff" => json!({ "diff": rename_keys(content, &[("type", ""), ("oldText", "old"), ("newText", "new")]) }),
            // `UpdateConverter` writes this in place of `session` content.
            "subagent" => json!({ "subagent": content["name"] }),
            _ => json!({ "unknown": content }),
        };
    }
    tool
}

/// Converts an update that is not text, a tool call or gated. Returns `None` if no typed step can represent it.
pub(super) fn convert_state_update(update: &Value) -> Option<Value> {
    Some(match get_str(&update["sessionUpdate"]) {
        _ if !update["_meta"].is_null() => return None,
        "plan" => json!({ "plan": { "entries": convert_plan_entries(&update["entries"]) } }),
        "available_commands_update" => {
            json!({ "commands": Value::from_iter(get_array(&update["availableCommands"]).iter().map(convert_command)) })
        }
        "current_mode_update" => json!({ "mode": update["currentModeId"] }),
        // A null title clears the title, which the step cannot represent.
        "session_info_update" if update.get("title") != Some(&Value::Null) => {
            json!({ "info": rename_keys(update, &[("sessionUpdate", ""), ("updatedAt", "updated")]) })
        }
        "usage_update" => {
            let mut usage = rename_keys(update, &[("sessionUpdate", ""), ("cost", "")]);
            usage["cost"] = update["cost"]["amount"].clone();
            usage["currency"] = update["cost"]["currency"].clone();
            json!({ "usage": remove_null_fields(usage) })
        }
        _ => return None,
    })
}

pub(super) fn convert_plan_entries(entries: &Value) -> Vec<Value> {
    get_array(entries).iter().map(|entry| rename_keys(entry, &[("content", "text")])).collect()
}

fn convert_command(command: &Value) -> Value {
    let mut converted = rename_keys(command, &[("input", "")]);
    converted["hint"] = command["input"]["hint"].clone();
    remove_null_fields(converted)
}

pub(super) fn convert_config_options(builder: &mut ScenarioBuilder, options: &Value) -> Vec<Value> {
    let mut converted = Vec::new();
    for option in get_array(options) {
        let mut choices = Vec::new();
        for choice in get_array(&option["options"]) {
            if let Some(group) = choice["options"].as_array() {
                builder.report_unsupported("the grouping of a session option's choices");
                choices.extend(group.iter().map(|choice| convert_choice(choice, "value")));
            } else {
                choices.push(convert_choice(choice, "value"));
            }
        }
        // A step's option without choices is a boolean.
        if choices.is_empty() && option["type"] != "boolean" {
            builder.report_unsupported("a session option that is neither a boolean nor a list of choices");
            continue;
        }
        converted.push(remove_null_fields(json!({
            "id": option["id"], "name": option["name"], "description": option["description"],
            "category": option["category"], "choices": choices, "value": option["currentValue"],
        })));
    }
    converted
}

fn convert_choice(choice: &Value, value_key: &str) -> Value {
    remove_null_fields(
        json!({ "value": choice[value_key], "title": choice["name"], "description": choice["description"] }),
    )
}

/// Stores the modes and options in the `result` that opens a session as the scenario's `agent` key.
pub(super) fn convert_setup(builder: &mut ScenarioBuilder, result: &Value) {
    if builder.timeline().has_turn() {
        return;
    }
    let mut modes: Vec<_> =
        get_array(&result["modes"]["availableModes"]).iter().map(|mode| convert_choice(mode, "id")).collect();
    // A scenario's session starts in its first mode.
    modes.sort_by_key(|mode| mode["value"] != result["modes"]["currentModeId"]);
    let setup = json!({ "modes": modes, "options": convert_config_options(builder, &result["configOptions"]) });
    if Setup::deserialize(&setup).is_ok() {
        builder.timeline_mut().setup = setup;
    } else {
        builder.report_unsupported("malformed modes or options of a new session");
    }
}
