//! Converts `session/update` notifications to events. An update that does not match the schema is dropped.

use agent_client_protocol_schema::v1::{ContentBlock, ContentChunk, SessionNotification, SessionUpdate};
use serde::Deserialize;
use serde_json::Value;

use super::session::Session;
use super::transcript::Transcript;
use crate::log::Event;

/// Applies one `session/update`. A user message equal to `running_prompt` is dropped as an echo.
pub fn apply_update(params: &Value, running_prompt: Option<&str>, session: &mut Session, transcript: &mut Transcript) {
    if session.id().is_none() {
        return session.buffer_update(params.clone());
    }
    let Ok(SessionNotification { session_id, update, .. }) = SessionNotification::deserialize(params) else {
        return eprintln!("panel: ignored an unknown or invalid update: {}", params["update"]["sessionUpdate"]);
    };
    if session.is_replaying_logged_history() {
        return;
    }
    let origin = session.get_origin(&session_id.0);
    let is_thought = matches!(update, SessionUpdate::AgentThoughtChunk(_));
    let ends_message = match &update {
        SessionUpdate::AgentMessageChunk(ContentChunk { content: ContentBlock::Text(chunk), message_id, .. })
        | SessionUpdate::AgentThoughtChunk(ContentChunk { content: ContentBlock::Text(chunk), message_id, .. }) => {
            return transcript.push_text(origin, is_thought, message_id.clone(), chunk.text.clone());
        }
        SessionUpdate::UserMessageChunk(ContentChunk { content: ContentBlock::Text(chunk), .. })
            if origin.is_none() =>
        {
            if running_prompt == Some(chunk.text.as_str()) {
                return;
            }
            transcript.set_title_if_absent(&chunk.text);
            true
        }
        SessionUpdate::SessionInfoUpdate(info) => {
            if let (None, Some(title)) = (&origin, info.title.value()) {
                transcript.set_title(title);
            }
            false
        }
        SessionUpdate::SubagentUpdate(subagent) => {
            session.register_subagent(&session_id.0, subagent.session_id.to_string())
        }
        SessionUpdate::ToolCall(call) => {
            transcript.register_tool_call(&call.tool_call_id);
            true
        }
        SessionUpdate::ToolCallUpdate(call) => transcript.register_tool_call(&call.tool_call_id),
        SessionUpdate::Plan(_)
        | SessionUpdate::PlanUpdate(_)
        | SessionUpdate::PlanRemoved(_)
        | SessionUpdate::UsageUpdate(_)
        | SessionUpdate::AvailableCommandsUpdate(_) => false,
        _ => true,
    };
    if ends_message {
        transcript.end_message(&origin);
    }
    transcript.push_event(Event::Update { session: origin, update: Box::new(update) });
}
