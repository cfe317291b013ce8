//! Converts the updates that an agent may send only to a client that advertises a capability.
//!
//! The peer checks capabilities for typed steps only, so these updates never become raw `update` steps. A field that
//! the typed step lacks is reported instead.

use serde_json::{Value, json};

use super::steps::{convert_config_options, convert_plan_entries};
use crate::import::builder::ScenarioBuilder;
use crate::import::json::{get_array, get_str, remove_null_fields};

/// Each gated update, with the fields that its step keeps. An update without fields has no step.
const GATED_UPDATES: [(&str, &[&str]); 12] = [
    ("notice", &["title", "description", "severity"]),
    ("compaction_update", &["compactionId", "status", "summary", "error"]),
    ("compaction_summary_chunk", &["compactionId", "content"]),
    ("plan_update", &["plan"]),
    ("plan_removed", &["planId"]),
    ("subagent_update", &["sessionId", "title", "description", "state"]),
    ("session_message", &["messageId", "content", "senderSessionId", "recipientSessionId"]),
    ("session_message_chunk", &["messageId", "content"]),
    // Only its boolean options are gated.
    ("config_option_update", &["configOptions"]),
    ("prompt_suggestions_update", &[]),
    ("cursor_update", &[]),
    ("token_usage", &[]),
];

pub(super) fn is_gated(kind: &str) -> bool {
    find_kept_fields(kind).is_some()
}

fn find_kept_fields(kind: &str) -> Option<&'static [&'static str]> {
    GATED_UPDATES.iter().find(|(gated_kind, _)| *gated_kind == kind).map(|(_, fields)| *fields)
}

/// `get_session_name` returns the scenario's name for a session id, or `None` if the session is unknown.
pub(super) fn convert_update(
    builder: &mut ScenarioBuilder,
    update: &Value,
    get_session_name: impl Fn(&mut ScenarioBuilder, &str) -> Option<String>,
) {
    let kind = get_str(&update["sessionUpdate"]);
    let mut find_name = |key: &str| get_session_name(builder, update[key].as_str()?);
    let [subagent, sender, recipient] = ["sessionId", "senderSessionId", "recipientSessionId"].map(&mut find_name);
    let mut join_text = |key: &str| join_text_blocks(builder, &update[key]);
    let (step_key, body) = match kind {
        "notice" => (
            "notice",
            json!({ "title": update["title"], "description": update["description"], "severity": update["severity"] }),
        ),
        "compaction_update" => {
            let summary = join_text("summary");
            let id = &update["compactionId"];
            (
                "compaction",
                json!({ "id": id, "status": update["status"], "summary": summary, "error": update["error"] }),
            )
        }
        "compaction_summary_chunk" => {
            ("compaction", json!({ "id": update["compactionId"], "append": join_text("content").unwrap_or_default() }))
        }
        "plan_update" => ("plan", convert_named_plan(&update["plan"])),
        "plan_removed" => ("plan", json!({ "id": get_str(&update["planId"]), "removed": true })),
        "subagent_update" => {
            let body = json!({
                "id": subagent, "title": update["title"], "description": update["description"],
                "state": update["state"]["state"], "reason": update["state"]["stopReason"],
            });
            ("subagent", body)
        }
        "session_message" => {
            let text = join_text("content");
            ("message", json!({ "id": update["messageId"], "text": text, "from": sender, "to": recipient }))
        }
        "session_message_chunk" => {
            ("message", json!({ "id": update["messageId"], "text": join_text("content"), "append": true }))
        }
        "config_option_update" => ("options", convert_config_options(builder, &update["configOptions"]).into()),
        _ => return builder.report_unsupported(&format!("`{kind}`, which needs a client capability and has no step")),
    };
    if body.is_null() || !builder.try_add_step(json!({ step_key: remove_null_fields(body) })) {
        builder.report_unsupported(&format!("a `{kind}` of an unknown form"));
        if kind == "subagent_update" {
            // A later `session` step selects the subagent only if it has been announced.
            builder.add_step(json!({ "subagent": { "id": subagent } }));
        }
        return;
    }
    let kept_fields = find_kept_fields(kind).unwrap_or_default();
    for (key, value) in update.as_object().into_iter().flatten() {
        if key != "sessionUpdate" && !value.is_null() && !kept_fields.contains(&key.as_str()) {
            builder.report_unsupported(&format!("the field `{key}` of `{kind}`"));
        }
    }
}

/// Returns the body of a `plan` step, or null. The id is always set, because it is what gates the step.
fn convert_named_plan(plan: &Value) -> Value {
    let id = get_str(&plan["planId"]);
    match get_str(&plan["type"]) {
        "items" => json!({ "id": id, "entries": convert_plan_entries(&plan["entries"]) }),
        "markdown" => json!({ "id": id, "markdown": plan["content"] }),
        _ => Value::Null,
    }
}

/// Concatenates the text of one content block or of an array of them. Returns `None` if `content` is null.
fn join_text_blocks(builder: &mut ScenarioBuilder, content: &Value) -> Option<String> {
    let blocks = match content {
        Value::Null => return None,
        Value::Array(_) => get_array(content),
        block => std::slice::from_ref(block),
    };
    for block in blocks.iter().filter(|block| block["type"] != "text") {
        builder.report_unsupported(&format!("a summary's or session message's {} block", get_str(&block["type"])));
    }
    Some(blocks.iter().map(|block| get_str(&block["text"])).collect())
}
