//! The agent's session updates.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::StopReason;
use crate::{Duration, Many, Short, Shorthand};

record! {
    /// Streamed content and its timing.
    Say(text) {
        /// The text: one chunk, or one chunk per word if `every`, `rate` or `at` is set.
        ?text: Option<String>,
        /// Exactly these chunks, after `text`.
        ?chunks: Vec<Short<Content>>,
        /// The time between chunks.
        ?every: Option<Duration>,
        /// Chunks per second.
        ?rate: Option<f64>,
        /// Each chunk's offset from the start of the step.
        ?at: Vec<Duration>,
        /// The maximum random deviation of each chunk's time. It is derived from the seed.
        ?jitter: Option<Duration>,
        /// Continues with the next step immediately. `streamed` and `end` wait for the stream to finish.
        ?background: bool,
        /// Splits each frame into two writes, inside its first multi-byte character.
        ?cut: bool,
        /// The message that the chunks belong to.
        ?id: Option<String>,
    }

    /// An image or an audio clip.
    Media {
        /// The bytes, in base64.
        data: String,
        /// The media type.
        mime: String,
    }

    /// A reference to a resource.
    Link(uri) {
        /// Its URI.
        uri: String,
        /// Its name; by default the URI.
        ?name: Option<String>,
        /// A human-readable title.
        ?title: Option<String>,
        /// A description of its content.
        ?description: Option<String>,
        /// Its media type.
        ?mime: Option<String>,
    }

    /// A resource with its content.
    Resource {
        /// Its URI.
        uri: String,
        /// Its text.
        ?text: Option<String>,
        /// Its bytes in base64, instead of a text.
        ?blob: Option<String>,
        /// Its media type.
        ?mime: Option<String>,
    }

    /// A change to a file.
    Diff {
        /// The file.
        path: String,
        /// The previous content. Omit it for a new file.
        ?old: Option<String>,
        /// The new content.
        new: String,
    }

    /// A tool call. Only the fields that are set are sent.
    Tool(id) {
        /// The call's id. The first step with an id announces the call, and later ones update it.
        id: String,
        /// A human-readable title.
        ?title: Option<String>,
        /// The tool's programmatic name.
        ?name: Option<String>,
        /// The tool's category.
        ?kind: Option<ToolKind>,
        /// The call's status.
        ?status: Option<ToolStatus>,
        /// The files that it touches.
        ?locations: Option<Many<Short<Location>>>,
        /// Its output content, which replaces the previous content.
        ?content: Option<Many<Short<Content>>>,
        /// Its raw input.
        ?input: Option<Value>,
        /// Its raw output.
        ?output: Option<Value>,
        /// Its `_meta`.
        ?meta: Option<Value>,
        /// Sends an update even though the call has not been announced.
        ?update: bool,
    }

    /// A location in a file.
    Location(path) {
        /// The file.
        path: String,
        /// The line.
        ?line: Option<u32>,
    }

    /// The whole plan.
    Plan(entries) {
        /// Its entries.
        ?entries: Vec<Short<PlanEntry>>,
        /// The plan's id, if the session has multiple plans.
        ?id: Option<String>,
        /// A named plan's text, instead of entries.
        ?markdown: Option<String>,
        /// Removes the named plan.
        ?removed: bool,
    }

    /// One entry of a plan.
    PlanEntry(text) {
        /// The task's description.
        text: String,
        /// By default `pending`.
        ?status: PlanStatus,
        /// By default `medium`.
        ?priority: Priority,
    }

    /// A slash command.
    Command {
        /// Its name, without the slash.
        name: String,
        /// What it does.
        description: String,
        /// What to type after it.
        ?hint: Option<String>,
    }

    /// Session metadata.
    Info(title) {
        /// Its title.
        ?title: Option<String>,
        /// Its last activity, in ISO 8601.
        ?updated: Option<String>,
    }

    /// The use of the context window.
    Usage {
        /// Tokens in use.
        used: u64,
        /// The size of the context window, in tokens.
        size: u64,
        /// The session's cost so far.
        ?cost: Option<f64>,
        /// The cost's currency; by default USD.
        ?currency: Option<String>,
    }

    /// Information outside the conversation.
    Notice(title) {
        /// Its headline.
        title: String,
        /// A longer description.
        ?description: Option<String>,
        /// By default `info`.
        ?severity: Severity,
    }

    /// A compaction of the context.
    Compaction {
        /// The compaction's id.
        id: String,
        /// By default `in_progress`.
        ?status: CompactionStatus,
        /// The whole summary.
        ?summary: Option<String>,
        /// Why it failed.
        ?error: Option<String>,
        /// Sends only this text, to be added to the summary.
        ?append: Option<String>,
    }

    /// A child session. After `session: ID`, steps run in that session.
    Subagent {
        /// The subagent's id.
        id: String,
        /// Its title.
        ?title: Option<String>,
        /// What it is for.
        ?description: Option<String>,
        /// Its state.
        ?state: Option<SubagentState>,
        /// Why it is idle.
        ?reason: Option<StopReason>,
    }

    /// A message between sessions.
    Message {
        /// The message's id.
        id: String,
        /// Its text.
        text: String,
        /// The session or subagent that sent it; by default the current one.
        ?from: Option<String>,
        /// The session or subagent that it is for; by default the current one.
        ?to: Option<String>,
        /// Adds the text to the message, instead of replacing it.
        ?append: bool,
    }
}

keyword_enum! {
    /// A tool's category.
    ToolKind { Other, Read, Edit, Delete, Move, Search, Execute, Think, Fetch, SwitchMode }
    /// A tool call's status.
    ToolStatus { Pending, InProgress, Completed, Failed }
    /// A plan entry's status.
    PlanStatus { Pending, InProgress, Completed }
    /// A plan entry's priority.
    Priority { Medium, High, Low }
    /// A notice's severity.
    Severity { Info, Warning, Error }
    /// A compaction's status.
    CompactionStatus { InProgress, Completed, Failed, Cancelled }
    /// A subagent's state.
    SubagentState { Running, Idle, RequiresAction, Unknown }
}

/// A content block of a message or a tool call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// Text, usually Markdown.
    Text(String),
    /// An image.
    Image(Media),
    /// An audio clip.
    Audio(Media),
    /// A reference to a resource.
    Link(Short<Link>),
    /// A resource with its content.
    Resource(Resource),
    /// A change to a file. Only in a tool's content.
    Diff(Diff),
    /// The subagent with this id. Only in a tool's content.
    Subagent(String),
}

impl Shorthand for Content {
    const KEY: &str = "text";
}

impl Tool {
    /// Iterates over the call's content blocks.
    pub fn contents(&self) -> impl Iterator<Item = &Content> {
        self.content.iter().flat_map(|all| all.iter()).map(|content| &content.0)
    }
}

impl Say {
    /// Iterates over the chunks to send.
    pub fn iter_chunks(&self) -> impl Iterator<Item = Content> {
        let is_paced = self.every.is_some() || self.rate.is_some() || !self.at.is_empty();
        let texts = match self.text.as_deref() {
            Some(text) if is_paced => split_words(text),
            whole => Vec::from_iter(whole),
        };
        let texts = texts.into_iter().map(|text| Content::Text(text.to_owned()));
        texts.chain(self.chunks.iter().map(|chunk| chunk.0.clone()))
    }
}

/// Splits a text so that each word keeps the white space after it.
fn split_words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while !text.is_empty() {
        let rest = text.trim_start().trim_start_matches(|c: char| !c.is_whitespace()).trim_start();
        words.push(&text[..text.len() - rest.len()]);
        text = rest;
    }
    words
}
