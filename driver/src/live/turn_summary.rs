//! What the page should show of a turn, according to the agent's frames.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use understudy_peer::{AgentFrame, AgentMessage, ToolCallReport};
use understudy_scenarios::agent::ToolStatus;

/// In characters. A UI may truncate a title, but hardly to less than this.
const TITLE_PREFIX_LENGTH: usize = 24;
/// A name needs this many letters or digits.
const MIN_NAME_LENGTH: usize = 2;
/// The keys under which agents commonly put the subject of a call in its raw input.
const INPUT_NAME_KEYS: [&str; 8] =
    ["command", "file_path", "filePath", "path", "pattern", "query", "url", "description"];

#[derive(Debug, Default)]
pub(super) struct TurnSummary {
    /// The reply's Markdown, split wherever a UI may start a new block.
    pub messages: Vec<String>,
    pub tools: IndexMap<String, ToolSummary>,
    /// All text of the tool calls.
    pub tool_text: String,
    /// Reasoning, plans, the session's title: text that belongs to neither the reply nor a call.
    pub other_text: String,
    /// How many responses the prompt got.
    pub end_count: usize,
    /// Whether each plan has an entry in progress, by id.
    plans: HashMap<Option<String>, bool>,
    /// Whether each subagent is running, by session id.
    subagents: HashMap<String, bool>,
}

#[derive(Debug, Default)]
pub(super) struct ToolSummary {
    pub title: String,
    /// Any one of these identifies the call.
    pub names: IndexSet<String>,
    has_ended: bool,
}

impl TurnSummary {
    pub fn from_frames(frames: &[AgentFrame], session_id: &str) -> Self {
        let mut turn = Self::default();
        // The id of the message that the next reply chunk continues, if it has the same one.
        let mut open_message = None;
        for frame in frames {
            if let Some(text) = frame.get_reply_text(session_id)
                && let AgentMessage::Chunk { message_id, .. } = &frame.message
            {
                if open_message.replace(message_id) != Some(message_id) {
                    turn.messages.push(String::new());
                }
                turn.messages.last_mut().into_iter().for_each(|message| *message += text);
            } else if turn.apply_frame(frame, frame.session_id.as_deref() == Some(session_id)) {
                open_message = None;
            }
        }
        turn
    }

    /// Applies a frame that is not text of the reply, and returns whether a UI may start a new block after it.
    fn apply_frame(&mut self, frame: &AgentFrame, is_main_session: bool) -> bool {
        use AgentMessage::*;
        match &frame.message {
            TurnEnd => self.end_count += 1,
            Subagent { session_id, is_running } => {
                // A new subagent without a state is assumed to be running.
                let state = self.subagents.entry(session_id.clone()).or_insert(true);
                *state = is_running.unwrap_or(*state);
                self.other_text += &frame.display_text;
            }
            _ if !is_main_session => self.other_text += &frame.display_text,
            ToolCall { call, is_new } => {
                self.update_tool(call, *is_new);
                return *is_new;
            }
            Chunk { role: understudy_peer::Role::Agent, .. } | OtherUpdate => self.other_text += &frame.display_text,
            Chunk { text, .. } => {
                self.other_text += text.as_deref().unwrap_or_default();
                return true;
            }
            Plan { id, is_running } => {
                self.plans.insert(id.clone(), *is_running);
                self.other_text += &frame.display_text;
            }
            PermissionRequest { call, .. } => self.update_tool(call, false),
            Question(_) | CancelRequest { .. } | OtherCall => self.tool_text += &frame.display_text,
            MenuUpdate | Invalid => {}
        }
        false
    }

    fn update_tool(&mut self, call: &ToolCallReport, is_new: bool) {
        self.tool_text += &call.display_text;
        if !is_new && !self.tools.contains_key(&call.id) {
            return;
        }
        let tool = self.tools.entry(call.id.clone()).or_default();
        if let Some(status) = call.status {
            tool.has_ended = matches!(status, ToolStatus::Completed | ToolStatus::Failed);
        }
        if let Some(title) = &call.title {
            tool.title.clone_from(title);
        }
        let input_texts = INPUT_NAME_KEYS.iter().filter_map(|key| call.input[key].as_str());
        let texts = call.title.iter().chain(&call.name).chain(&call.paths).map(String::as_str).chain(input_texts);
        tool.names.extend(texts.flat_map(derive_names));
    }

    /// Whether the agent left something running, which a UI may legitimately continue to show as busy.
    pub fn has_running_work(&self) -> bool {
        self.plans.values().chain(self.subagents.values()).any(|is_running| *is_running)
            || self.tools.values().any(|tool| !tool.has_ended)
    }

    /// How many calls have each name, in lower case.
    pub fn count_tools_by_name(&self) -> HashMap<String, usize> {
        let mut counts = HashMap::new();
        for name in self.tools.values().flat_map(|tool| &tool.names) {
            *counts.entry(name.to_lowercase()).or_default() += 1;
        }
        counts
    }
}

/// What remains of a title or a path once a UI has rendered its backticks, truncated it, or dropped its directories.
fn derive_names(text: &str) -> Vec<String> {
    let line = text.trim().lines().next().unwrap_or_default();
    let get_prefix = |text: &str| {
        let end = text.char_indices().nth(TITLE_PREFIX_LENGTH).map_or(text.len(), |(index, _)| index);
        let whole_words = text[..end].trim_end_matches(|character: char| character.is_ascii_alphanumeric());
        if end == text.len() || whole_words.is_empty() { text[..end].to_owned() } else { whole_words.to_owned() }
    };
    let file_name = line.split([' ', '`']).rfind(|word| word.contains('/')).and_then(|path| path.rsplit('/').next());
    // The prefix of a bare path has only its directories, which any row may show.
    let is_path = line.contains('/') && !line.contains(' ') && file_name != Some("");
    let prefixes =
        [line.to_owned(), line.replace('`', "")].map(|line| get_prefix(&line)).into_iter().filter(|_| !is_path);
    let names = prefixes.chain(file_name.map(get_prefix)).map(|name| name.trim().to_owned());
    names
        .filter(|name| name.chars().filter(|character| character.is_alphanumeric()).count() >= MIN_NAME_LENGTH)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has_running_work_after(messages: &[&AgentMessage]) -> bool {
        let to_frame = |message: &&AgentMessage| AgentFrame {
            written_at: std::time::Instant::now(),
            session_id: Some("main".to_owned()),
            message: (*message).clone(),
            display_text: String::new(),
        };
        TurnSummary::from_frames(&Vec::from_iter(messages.iter().map(to_frame)), "main").has_running_work()
    }

    #[test]
    fn a_named_plan_is_running_until_it_is_completed_or_removed() {
        let create_update = |id: &str, is_running| AgentMessage::Plan { id: Some(id.to_owned()), is_running };
        let started = create_update("a", true);
        assert!(has_running_work_after(&[&started, &create_update("b", false)]));
        assert!(!has_running_work_after(&[&started, &create_update("a", false)]));
    }

    #[test]
    fn a_subagent_is_running_until_it_is_idle() {
        let create_update = |is_running| AgentMessage::Subagent { session_id: "child".to_owned(), is_running };
        let started = create_update(Some(true));
        let renamed = create_update(None);
        assert!(has_running_work_after(&[&started, &renamed]));
        assert!(!has_running_work_after(&[&started, &create_update(Some(false)), &renamed]));
    }

    #[test]
    fn a_name_survives_truncation() {
        assert_eq!(derive_names("/project/src/date.rs"), ["date.rs"]);
        let names = derive_names("Run `cargo test --workspace --all-features`\nand more");
        assert_eq!(names, ["Run `cargo test --", "Run cargo test --"]);
    }
}
