//! Encodes content blocks and tool calls.

use serde_json::{Value, json};
use understudy_scenarios::agent::Content;

use super::remove_null_fields;
use crate::protocol::{ToolCall, get_subagent_session_id};

/// Content that is valid only in a tool call is encoded as empty text. The scenario linter rejects it.
pub(super) fn encode_block(content: &Content) -> Value {
    remove_null_fields(match content {
        Content::Text(text) => encode_text_block(text),
        Content::Image(media) => json!({ "type": "image", "data": media.data, "mimeType": media.mime }),
        Content::Audio(media) => json!({ "type": "audio", "data": media.data, "mimeType": media.mime }),
        Content::Link(link) => json!({
            "type": "resource_link", "uri": link.uri, "name": link.name.as_ref().unwrap_or(&link.uri),
            "title": link.title, "description": link.description, "mimeType": link.mime,
        }),
        Content::Resource(resource) => {
            let text = resource.text.as_deref().or(resource.blob.is_none().then_some(""));
            let fields = json!({ "uri": resource.uri, "mimeType": resource.mime, "text": text, "blob": resource.blob });
            json!({ "type": "resource", "resource": remove_null_fields(fields) })
        }
        Content::Diff(_) | Content::Subagent(_) => encode_text_block(""),
    })
}

pub(super) fn encode_text_block(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

pub(super) fn encode_tool_call(ToolCall { id, tool, root_session_id }: ToolCall) -> Value {
    let content = tool.contents().map(|content| encode_tool_content(content, root_session_id));
    let locations = tool.locations.as_ref().map(|all| Value::from_iter(all.iter().map(|location| json!(location.0))));
    remove_null_fields(json!({
        "toolCallId": id, "title": tool.title, "name": tool.name, "kind": tool.kind, "status": tool.status,
        "content": tool.content.is_some().then(|| Value::from_iter(content)), "locations": locations,
        "rawInput": tool.input, "rawOutput": tool.output, "_meta": tool.meta,
    }))
}

fn encode_tool_content(content: &Content, root_session_id: &str) -> Value {
    match content {
        Content::Diff(diff) => {
            remove_null_fields(json!({ "type": "diff", "path": diff.path, "oldText": diff.old, "newText": diff.new }))
        }
        Content::Subagent(name) => {
            json!({ "type": "session", "sessionId": get_subagent_session_id(root_session_id, name) })
        }
        Content::Text(_) | Content::Image(_) | Content::Audio(_) | Content::Link(_) | Content::Resource(_) => {
            json!({ "type": "content", "content": encode_block(content) })
        }
    }
}
