//! The client capabilities that a scenario can require.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A capability that the client advertises. To require a control in the page, use the `need` step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    /// The client reads files for the agent.
    ReadFiles,
    /// The client writes files for the agent.
    WriteFiles,
    /// The client runs commands for the agent.
    Terminal,
    /// The client supports form elicitations.
    Questions,
    /// The client supports URL elicitations.
    UrlQuestions,
    /// The client shows subagents.
    Subagents,
    /// The client shows notices.
    Notices,
    /// The client shows compaction.
    Compaction,
    /// The client supports multiple plans, identified by id.
    NamedPlans,
    /// The client shows on/off session options.
    BooleanOptions,
    /// The client signs in by running the agent in a terminal.
    TerminalAuth,
}

impl Need {
    /// Returns the dotted path of this capability in ACP's `clientCapabilities`.
    pub fn capability(self) -> &'static str {
        match self {
            Self::ReadFiles => "fs.readTextFile",
            Self::WriteFiles => "fs.writeTextFile",
            Self::Terminal => "terminal",
            Self::Questions => "elicitation.form",
            Self::UrlQuestions => "elicitation.url",
            Self::Subagents => "subagents",
            Self::Notices => "session.notices",
            Self::Compaction => "session.compaction",
            Self::NamedPlans => "plan",
            Self::BooleanOptions => "session.configOptions.boolean",
            Self::TerminalAuth => "auth.terminal",
        }
    }

    /// Whether `capabilities`, an ACP `clientCapabilities` object, advertises this capability.
    pub fn is_advertised(self, capabilities: &Value) -> bool {
        let value = self.capability().split('.').fold(capabilities, |value, key| &value[key]);
        value.is_object() || *value == true
    }
}

impl fmt::Display for Need {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
