//! Conversions that the readers of Claude Code and Codex share, so that equivalent turns give equivalent steps.

mod tool_call;
mod turn;

use serde_json::{Map, Value, json};
pub(super) use tool_call::{ToolCall, convert_tool_result, create_diff};
pub(super) use turn::ProviderTurn;

use super::builder::{ScenarioBuilder, requests};
use super::json::{get_array, get_str, remove_null_fields};
use crate::agent::Question;

/// Returns the text of a prompt's `blocks`, and reports every other block as unsupported.
pub(super) fn join_prompt_blocks(builder: &mut ScenarioBuilder, blocks: &[Value]) -> String {
    let mut texts = Vec::new();
    for block in blocks {
        match get_str(&block["type"]) {
            "text" => texts.push(get_str(&block["text"])),
            kind => builder.report_unsupported(&format!("a prompt's {kind} block")),
        }
    }
    texts.join("\n")
}

pub(super) fn create_fail_step(error: &Value) -> Value {
    json!({ "fail": error["message"].as_str().unwrap_or("The turn failed.") })
}

/// Requests permission for the announced call `call_id`. The provider's own request, `payload`, becomes its `_meta`.
pub(super) fn add_approval(
    builder: &mut ScenarioBuilder,
    request_id: &str,
    call_id: &str,
    reason: &Value,
    payload: &Value,
) {
    let tool_id = builder.timeline_mut().assign_name("tool", call_id);
    let tool = remove_null_fields(json!({ "id": tool_id, "content": reason.as_str(), "meta": { "request": payload } }));
    let options = json!({ "allow_once": "Allow", "allow_always": "Always allow", "reject_once": "Reject" });
    requests::add_permission(builder, request_id, json!({ "tool": tool, "options": options }));
}

/// Parses a list of questions with headers and labelled options. `id_key` is the field that identifies an answer.
pub(super) fn parse_questions(questions: &Value, id_key: &str) -> Option<Question> {
    let convert_option =
        |option: &Value| remove_null_fields(json!({ "value": option["label"], "description": option["description"] }));
    let convert_question = |question: &Value| {
        let options: Vec<_> = get_array(&question["options"]).iter().map(convert_option).collect();
        let field = json!({
            "title": question["question"], "description": question["header"],
            "multiple": question["multiSelect"] == true && !options.is_empty(), "options": options,
        });
        (get_str(&question[id_key]).to_owned(), remove_null_fields(field))
    };
    let fields: Map<_, _> = get_array(questions).iter().map(convert_question).collect();
    serde_json::from_value(json!({ "message": "The agent needs your answer.", "fields": fields })).ok()
}

/// Replaces the plan. `text_key` is the field that has an entry's text.
pub(super) fn replace_plan(builder: &mut ScenarioBuilder, entries: &[Value], text_key: &str) {
    let convert_entry = |entry: &Value| json!({ "text": entry[text_key], "status": get_str(&entry["status"]).replace("inProgress", "in_progress") });
    builder.add_step(json!({ "plan": { "entries": Value::from_iter(entries.iter().map(convert_entry)) } }));
}
