//! Converts steps to session updates.

use std::collections::HashMap;

use understudy_scenarios::agent::{Say, Tool};
use understudy_scenarios::{AgentStep, Nonce, SavedSession, StepKind};

use super::slots::MAIN_SLOT;
use crate::protocol::{ClientInfo, Role, SessionAddress, SessionUpdate, ToolCall, get_subagent_session_id};
use crate::server::{Session, SessionMetadata};

/// Encodes the updates of the agent or of one subagent, and tracks its tool calls in one playback.
#[derive(Default)]
pub(super) struct UpdateEncoder {
    subagent_name: Option<String>,
    /// Keyed by the call's id in the scenario.
    tool_calls: HashMap<String, ToolCallState>,
}

struct ToolCallState {
    /// The call's id in the session.
    id: String,
    /// The accumulated fields. `None` until the call is announced.
    announced: Option<Tool>,
}

impl UpdateEncoder {
    pub fn for_subagent(name: &str) -> Self {
        Self { subagent_name: Some(name.to_owned()), ..Self::default() }
    }

    pub fn is_subagent(&self) -> bool {
        self.subagent_name.is_some()
    }

    pub fn get_address(&self, session_id: &str) -> SessionAddress {
        let sender_id = match &self.subagent_name {
            Some(name) => get_subagent_session_id(session_id, name),
            None => session_id.to_owned(),
        };
        SessionAddress { root_id: session_id.to_owned(), sender_id }
    }

    /// Returns the encoded updates that `step` sends, and applies its changes to the metadata of `session`.
    pub fn encode_step(&mut self, step: &AgentStep, session: &mut Session, client: &ClientInfo) -> Vec<String> {
        let update = match step {
            AgentStep::Say(say) => return encode_chunks(Role::Agent, say, session, client),
            AgentStep::Think(say) => return encode_chunks(Role::Thought, say, session, client),
            AgentStep::User(say) => return encode_chunks(Role::User, say, session, client),
            AgentStep::Tool(tool) => return vec![self.encode_tool_call(tool, session, client)],
            AgentStep::Plan(plan) => SessionUpdate::Plan(plan),
            AgentStep::Commands(commands) => SessionUpdate::Commands(commands),
            AgentStep::Mode(mode_id) => {
                self.update_metadata(session, |metadata| metadata.mode_id = Some(mode_id.clone()));
                SessionUpdate::Mode(mode_id)
            }
            AgentStep::Options(options) => {
                self.update_metadata(session, |metadata| metadata.options.clone_from(options));
                SessionUpdate::Options(options)
            }
            AgentStep::Info(info) => {
                self.update_metadata(session, |metadata| {
                    metadata.title = info.title.clone().or(metadata.title.take());
                    metadata.updated_at = info.updated.clone().or(metadata.updated_at.take());
                });
                SessionUpdate::Info(info)
            }
            AgentStep::Usage(usage) => SessionUpdate::Usage(usage),
            AgentStep::Notice(notice) => SessionUpdate::Notice(notice),
            AgentStep::Compaction(compaction) => SessionUpdate::Compaction(compaction),
            AgentStep::Subagent(subagent) => {
                let session_id = get_subagent_session_id(&session.id, &subagent.id);
                session.subagent_ids.insert(session_id.clone());
                SessionUpdate::Subagent { session_id, subagent }
            }
            AgentStep::Message(message) => SessionUpdate::Message {
                message,
                sender_id: self.resolve_session_name(message.from.as_deref(), &session.id),
                recipient_id: self.resolve_session_name(message.to.as_deref(), &session.id),
            },
            AgentStep::Update(fields) => SessionUpdate::Raw(fields),
            AgentStep::Streamed
            | AgentStep::Hurry
            | AgentStep::Permission(_)
            | AgentStep::Question(_)
            | AgentStep::Visited(_)
            | AgentStep::Withdraw(_)
            | AgentStep::ReadFile(_)
            | AgentStep::WriteFile(_)
            | AgentStep::Terminal(_)
            | AgentStep::End(_)
            | AgentStep::Fail(_)
            | AgentStep::Pause(_)
            | AgentStep::Session(_)
            | AgentStep::Prompt(_)
            | AgentStep::Prompted(_)
            | AgentStep::Answered(_)
            | AgentStep::Unanswered(_)
            | AgentStep::Cancelled
            | AgentStep::Received(_)
            | AgentStep::Request(_)
            | AgentStep::Notify(_)
            | AgentStep::Raw(_)
            | AgentStep::Stall(_)
            | AgentStep::Stderr(_)
            | AgentStep::Disconnect
            | AgentStep::Exit(_) => return Vec::new(),
        };
        vec![session.codec.encode_update(update, client)]
    }

    /// Returns the session's id for the scenario's tool call `id`, and allocates it on first use.
    pub fn resolve_tool_id(&mut self, id: &str, session: &mut Session) -> String {
        let create_state = || ToolCallState { id: session.allocate_tool_id(id), announced: None };
        self.tool_calls.entry(id.to_owned()).or_insert_with(create_state).id.clone()
    }

    /// Returns `tool` with its missing title, kind, input and locations taken from earlier steps.
    pub fn complete_tool(&self, tool: &Tool) -> Tool {
        let tool = tool.clone();
        let Some(announced) = self.get_announced_tool(&tool.id) else { return tool };
        Tool {
            title: tool.title.or_else(|| announced.title.clone()),
            kind: tool.kind.or(announced.kind),
            input: tool.input.or_else(|| announced.input.clone()),
            locations: tool.locations.or_else(|| announced.locations.clone()),
            ..tool
        }
    }

    fn get_announced_tool(&self, id: &str) -> Option<&Tool> {
        self.tool_calls.get(id)?.announced.as_ref()
    }

    fn encode_tool_call(&mut self, tool: &Tool, session: &mut Session, client: &ClientInfo) -> String {
        let id = self.resolve_tool_id(&tool.id, session);
        let was_announced = self.get_announced_tool(&tool.id).is_some();
        let is_new = !was_announced && !tool.update && tool.title.is_some();
        let call = ToolCall { id: &id, tool, root_session_id: &session.id };
        let update = session.codec.encode_update(SessionUpdate::ToolCall { call, is_new }, client);
        if was_announced || is_new {
            self.tool_calls.insert(tool.id.clone(), ToolCallState { id, announced: Some(self.complete_tool(tool)) });
        }
        update
    }

    /// A subagent's steps do not change its parent's metadata.
    fn update_metadata(&self, session: &mut Session, update: impl FnOnce(&mut SessionMetadata)) {
        if !self.is_subagent() {
            session.update_metadata(update);
        }
    }

    /// Returns the session id for a message's `from` or `to`, which defaults to this encoder's own session.
    fn resolve_session_name(&self, name: Option<&str>, session_id: &str) -> String {
        match name {
            None => self.get_address(session_id).sender_id,
            Some(MAIN_SLOT) => session_id.to_owned(),
            Some(name) => get_subagent_session_id(session_id, name),
        }
    }
}

fn encode_chunks(role: Role, say: &Say, session: &Session, client: &ClientInfo) -> Vec<String> {
    let message_id = say.id.as_deref();
    let updates = say.iter_chunks().map(|content| SessionUpdate::Chunk { role, message_id, content });
    updates.map(|update| session.codec.encode_update(update, client)).collect()
}

/// Appends the updates of a scenario's `history` entry to the history of `session`.
pub(crate) fn append_saved_session(session: &mut Session, saved: &SavedSession, nonce: &Nonce) {
    let mut encoder = UpdateEncoder::default();
    let envelope = session.codec.create_update_envelope(&session.id);
    for step in &saved.steps {
        let StepKind::Agent(step) = &step.kind else { continue };
        let Ok(step) = nonce.bind(step, &session.get_metadata().cwd, &session.id) else { continue };
        for update in encoder.encode_step(&step, session, &ClientInfo::default()) {
            session.append_history(step.get_required_capability(), envelope.wrap(&update).into());
        }
    }
    session.update_metadata(|metadata| metadata.title = saved.title.clone().or(metadata.title.take()));
}
