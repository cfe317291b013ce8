//! Describes a provider's tool call and its result in the terms of a `tool` step.

use serde_json::{Value, json};

use crate::import::builder::ScenarioBuilder;
use crate::import::json::{get_array, get_str, remove_null_fields};

pub(in crate::import) struct ToolCall {
    pub kind: &'static str,
    pub title: String,
    pub paths: Vec<String>,
    pub input: Value,
    pub diffs: Vec<Value>,
}

impl ToolCall {
    pub fn new(kind: &'static str, title: impl Into<String>, input: Value) -> Self {
        Self { kind, title: title.into(), paths: Vec::new(), input, diffs: Vec::new() }
    }

    pub fn for_read(path: &str, input: Value) -> Self {
        Self { paths: vec![path.to_owned()], ..Self::new("read", format!("Read {path}"), input) }
    }

    pub fn for_edit(paths: Vec<String>, diffs: Vec<Value>, input: Value) -> Self {
        let title = format!("Edit {}", paths.join(", "));
        Self { kind: "edit", title, paths, input, diffs }
    }

    /// Describes a tool that has no kind of its own. `mcp__server__tool` becomes `server: tool`.
    pub fn for_named_tool(name: &str, input: Value) -> Self {
        let title = name.strip_prefix("mcp__").map_or_else(|| name.to_owned(), |name| name.replacen("__", ": ", 1));
        Self::new("other", title, input)
    }

    /// Adds the step that announces the call, unless `call_id` has been announced.
    pub fn announce(&self, builder: &mut ScenarioBuilder, call_id: &str) {
        let tool_id = builder.timeline_mut().assign_name("tool", call_id);
        if builder.timeline().get_tool_title(&tool_id).is_none() {
            let tool = json!({
                "id": tool_id, "title": self.title, "kind": self.kind, "status": "in_progress", "input": self.input,
                "locations": (!self.paths.is_empty()).then_some(&self.paths),
                "content": (!self.diffs.is_empty()).then_some(&self.diffs),
            });
            add_tool_step(builder, tool);
        }
    }
}

pub(super) fn add_tool_step(builder: &mut ScenarioBuilder, tool: Value) {
    if !builder.try_add_tool(tool) {
        builder.report_unsupported("a malformed tool call");
    }
}

pub(in crate::import) fn create_diff(path: &str, old_text: Option<&str>, new_text: &str) -> Value {
    json!({ "diff": remove_null_fields(json!({ "path": path, "old": old_text, "new": new_text })) })
}

/// Converts a tool's result, which is a string or an array of blocks, to the `content` of a `tool` step.
pub(in crate::import) fn convert_tool_result(builder: &mut ScenarioBuilder, result: &Value) -> Vec<Value> {
    let mut contents = Vec::from_iter(result.as_str().map(Value::from));
    for block in get_array(result) {
        if block["text"].is_string() {
            contents.push(block["text"].clone());
        } else if let Some((mime, data)) = find_image(block) {
            contents.push(json!({ "image": { "data": data, "mime": mime } }));
        } else {
            builder.report_unsupported(&format!("a tool result's {} block", get_str(&block["type"])));
        }
    }
    contents
}

/// Returns the media type and base64 data of an image block in Anthropic's, MCP's or OpenAI's format.
fn find_image(block: &Value) -> Option<(&str, &str)> {
    if let Some(url) = block["image_url"].as_str().or(block["imageUrl"].as_str()) {
        return url.strip_prefix("data:")?.split_once(";base64,");
    }
    let anthropic_image = block["source"]["media_type"].as_str().zip(block["source"]["data"].as_str());
    anthropic_image.or(block["mimeType"].as_str().zip(block["data"].as_str())).filter(|_| block["type"] == "image")
}
