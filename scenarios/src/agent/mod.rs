//! The steps that send agent messages, and those that assert on the client's messages.

mod expectation;
mod request;
mod setup;
mod update;

pub use expectation::*;
pub use request::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use setup::*;
pub use update::*;

use crate::{Duration, Need, Short};

/// A step that the peer executes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AgentStep {
    /// Streams part of the reply.
    Say(Short<Say>),
    /// Streams reasoning.
    Think(Short<Say>),
    /// Streams a user message, as in a history replay.
    User(Short<Say>),
    /// Waits until all background streams have finished.
    Streamed,
    /// Sends the remaining chunks of all background streams immediately.
    Hurry,
    /// Announces a tool call, or updates it.
    Tool(Tool),
    /// Replaces the plan.
    Plan(Short<Plan>),
    /// Replaces the slash commands.
    Commands(Vec<Command>),
    /// Changes to the mode with this id.
    Mode(String),
    /// Replaces the session's options.
    Options(Vec<SessionOption>),
    /// Changes the session's title or time.
    Info(Short<Info>),
    /// Reports the use of the context window.
    Usage(Usage),
    /// Sends a notice, which is not part of the conversation.
    Notice(Short<Notice>),
    /// Reports that the context is being compacted.
    Compaction(Compaction),
    /// Announces a subagent, or updates it.
    Subagent(Subagent),
    /// Reports a message between the agent and a subagent.
    Message(Message),
    /// Asks for permission, and continues without waiting for the response.
    Permission(Permission),
    /// Asks a question, and continues without waiting for the response.
    Question(Question),
    /// Notifies the client that a URL question is complete.
    Visited(Short<RequestRef>),
    /// Cancels a pending request.
    Withdraw(Short<RequestRef>),
    /// Requests that the client read a file.
    ReadFile(Short<ReadFile>),
    /// Requests that the client write a file.
    WriteFile(WriteFile),
    /// Requests that the client run a command, and waits for it to exit.
    Terminal(Short<Terminal>),
    /// Ends the turn.
    End(Short<End>),
    /// Ends the turn with an error.
    Fail(Short<Failure>),
    /// Waits for this duration.
    Pause(Duration),
    /// Switches to the session or subagent with this name. The first is `main`.
    Session(String),
    /// Waits for the next prompt, and starts its turn.
    Prompt(Short<Prompted>),
    /// Asserts on the prompts received so far.
    Prompted(Short<Prompted>),
    /// Waits for the answer to a request, and asserts on it.
    Answered(Short<Answered>),
    /// Asserts that a request is still pending.
    Unanswered(Short<Unanswered>),
    /// Waits for the client to cancel the turn.
    Cancelled,
    /// Waits for the client to call a method.
    Received(Short<Received>),
    /// Sends any request as written, and continues without waiting for the response.
    Request(Short<Call>),
    /// Sends any notification as written.
    Notify(Short<Call>),
    /// Sends any session update as written.
    Update(serde_json::Map<String, Value>),
    /// Sends a text as one frame, or any other value as its JSON.
    Raw(Value),
    /// Stops sending and processing messages for this duration.
    Stall(Duration),
    /// Writes a line to standard error.
    Stderr(String),
    /// Closes the connection.
    Disconnect,
    /// Exits the agent's process with this code, or closes its WebSocket.
    Exit(u8),
}

record! {
    /// The end of a turn.
    End(reason) {
        /// Why it ended; by default `end_turn`.
        ?reason: StopReason,
        /// Repeats the response of the last ended turn, which violates the protocol.
        ?again: bool,
    }

    /// A JSON-RPC error.
    Failure(message) {
        /// The error's message.
        message: String,
        /// Its code; by default -32603.
        ?code: Option<i32>,
        /// Its data.
        ?data: Option<Value>,
    }
}

keyword_enum! {
    /// Why a turn ended.
    StopReason { EndTurn, MaxTokens, MaxTurnRequests, Refusal, Cancelled }
}

impl AgentStep {
    /// Returns the client capability that this step requires.
    pub fn get_required_capability(&self) -> Option<Need> {
        Some(match self {
            Self::Plan(plan) if plan.id.is_some() => Need::NamedPlans,
            Self::Notice(_) => Need::Notices,
            Self::Compaction(_) => Need::Compaction,
            Self::Subagent(_) | Self::Message(_) => Need::Subagents,
            Self::Tool(tool) if tool.contents().any(|content| matches!(content, Content::Subagent(_))) => {
                Need::Subagents
            }
            Self::Question(Question { url: Some(_), .. }) | Self::Visited(_) => Need::UrlQuestions,
            Self::Question(_) => Need::Questions,
            Self::ReadFile(_) => Need::ReadFiles,
            Self::WriteFile(_) => Need::WriteFiles,
            Self::Terminal(_) => Need::Terminal,
            _ => return None,
        })
    }

    /// Whether the step sends only session updates, and so can be part of a saved conversation.
    pub fn is_update(&self) -> bool {
        use AgentStep::*;
        matches!(self, Say(_) | Think(_) | User(_) | Tool(_) | Plan(_) | Commands(_) | Mode(_) | Options(_))
            || matches!(self, Info(_) | Usage(_) | Notice(_) | Compaction(_) | Subagent(_) | Message(_) | Update(_))
    }

    /// Whether the step can send a message that violates the protocol.
    pub fn may_violate_protocol(&self) -> bool {
        matches!(self, Self::Request(_) | Self::Notify(_) | Self::Update(_) | Self::Raw(_))
            || matches!(self, Self::End(end) if end.again)
    }

    /// Whether the step is an assertion on the client, and sends nothing.
    pub fn is_assertion(&self) -> bool {
        matches!(
            self,
            Self::Prompted(_) | Self::Answered(_) | Self::Unanswered(_) | Self::Cancelled | Self::Received(_)
        )
    }
}
