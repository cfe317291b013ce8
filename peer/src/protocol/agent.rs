//! Messages from the scripted agent.

use std::path::PathBuf;

use serde_json::{Map, Value};
use understudy_scenarios::agent::{
    Command, Compaction, Content, Info, Message, Notice, PermissionOption, Plan, Question, SessionOption, Subagent,
    Tool, Usage,
};

/// Returns the session id of the subagent `name` of the session `parent_id`.
pub(crate) fn get_subagent_session_id(parent_id: &str, name: &str) -> String {
    format!("{parent_id}-{name}")
}

/// The sender of a request.
#[derive(Clone)]
pub(crate) struct SessionAddress {
    /// The session that the client opened.
    pub root_id: String,
    /// The session that the frame names: `root_id`, or a subagent's session.
    pub sender_id: String,
}

/// The successful response to a request other than a prompt.
pub(crate) enum AgentResponse {
    Empty,
    Initialized,
    AuthStatus(AuthState),
    SessionOpened { session_id: String, is_new: bool, config: SessionConfig },
    SessionConfig(SessionConfig),
    Options(Vec<SessionOption>),
    Sessions(Vec<SessionSummary>),
    Title(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AuthState {
    Authenticated,
    Unauthenticated,
    NotRequired,
}

/// A session's mode and options.
pub(crate) struct SessionConfig {
    /// `None` selects the first mode that the agent offers.
    pub mode_id: Option<String>,
    pub options: Vec<SessionOption>,
}

/// One entry in the list of sessions.
pub(crate) struct SessionSummary {
    pub id: String,
    pub cwd: String,
    pub title: Option<String>,
    pub updated_at: Option<String>,
}

/// The author of a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The agent's reply.
    Agent,
    /// The agent's reasoning.
    Thought,
    /// The user's message.
    User,
}

/// A tool call with its id in the session, which may differ from its id in the scenario.
pub(crate) struct ToolCall<'a> {
    pub id: &'a str,
    pub tool: &'a Tool,
    /// The session whose subagents the call's content may refer to.
    pub root_session_id: &'a str,
}

/// A change to a session.
pub(crate) enum SessionUpdate<'a> {
    Chunk {
        role: Role,
        message_id: Option<&'a str>,
        content: Content,
    },
    /// One content block of a prompt, as the client sent it.
    PromptBlock(&'a Value),
    ToolCall {
        call: ToolCall<'a>,
        is_new: bool,
    },
    /// Shows a terminal in a tool call.
    ToolTerminal {
        tool_call_id: &'a str,
        terminal_id: &'a str,
    },
    Plan(&'a Plan),
    Commands(&'a [Command]),
    Mode(&'a str),
    Options(&'a [SessionOption]),
    Info(&'a Info),
    Usage(&'a Usage),
    Notice(&'a Notice),
    Compaction(&'a Compaction),
    Subagent {
        session_id: String,
        subagent: &'a Subagent,
    },
    /// A message between the agent and a subagent.
    Message {
        message: &'a Message,
        sender_id: String,
        recipient_id: String,
    },
    /// Sent exactly as the scenario wrote it.
    Raw(&'a Map<String, Value>),
}

/// The text around each update of one session. It is computed once, because a stream may have 100,000 updates.
pub(crate) struct UpdateEnvelope {
    pub(super) prefix: String,
    pub(super) suffix: &'static str,
}

impl UpdateEnvelope {
    /// Returns the frame for an encoded `update`.
    pub fn wrap(&self, update: &str) -> String {
        [&self.prefix, update, self.suffix].concat()
    }
}

/// A request to the client.
pub(crate) enum AgentRequest {
    Permission {
        tool_call_id: String,
        tool: Box<Tool>,
        options: Vec<PermissionOption>,
    },
    /// `completion_id` is present for a question with a URL; see [`AgentNotification::QuestionCompleted`].
    Question {
        question: Box<Question>,
        tool_call_id: Option<String>,
        completion_id: Option<String>,
    },
    ReadFile {
        path: PathBuf,
        line: Option<u32>,
        limit: Option<u32>,
    },
    WriteFile {
        path: PathBuf,
        content: String,
    },
    CreateTerminal {
        command: String,
        args: Vec<String>,
        cwd: PathBuf,
    },
    KillTerminal {
        terminal_id: String,
    },
    WaitForTerminalExit {
        terminal_id: String,
    },
    GetTerminalOutput {
        terminal_id: String,
    },
    ReleaseTerminal {
        terminal_id: String,
    },
    /// Sent exactly as the scenario wrote it.
    Raw {
        method: String,
        params: Value,
    },
}

/// A notification to the client, other than a session update.
pub(crate) enum AgentNotification<'a> {
    AuthStatus(AuthState),
    CancelRequest { request_id: Option<&'a Value> },
    QuestionCompleted { completion_id: &'a str },
}

/// The input that a request needs from the user.
#[derive(Clone, Debug, PartialEq)]
pub enum UserRequestKind {
    /// Permission for a tool call.
    Permission {
        /// The tool call's id in the scenario.
        tool: String,
        /// The tool call's title.
        title: Option<String>,
        /// The offered options.
        options: Vec<PermissionOption>,
    },
    /// Values for a form, or a visit to a URL.
    Question(Box<Question>),
}
