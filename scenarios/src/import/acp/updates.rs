//! Converts session updates and permission requests, and tracks the subagents and terminals that they refer to.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::forms::parse_permission_options;
use super::{gated, steps};
use crate::import::builder::{ScenarioBuilder, parse_step, requests};
use crate::import::json::{get_array, get_str, remove_null_fields};

#[derive(Default)]
pub(super) struct UpdateConverter {
    /// The id of the top-level session, by the session id of each subagent.
    root_session_ids: HashMap<String, String>,
    terminals: HashMap<String, Terminal>,
}

/// A client terminal. A replay has no terminal with the recorded id, so its output becomes the call's text.
#[derive(Default)]
struct Terminal {
    tool_id: Option<String>,
    output: Option<String>,
}

/// Returns whether an update of this `kind` is part of a turn, and not session state.
pub(super) fn is_turn_content(kind: &str) -> bool {
    get_stream_step_key(kind).is_some() || matches!(kind, "tool_call" | "tool_call_update" | "plan" | "subagent_update")
}

fn get_stream_step_key(kind: &str) -> Option<&'static str> {
    match kind {
        "agent_message_chunk" => Some("say"),
        "agent_thought_chunk" => Some("think"),
        "user_message_chunk" => Some("user"),
        _ => None,
    }
}

impl UpdateConverter {
    pub fn get_root_session_id<'a>(&'a self, session_id: &'a str) -> &'a str {
        self.root_session_ids.get(session_id).map_or(session_id, String::as_str)
    }

    /// Selects the session `session_id`, which may be a subagent's.
    pub fn select_session(&self, builder: &mut ScenarioBuilder, session_id: &str) {
        builder.select_session(self.get_root_session_id(session_id));
        if self.root_session_ids.contains_key(session_id) {
            let timeline = builder.timeline_mut();
            timeline.subagent = Some(timeline.assign_name("subagent", session_id));
        }
    }

    pub fn convert_update(&mut self, builder: &mut ScenarioBuilder, root_session_id: &str, update: &Value) {
        let kind = get_str(&update["sessionUpdate"]);
        if kind == "subagent_update" && !self.register_subagent(root_session_id, get_str(&update["sessionId"])) {
            return builder.report_unsupported("a malformed subagent");
        }
        if gated::is_gated(kind) {
            let get_session_name = |builder: &mut ScenarioBuilder, session_id: &str| {
                if session_id == root_session_id {
                    Some("main".to_owned())
                } else {
                    self.find_subagent_name(builder, root_session_id, session_id)
                }
            };
            return gated::convert_update(builder, update, get_session_name);
        }
        if matches!(kind, "tool_call" | "tool_call_update") {
            return self.convert_tool_update(builder, root_session_id, update.clone());
        }
        let is_converted = match get_stream_step_key(kind) {
            Some(step_key) => try_add_chunk(builder, step_key, update),
            None => steps::convert_state_update(update).is_some_and(|step| builder.try_add_step(step)),
        };
        if !is_converted {
            builder.add_step(json!({ "update": update }));
        }
    }

    pub fn convert_permission(&mut self, builder: &mut ScenarioBuilder, request_id: &str, params: &Value) {
        let mut call = params["toolCall"].clone();
        self.replace_terminals(builder, &mut call);
        remove_subagent_links(builder, &mut call);
        let mut tool = steps::convert_tool_call(&call);
        if parse_step(&json!({ "tool": tool })).is_err() {
            builder.report_unsupported("the content or locations of a permission request");
            tool = remove_null_fields(json!({ "id": tool["id"], "title": tool["title"], "input": tool["input"] }));
        }
        let mut options = parse_permission_options(params);
        let mut option_ids = HashSet::new();
        options.retain(|option| option_ids.insert(option.id.clone()));
        if options.len() < get_array(&params["options"]).len() {
            builder.report_unsupported("a permission option that is malformed or has a duplicate id");
        }
        requests::add_permission(builder, request_id, json!({ "tool": tool, "options": options, "bare": true }));
    }

    /// Stores the result of `terminal/output`, and shows it in the tool call that embeds the terminal.
    pub fn set_terminal_output(&mut self, builder: &mut ScenarioBuilder, terminal_id: String, output: &str) {
        let terminal = self.terminals.entry(terminal_id).or_default();
        if terminal.output.replace(output.to_owned()).as_deref() != Some(output)
            && let Some(tool_id) = &terminal.tool_id
        {
            builder.try_add_tool(json!({ "id": tool_id, "content": [output] }));
        }
    }

    /// Returns `false` if `session_id` cannot be a subagent of `root_session_id`.
    fn register_subagent(&mut self, root_session_id: &str, session_id: &str) -> bool {
        !session_id.is_empty()
            && session_id != root_session_id
            && self.root_session_ids.entry(session_id.to_owned()).or_insert(root_session_id.to_owned())
                == root_session_id
    }

    fn find_subagent_name(&self, builder: &mut ScenarioBuilder, root_id: &str, session_id: &str) -> Option<String> {
        let is_subagent = self.root_session_ids.get(session_id).is_some_and(|id| id == root_id);
        is_subagent.then(|| builder.timeline_mut().assign_name("subagent", session_id))
    }

    fn convert_tool_update(&mut self, builder: &mut ScenarioBuilder, root_session_id: &str, mut update: Value) {
        self.replace_terminals(builder, &mut update);
        let mut linked_update = update.clone();
        for content in linked_update.get_mut("content").and_then(Value::as_array_mut).into_iter().flatten() {
            if content["type"] == "session"
                && let Some(name) = self.find_subagent_name(builder, root_session_id, get_str(&content["sessionId"]))
            {
                *content = json!({ "type": "subagent", "name": name });
            }
        }
        remove_subagent_links(builder, &mut linked_update);
        let mut tool = steps::convert_tool_call(&linked_update);
        let is_announcement = update["sessionUpdate"] == "tool_call";
        let is_announced = builder.timeline().get_tool_title(get_str(&tool["id"])).is_some();
        tool["update"] = json!((!is_announcement).then_some(true));
        // A `tool` step cannot announce a call twice, or without a title.
        let is_representable = !is_announcement || (!is_announced && !tool["title"].is_null());
        if !is_representable || !builder.try_add_tool(tool) {
            remove_subagent_links(builder, &mut update);
            builder.add_step(json!({ "update": update }));
        }
    }

    fn replace_terminals(&mut self, builder: &mut ScenarioBuilder, call: &mut Value) {
        let tool_id = call["toolCallId"].as_str().map(str::to_owned);
        let Some(contents) = call.get_mut("content").and_then(Value::as_array_mut) else { return };
        contents.retain_mut(|content| {
            if content["type"] != "terminal" {
                return true;
            }
            let terminal = self.terminals.entry(get_str(&content["terminalId"]).to_owned()).or_default();
            if std::mem::replace(&mut terminal.tool_id, tool_id.clone()).is_none() {
                builder
                    .report_unsupported("a live terminal in a tool call; output that the agent read is kept as text");
            }
            *content = json!({ "type": "content", "content": { "type": "text", "text": terminal.output } });
            terminal.output.is_some()
        });
    }
}

/// Removes `session` content, which needs the `subagents` capability, from a call that is not gated on it.
fn remove_subagent_links(builder: &mut ScenarioBuilder, call: &mut Value) {
    let Some(contents) = call.get_mut("content").and_then(Value::as_array_mut) else { return };
    for _ in contents.extract_if(.., |content| content["type"] == "session") {
        builder.report_unsupported("a link from a tool call to a subagent");
    }
}

/// Adds a chunk to a `say`, `think` or `user` step, and returns `false` if that would lose a field.
fn try_add_chunk(builder: &mut ScenarioBuilder, step_key: &str, update: &Value) -> bool {
    let chunk = steps::convert_content_block(&update["content"]);
    let is_block = chunk.is_string() || ["image", "audio", "link", "resource"].iter().any(|key| !chunk[key].is_null());
    let is_valid =
        is_block && update["_meta"].is_null() && parse_step(&json!({ step_key: { "chunks": [chunk] } })).is_ok();
    if is_valid {
        builder.add_chunk(step_key, update["messageId"].as_str(), chunk);
    }
    is_valid
}
