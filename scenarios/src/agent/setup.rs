//! The agent's handshake and initial session state.

use indexmap::IndexMap;
use serde_json::Value;

use super::{Choice, Command, Failure};
use crate::Short;

record! {
    /// The handshake, and what each new session starts with.
    Setup {
        /// The agent's name; by default `understudy`.
        ?name: Option<String>,
        /// The protocol version to report; by default 1.
        ?protocol: Option<u16>,
        /// The capabilities to advertise; by default all.
        ?capabilities: Option<Vec<Capability>>,
        /// The authentication methods.
        ?auth: Vec<Short<AuthMethod>>,
        /// Whether session requests fail until the client has authenticated.
        ?auth_required: bool,
        /// The modes. A session starts in the first.
        ?modes: Vec<Short<Choice>>,
        /// The options that a session starts with.
        ?options: Vec<SessionOption>,
        /// The slash commands, sent when a session opens.
        ?commands: Vec<Command>,
        /// The error to respond with, by method.
        ?errors: IndexMap<String, Short<Failure>>,
        /// Methods that the agent neither processes nor responds to.
        ?ignores: Vec<String>,
    }

    /// An authentication method. It never requests a credential.
    AuthMethod(id) {
        /// The id that the client sends to select it.
        id: String,
        /// The label; by default the id.
        ?name: Option<String>,
        /// A longer description.
        ?description: Option<String>,
        /// Whether the client signs in by running the agent in a terminal.
        ?terminal: bool,
    }

    /// A setting of a session.
    SessionOption {
        /// The id that the client sends to change it.
        id: String,
        /// The label; by default the id.
        ?name: Option<String>,
        /// A longer description.
        ?description: Option<String>,
        /// Such as `mode`, `model` or `thought_level`.
        ?category: Option<String>,
        /// The values to choose from. Without any, it is an on/off setting.
        ?choices: Vec<Short<Choice>>,
        /// Its value; by default the first choice, or off.
        ?value: Option<Value>,
    }
}

keyword_enum! {
    /// An agent capability.
    Capability {
        Load, List, Resume, Close, Delete, Logout, Image, Audio, EmbeddedContext, McpHttp, McpSse,
        AdditionalDirectories, Options, Title, AuthStatus,
    }
}

impl Setup {
    /// Whether the agent advertises `capability`.
    pub fn advertises(&self, capability: Capability) -> bool {
        self.capabilities.as_ref().is_none_or(|advertised| advertised.contains(&capability))
    }
}
