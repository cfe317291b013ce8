//! Converts the control messages of `stream-json`: permission requests, questions and their responses.

use serde_json::{Value, json};

use super::messages::MessageConverter;
use crate::import::acp::parse_question;
use crate::import::builder::{ScenarioBuilder, requests};
use crate::import::json::{get_array, get_str};
use crate::import::provider::{add_approval, parse_questions};

pub(super) fn convert_request(builder: &mut ScenarioBuilder, messages: &mut MessageConverter, line: &Value) {
    let request_id = get_str(&line["request_id"]);
    let request = &line["request"];
    match (get_str(&request["subtype"]), get_str(&request["tool_name"])) {
        ("can_use_tool", "AskUserQuestion") => {
            requests::add_question(builder, request_id, parse_questions(&request["input"]["questions"], "question"));
        }
        ("can_use_tool", tool_name) => {
            let call_id = request["tool_use_id"].as_str().unwrap_or(request_id);
            messages.start_call(builder, call_id, tool_name, &request["input"]);
            add_approval(builder, request_id, call_id, &request["decision_reason"], request);
        }
        ("elicitation", _) => {
            let schema = &request["requested_schema"];
            let params = json!({ "message": request["message"], "url": request["url"], "requestedSchema": schema });
            requests::add_question(builder, request_id, parse_question(&params));
        }
        ("initialize", _) => {}
        (subtype, _) => builder.report_unsupported(&format!("control_request {subtype}")),
    }
}

pub(super) fn convert_response(builder: &mut ScenarioBuilder, response: &Value) {
    let request_id = get_str(&response["request_id"]);
    let result = &response["response"];
    let answers = &result["updatedInput"]["answers"];
    let (choice, action, content) = match get_str(&result["behavior"]) {
        "allow" if get_array(&result["updatedPermissions"]).is_empty() => ("allow_once", "accept", answers),
        "allow" => ("allow_always", "accept", answers),
        "deny" => ("reject_once", "decline", answers),
        _ => ("", get_str(&result["action"]), &result["content"]),
    };
    requests::answer_permission(builder, request_id, choice);
    requests::answer_question(builder, request_id, action, content.clone());
}
