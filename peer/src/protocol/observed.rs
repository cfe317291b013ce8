//! Frames that an agent has written, decoded for a caller that compares them with a UI.

use std::time::Instant;

use serde_json::Value;
use understudy_scenarios::agent::{PermissionOption, Question, ToolKind, ToolStatus};

use super::{Codec, Role};
use crate::jsonrpc::Message;

/// One frame from a scripted or real agent.
#[derive(Clone, Debug, PartialEq)]
pub struct AgentFrame {
    /// The time just before the write.
    pub written_at: Instant,
    /// The session that the frame names, which may be a subagent's.
    pub session_id: Option<String>,
    /// The frame's meaning.
    pub message: AgentMessage,
    /// The strings in the frame's parameters that a UI might display, each followed by a newline. Ids, type tags and
    /// binary data are excluded.
    pub display_text: String,
}

impl AgentFrame {
    /// Decodes a frame from a playback's log, in which the only responses are those to prompts.
    pub(crate) fn decode(codec: &dyn Codec, text: &str, written_at: Instant) -> Self {
        let message = match Message::parse_unlimited(text.as_bytes()) {
            Message::Call(call) => {
                return Self {
                    written_at,
                    session_id: codec.get_session_id(&call.params).map(str::to_owned),
                    message: codec.decode_agent_call(&call),
                    display_text: codec.collect_display_text(&call.params),
                };
            }
            Message::Response { .. } => AgentMessage::TurnEnd,
            Message::Invalid { .. } => AgentMessage::Invalid,
        };
        Self { written_at, session_id: None, message, display_text: String::new() }
    }

    /// Returns the text, if this frame is a text chunk of the agent's reply in `session_id`.
    pub fn get_reply_text(&self, session_id: &str) -> Option<&str> {
        let AgentMessage::Chunk { role: Role::Agent, text, .. } = &self.message else { return None };
        text.as_deref().filter(|_| self.session_id.as_deref() == Some(session_id))
    }
}

/// The meaning of an [`AgentFrame`], independent of the protocol version.
#[derive(Clone, Debug, PartialEq)]
pub enum AgentMessage {
    /// A part of a message.
    Chunk {
        /// The message's author.
        role: Role,
        /// The message's id, if the agent sent one.
        message_id: Option<String>,
        /// The chunk's text, or `None` for other content, such as an image.
        text: Option<String>,
    },
    /// Announces or updates a tool call.
    ToolCall {
        /// The fields that this frame contains.
        call: ToolCallReport,
        /// Whether the frame announces the call.
        is_new: bool,
    },
    /// Replaces or removes a plan.
    Plan {
        /// The plan's id, or `None` for the session's unnamed plan.
        id: Option<String>,
        /// Whether any entry is in progress.
        is_running: bool,
    },
    /// Announces or updates a subagent.
    Subagent {
        /// The subagent's session id.
        session_id: String,
        /// Whether its state is other than idle, or `None` if the frame has no state.
        is_running: Option<bool>,
    },
    /// Replaces the slash commands or the session's options, which a UI shows in menus, if at all.
    MenuUpdate,
    /// Any other session update.
    OtherUpdate,
    /// Requests permission for a tool call.
    PermissionRequest {
        /// The fields of the tool call that this frame contains.
        call: ToolCallReport,
        /// The offered options.
        options: Vec<PermissionOption>,
    },
    /// Asks the user a question.
    Question(Box<Question>),
    /// Withdraws one of the agent's requests.
    CancelRequest {
        /// The request's JSON-RPC id.
        request_id: Option<Value>,
    },
    /// Any other request or notification.
    OtherCall,
    /// Ends the turn, with a stop reason or an error.
    TurnEnd,
    /// Not a JSON-RPC message.
    Invalid,
}

/// The fields of a tool call that one frame contains. An absent field keeps its previous value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolCallReport {
    /// The call's id, or an empty string if the frame has none.
    pub id: String,
    /// The title shown to the user.
    pub title: Option<String>,
    /// The tool's programmatic name.
    pub name: Option<String>,
    /// The tool's category, if it is a known one.
    pub kind: Option<ToolKind>,
    /// Whether the frame has a category, known or not. An unknown one still replaces the previous value.
    pub has_kind: bool,
    /// The call's status, if it is a known one.
    pub status: Option<ToolStatus>,
    /// The paths of the files that it accesses.
    pub paths: Vec<String>,
    /// The tool's raw input, or null.
    pub input: Value,
    /// As [`AgentFrame::display_text`], for the tool call alone.
    pub display_text: String,
}
