//! Encodes session updates.

use serde_json::{Value, json};
use understudy_scenarios::agent::{Command, Compaction, Content, Message, Plan, Subagent, SubagentState, Usage};

use super::content::{encode_block, encode_text_block, encode_tool_call};
use super::remove_null_fields;
use super::response::encode_options;
use crate::protocol::{ClientInfo, Role, SessionUpdate, UpdateEnvelope};

const DEFAULT_CURRENCY: &str = "USD";

pub(crate) fn create_envelope(session_id: &str) -> UpdateEnvelope {
    let session_id = Value::from(session_id);
    let prefix =
        format!(r#"{{"jsonrpc":"2.0","method":"session/update","params":{{"sessionId":{session_id},"update":"#);
    UpdateEnvelope { prefix, suffix: "}}" }
}

pub(crate) fn encode_update(update: SessionUpdate, client: &ClientInfo) -> String {
    let update = match update {
        SessionUpdate::Chunk { role, message_id, content } => return encode_chunk(role, message_id, content),
        SessionUpdate::Raw(fields) => return json!(fields).to_string(),
        SessionUpdate::PromptBlock(block) => {
            return json!({ "sessionUpdate": "user_message_chunk", "content": block }).to_string();
        }
        SessionUpdate::ToolCall { call, is_new } => {
            let mut update = encode_tool_call(call);
            update["sessionUpdate"] = json!(if is_new { "tool_call" } else { "tool_call_update" });
            update
        }
        SessionUpdate::ToolTerminal { tool_call_id, terminal_id } => json!({
            "sessionUpdate": "tool_call_update", "toolCallId": tool_call_id,
            "content": [{ "type": "terminal", "terminalId": terminal_id }],
        }),
        SessionUpdate::Plan(plan) => encode_plan(plan),
        SessionUpdate::Commands(commands) => encode_commands(commands),
        SessionUpdate::Mode(id) => json!({ "sessionUpdate": "current_mode_update", "currentModeId": id }),
        SessionUpdate::Options(options) => {
            json!({ "sessionUpdate": "config_option_update", "configOptions": encode_options(options, client) })
        }
        SessionUpdate::Info(info) => {
            json!({ "sessionUpdate": "session_info_update", "title": info.title, "updatedAt": info.updated })
        }
        SessionUpdate::Usage(usage) => encode_usage(usage),
        SessionUpdate::Notice(notice) => json!({
            "sessionUpdate": "notice", "severity": notice.severity, "title": notice.title,
            "description": notice.description,
        }),
        SessionUpdate::Compaction(compaction) => encode_compaction(compaction),
        SessionUpdate::Subagent { session_id, subagent } => encode_subagent(&session_id, subagent),
        SessionUpdate::Message { message, sender_id, recipient_id } => {
            encode_message(message, &sender_id, &recipient_id)
        }
    };
    remove_null_fields(update).to_string()
}

/// Concatenates strings, because building a `Value` for each text chunk would dominate the cost of streaming.
fn encode_chunk(role: Role, message_id: Option<&str>, content: Content) -> String {
    let prefix = match role {
        Role::Agent => r#"{"sessionUpdate":"agent_message_chunk","content":"#,
        Role::Thought => r#"{"sessionUpdate":"agent_thought_chunk","content":"#,
        Role::User => r#"{"sessionUpdate":"user_message_chunk","content":"#,
    };
    let id_field = message_id.map(|id| format!(r#","messageId":{}"#, json!(id))).unwrap_or_default();
    if let Content::Text(text) = content {
        [prefix, r#"{"type":"text","text":"#, &Value::String(text).to_string(), "}", &id_field, "}"].concat()
    } else {
        format!("{prefix}{}{id_field}}}", encode_block(&content))
    }
}

fn encode_plan(plan: &Plan) -> Value {
    let entries: Value = (plan.entries.iter())
        .map(|entry| json!({ "content": entry.text, "status": entry.status, "priority": entry.priority }))
        .collect();
    let Some(id) = &plan.id else { return json!({ "sessionUpdate": "plan", "entries": entries }) };
    if plan.removed {
        return json!({ "sessionUpdate": "plan_removed", "planId": id });
    }
    let content = match &plan.markdown {
        Some(text) => json!({ "type": "markdown", "planId": id, "content": text }),
        None => json!({ "type": "items", "planId": id, "entries": entries }),
    };
    json!({ "sessionUpdate": "plan_update", "plan": content })
}

fn encode_commands(commands: &[Command]) -> Value {
    let commands = commands.iter().map(|command| {
        let input = command.hint.as_ref().map(|hint| json!({ "hint": hint }));
        remove_null_fields(json!({ "name": command.name, "description": command.description, "input": input }))
    });
    json!({ "sessionUpdate": "available_commands_update", "availableCommands": Value::from_iter(commands) })
}

fn encode_usage(usage: &Usage) -> Value {
    let currency = usage.currency.as_deref().unwrap_or(DEFAULT_CURRENCY);
    let cost = usage.cost.map(|amount| json!({ "amount": amount, "currency": currency }));
    json!({ "sessionUpdate": "usage_update", "used": usage.used, "size": usage.size, "cost": cost })
}

fn encode_compaction(Compaction { id, status, summary, error, append }: &Compaction) -> Value {
    match append {
        Some(text) => {
            let content = encode_text_block(text);
            json!({ "sessionUpdate": "compaction_summary_chunk", "compactionId": id, "content": content })
        }
        None => json!({
            "sessionUpdate": "compaction_update", "compactionId": id, "status": status, "error": error,
            "summary": summary.as_ref().map(|text| [encode_text_block(text)]),
        }),
    }
}

fn encode_subagent(session_id: &str, subagent: &Subagent) -> Value {
    let state = subagent.state.or(subagent.reason.map(|_| SubagentState::Idle));
    json!({
        "sessionUpdate": "subagent_update", "sessionId": session_id, "title": subagent.title,
        "description": subagent.description,
        "state": state.map(|state| remove_null_fields(json!({ "state": state, "stopReason": subagent.reason }))),
    })
}

fn encode_message(message: &Message, sender_id: &str, recipient_id: &str) -> Value {
    let content = encode_text_block(&message.text);
    if message.append {
        return json!({ "sessionUpdate": "session_message_chunk", "messageId": message.id, "content": content });
    }
    json!({
        "sessionUpdate": "session_message", "messageId": message.id, "content": [content],
        "senderSessionId": sender_id, "recipientSessionId": recipient_id,
    })
}
