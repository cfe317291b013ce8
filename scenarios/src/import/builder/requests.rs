//! Adds the steps for permission requests, questions and the user's responses. `request_id` is the id in the log.

use serde_json::{Value, json};

use super::form::build_fill_steps;
use super::pending::{PendingRequest, RequestKind};
use super::{ScenarioBuilder, parse_step};
use crate::agent::Question;
use crate::import::json::{get_str, remove_null_fields};
use crate::{AgentStep, StepKind};

pub fn add_permission(builder: &mut ScenarioBuilder, request_id: &str, mut permission: Value) {
    let tool = &mut permission["tool"];
    let name = get_str(&tool["id"]).to_owned();
    let title = tool["title"].as_str().or(builder.timeline().get_tool_title(&name)).map(str::to_owned);
    if title.is_none() {
        tool["update"] = true.into();
    }
    let step = json!({ "permission": permission });
    let Ok(StepKind::Agent(AgentStep::Permission(permission))) = parse_step(&step) else {
        return builder.report_unsupported("a malformed permission request");
    };
    builder.timeline_mut().mark_tool_referenced(&name);
    let kind = RequestKind::Permission { title, options: permission.options.0 };
    add_request(builder, request_id, step, PendingRequest { name, kind });
}

/// Adds `question`, or reports it as unsupported if it is `None`.
pub fn add_question(builder: &mut ScenarioBuilder, request_id: &str, question: Option<Question>) {
    let Some(mut question) = question else { return builder.report_unsupported("a question of an unknown form") };
    let timeline = builder.timeline_mut();
    let name = timeline.assign_name("question", &format!("{request_id} {}", question.message));
    question.name = Some(name.clone());
    question.tool.take_if(|tool_id| timeline.get_tool_title(tool_id).is_none());
    if let Some(tool_id) = &question.tool {
        timeline.mark_tool_referenced(tool_id);
    }
    let step = json!({ "question": question });
    add_request(builder, request_id, step, PendingRequest { name, kind: RequestKind::Question(Box::new(question)) });
}

fn add_request(builder: &mut ScenarioBuilder, request_id: &str, step: Value, request: PendingRequest) {
    builder.ensure_turn();
    builder.add_step(step);
    builder.timeline_mut().requests.insert(request_id, request);
}

/// Selects the option whose id or kind is `choice`. If there is none, the request stays pending.
pub fn answer_permission(builder: &mut ScenarioBuilder, request_id: &str, choice: &str) {
    let requests = &mut builder.timeline_mut().requests;
    let Some(PendingRequest { name, kind: RequestKind::Permission { title, options } }) = requests.get(request_id)
    else {
        return;
    };
    let find_by_kind = || options.iter().find(|option| option.kind.as_str() == choice);
    let Some(option) = options.iter().find(|option| option.id == choice).or_else(find_by_kind) else { return };
    let is_name_unique =
        options.iter().filter(|other| other.get_aliases().contains(&option.name.as_str())).count() == 1;
    let selector = if is_name_unique { &option.name } else { &option.id };
    let near = title.as_ref().filter(|_| requests.iter().len() > 1);
    let choose_step = json!({ "choose": remove_null_fields(json!({ "option": selector, "near": near })) });
    let answered_step = json!({ "answered": { "with": selector, "request": name } });
    requests.remove(request_id);
    builder.add_user_step(choose_step);
    builder.add_user_step(answered_step);
}

/// Infers the response from the `status` of a tool call that ended while its permission request was pending.
pub fn infer_answer(builder: &mut ScenarioBuilder, tool_id: &str, status: &str) {
    let Some(request_id) = builder.timeline().requests.find_id(tool_id).map(str::to_owned) else { return };
    match status {
        "completed" => answer_permission(builder, &request_id, "allow_once"),
        "declined" => answer_permission(builder, &request_id, "reject_once"),
        "failed" => return withdraw_request(builder, &request_id),
        _ => return,
    }
    builder.report_unsupported("a missing permission response, inferred from the tool call's status");
}

pub fn withdraw_request(builder: &mut ScenarioBuilder, request_id: &str) {
    if let Some(request) = builder.timeline_mut().requests.remove(request_id) {
        builder.add_step(json!({ "withdraw": request.name }));
    }
}

/// Answers a question. An `action` other than `accept`, `decline` or `cancel` withdraws it.
pub fn answer_question(builder: &mut ScenarioBuilder, request_id: &str, action: &str, mut content: Value) {
    let control = match action {
        "accept" => "submit",
        "decline" => "skip",
        "cancel" => "dismiss",
        _ => return withdraw_request(builder, request_id),
    };
    let request = builder.timeline_mut().requests.remove(request_id);
    let Some(PendingRequest { name, kind: RequestKind::Question(question) }) = request else { return };
    // A `type` step no longer has the field name that identifies its value as a secret.
    builder.options.redactor.redact_json(&mut content);
    let mut steps = if action == "accept" { build_fill_steps(&question, &mut content) } else { Vec::new() };
    let is_invalid =
        |step: &mut Value| matches!(parse_step(step), Ok(StepKind::Page(step)) if step.validate().is_some());
    for _ in steps.extract_if(.., is_invalid) {
        builder.report_unsupported("the selection of an option that has no label");
    }
    let includes = Some(content).filter(|content| action == "accept" && content.is_object());
    steps.push(json!({ "click": { "ui": control } }));
    steps.push(
        json!({ "answered": remove_null_fields(json!({ "with": action, "request": name, "includes": includes })) }),
    );
    for step in steps {
        builder.add_user_step(step);
    }
}
