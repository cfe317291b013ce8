//! A conversation's event log, which each window reads from its own offset. `web/types.d.ts` mirrors these types.

use std::time::SystemTime;

use agent_client_protocol_schema::v1::{
    AuthMethod, CreateElicitationRequest, RequestPermissionRequest, SessionConfigOption, SessionInfo, SessionModeState,
    SessionUpdate,
};
use serde::Serialize;
use serde_json::Value;
use tokio::sync::watch;

/// The session that an event belongs to: `None` for the root session, otherwise the agent's session id.
pub type Origin = Option<String>;

/// A Markdown chunk of a reply or of reasoning.
#[derive(Clone, Debug, Serialize)]
pub struct TextChunk {
    pub session: Origin,
    /// Chunks with the same number form one message.
    pub message: usize,
    pub thought: bool,
    #[serde(skip)]
    pub source: String,
}

/// Who or what closed a request.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ClosedBy {
    User,
    Auto,
    Cancellation,
}

/// A conversation event. `at` is a Unix timestamp in milliseconds.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// The session is open and its history replay, if any, is complete.
    Ready,
    Modes {
        modes: SessionModeState,
    },
    Options {
        options: Vec<SessionConfigOption>,
    },
    Listed {
        sessions: Vec<SessionInfo>,
    },
    SignIn {
        methods: Vec<AuthMethod>,
    },
    AutoApprove {
        on: bool,
    },
    /// A prompt was added to the queue.
    Queued {
        key: String,
        text: String,
    },
    TurnStarted {
        key: String,
        text: String,
        at: u128,
    },
    Stopping,
    TurnEnded {
        reason: String,
        error: Option<String>,
        at: u128,
    },
    Text(TextChunk),
    Update {
        session: Origin,
        update: Box<SessionUpdate>,
    },
    Permission {
        request: usize,
        session: Origin,
        params: Box<RequestPermissionRequest>,
    },
    /// `order` lists the form's field names in the order of the request's JSON.
    Question {
        request: usize,
        params: Box<CreateElicitationRequest>,
        order: Vec<String>,
    },
    Closed {
        request: usize,
        by: ClosedBy,
        result: Value,
    },
    LinkCompleted,
    Terminal {
        id: String,
        output: String,
        exit: Option<Value>,
    },
    Problem {
        message: String,
    },
    /// A tombstone for an event that a later event replaces. It keeps the indices stable.
    Superseded,
}

/// The sending side of a conversation's event log.
#[derive(Clone, Default)]
pub struct EventLog(watch::Sender<Vec<Event>>);

impl EventLog {
    /// Appends `event` and returns its index.
    pub fn push(&self, event: Event) -> usize {
        let mut index = 0;
        self.0.send_modify(|events| {
            index = events.len();
            events.push(event);
        });
        index
    }

    /// Replaces the event at `index`, as returned by [`EventLog::push`], with a tombstone.
    pub fn supersede(&self, index: usize) {
        self.0.send_modify(|events| events[index] = Event::Superseded);
    }

    pub fn subscribe(&self) -> watch::Receiver<Vec<Event>> {
        self.0.subscribe()
    }
}

/// Returns the current Unix time in milliseconds.
pub fn get_timestamp_ms() -> u128 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()
}
