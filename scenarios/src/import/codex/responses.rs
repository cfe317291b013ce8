//! Converts the client's responses to the approval requests and questions of `codex app-server`.

use serde_json::{Map, Value, json};

use crate::import::REDACTION_MARKER;
use crate::import::builder::{ScenarioBuilder, requests};
use crate::import::json::{get_array, get_str};

pub(super) fn convert_response(
    builder: &mut ScenarioBuilder,
    request_id: &str,
    result: &Value,
    secret_question_ids: &[String],
) {
    if let Some(choice) = convert_decision(result) {
        requests::answer_permission(builder, request_id, choice);
    }
    let Some(answers) = result["answers"].as_object() else {
        return requests::answer_question(builder, request_id, get_str(&result["action"]), result["content"].clone());
    };
    let convert_answer = |(question_id, answer): (&String, &Value)| {
        let text = get_array(&answer["answers"]).iter().map(get_str).collect::<Vec<_>>().join(", ");
        (question_id.clone(), json!(if secret_question_ids.contains(question_id) { REDACTION_MARKER } else { &text }))
    };
    let content: Map<_, _> = answers.iter().map(convert_answer).collect();
    let action = if content.is_empty() { "decline" } else { "accept" };
    requests::answer_question(builder, request_id, action, content.into());
}

/// Returns the kind of permission option that `result` selects.
fn convert_decision(result: &Value) -> Option<&'static str> {
    let decision = &result["decision"];
    let is_granted = result["permissions"].as_object().map(|grants| grants.values().any(|grant| !grant.is_null()));
    Some(match (get_str(decision), is_granted) {
        ("decline" | "cancel", _) | (_, Some(false)) => "reject_once",
        ("acceptForSession", _) => "allow_always",
        (_, Some(true)) if result["scope"] == "session" => "allow_always",
        ("accept", _) | (_, Some(true)) => "allow_once",
        _ if decision["applyNetworkPolicyAmendment"]["network_policy_amendment"]["action"] == "deny" => "reject_once",
        _ if decision.is_object() => "allow_always",
        _ => return None,
    })
}
