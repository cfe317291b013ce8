//! Writes a conversation's events, groups text chunks into messages, and derives the title.

use std::collections::{HashMap, HashSet};

use agent_client_protocol_schema::v1::{MessageId, ToolCallId};

use crate::log::{Event, EventLog, Origin, TextChunk};

const MAX_TITLE_CHARS: usize = 120;

/// A message that further chunks can extend.
struct OpenMessage {
    number: usize,
    is_thought: bool,
    agent_id: Option<MessageId>,
}

pub struct Transcript {
    log: EventLog,
    title: Option<String>,
    open_messages: HashMap<Origin, OpenMessage>,
    message_count: usize,
    tool_call_ids: HashSet<ToolCallId>,
}

impl Transcript {
    pub fn new(log: EventLog) -> Self {
        Self { log, title: None, open_messages: HashMap::new(), message_count: 0, tool_call_ids: HashSet::new() }
    }

    pub fn log(&self) -> &EventLog {
        &self.log
    }

    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Appends an event without ending any open message.
    pub fn push_event(&self, event: Event) {
        self.log.push(event);
    }

    /// Appends an event and ends the root session's open message, so that later text is rendered below the event.
    pub fn push_entry(&mut self, event: Event) {
        self.end_message(&None);
        self.log.push(event);
    }

    pub fn push_problem(&mut self, message: String) {
        self.push_entry(Event::Problem { message });
    }

    /// Appends `source` to the open message of `session`, or starts a message if `is_thought` or `agent_id` differs.
    pub fn push_text(&mut self, session: Origin, is_thought: bool, agent_id: Option<MessageId>, source: String) {
        let number = match self.open_messages.get(&session) {
            Some(open) if open.is_thought == is_thought && (agent_id.is_none() || agent_id == open.agent_id) => {
                open.number
            }
            _ => {
                self.message_count += 1;
                let number = self.message_count;
                self.open_messages.insert(session.clone(), OpenMessage { number, is_thought, agent_id });
                number
            }
        };
        self.log.push(Event::Text(TextChunk { session, message: number, thought: is_thought, source }));
    }

    pub fn end_message(&mut self, session: &Origin) {
        self.open_messages.remove(session);
    }

    /// Records a tool call's id. Returns whether it is new.
    pub fn register_tool_call(&mut self, id: &ToolCallId) -> bool {
        self.tool_call_ids.insert(id.clone())
    }

    /// Sets the title to the first non-blank line of `text`, if there is one.
    pub fn set_title(&mut self, text: &str) {
        if let Some(line) = text.lines().map(str::trim).find(|line| !line.is_empty()) {
            self.title = Some(line.chars().take(MAX_TITLE_CHARS).collect());
        }
    }

    pub fn set_title_if_absent(&mut self, text: &str) {
        if self.title.is_none() {
            self.set_title(text);
        }
    }
}
