//! Decodes an agent's requests and notifications.

use serde::Deserialize;
use serde_json::Value;
use understudy_scenarios::import::{parse_permission_options, parse_question};

use super::get_string;
use crate::jsonrpc::Call;
use crate::protocol::v1::iterate_array;
use crate::protocol::{AgentMessage, Role, ToolCallReport};

/// Fields that contain a type tag or binary data. Fields whose names end in `Id` are not displayed either.
const UNDISPLAYED_FIELDS: [&str; 3] = ["sessionUpdate", "type", "data"];

pub(crate) fn decode_call(Call { method, params, .. }: &Call) -> AgentMessage {
    match method.as_str() {
        "session/update" => decode_update(&params["update"]),
        "session/request_permission" => AgentMessage::PermissionRequest {
            call: decode_tool_call(&params["toolCall"]),
            options: parse_permission_options(params),
        },
        "elicitation/create" => AgentMessage::Question(Box::new(parse_question(params).unwrap_or_default())),
        "$/cancel_request" => AgentMessage::CancelRequest { request_id: params.get("requestId").cloned() },
        _ => AgentMessage::OtherCall,
    }
}

pub(crate) fn collect_display_text(value: &Value) -> String {
    let mut text = String::new();
    append_display_text(value, &mut text);
    text
}

fn append_display_text(value: &Value, text: &mut String) {
    match value {
        Value::String(string) => text.extend([string, "\n"]),
        Value::Array(items) => items.iter().for_each(|item| append_display_text(item, text)),
        Value::Object(fields) => {
            for (key, field) in fields {
                if !UNDISPLAYED_FIELDS.contains(&key.as_str()) && !key.ends_with("Id") {
                    append_display_text(field, text);
                }
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn decode_update(update: &Value) -> AgentMessage {
    match update["sessionUpdate"].as_str().unwrap_or_default() {
        "agent_message_chunk" => decode_chunk(Role::Agent, update),
        "agent_thought_chunk" => decode_chunk(Role::Thought, update),
        "user_message_chunk" => decode_chunk(Role::User, update),
        "tool_call" => AgentMessage::ToolCall { call: decode_tool_call(update), is_new: true },
        "tool_call_update" => AgentMessage::ToolCall { call: decode_tool_call(update), is_new: false },
        "plan" | "plan_removed" => decode_plan(update),
        "plan_update" => decode_plan(&update["plan"]),
        "subagent_update" => AgentMessage::Subagent {
            session_id: get_string(update, "sessionId").unwrap_or_default(),
            is_running: update["state"]["state"].as_str().map(|state| state != "idle"),
        },
        "available_commands_update" | "config_option_update" => AgentMessage::MenuUpdate,
        _ => AgentMessage::OtherUpdate,
    }
}

fn decode_chunk(role: Role, update: &Value) -> AgentMessage {
    AgentMessage::Chunk {
        role,
        message_id: get_string(update, "messageId"),
        text: get_string(&update["content"], "text"),
    }
}

fn decode_plan(plan: &Value) -> AgentMessage {
    let is_running = iterate_array(&plan["entries"]).any(|entry| entry["status"] == "in_progress");
    AgentMessage::Plan { id: get_string(plan, "planId"), is_running }
}

fn decode_tool_call(call: &Value) -> ToolCallReport {
    ToolCallReport {
        id: get_string(call, "toolCallId").unwrap_or_default(),
        title: get_string(call, "title"),
        name: get_string(call, "name"),
        kind: Deserialize::deserialize(&call["kind"]).ok(),
        has_kind: !call["kind"].is_null(),
        status: Deserialize::deserialize(&call["status"]).ok(),
        paths: iterate_array(&call["locations"]).filter_map(|location| get_string(location, "path")).collect(),
        input: call["rawInput"].clone(),
        display_text: collect_display_text(call),
    }
}
