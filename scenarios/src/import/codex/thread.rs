//! Converts the `app-server` notifications and requests of one Codex thread.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::items::{ItemConverter, describe_command};
use crate::import::acp::parse_question;
use crate::import::builder::{ScenarioBuilder, requests};
use crate::import::json::{get_array, get_str};
use crate::import::provider::{
    ToolCall, add_approval, create_fail_step, join_prompt_blocks, parse_questions, replace_plan,
};

#[derive(Default)]
pub(super) struct Thread {
    items: ItemConverter,
    /// The id of the last turn that ended. Its late messages must not start another turn.
    ended_turn_id: Option<String>,
    /// The id from the open turn's `turn/started`.
    open_turn_id: Option<String>,
    /// The ids of the open turn's `userMessage` items. The first is the prompt, and later ones steer the turn.
    user_message_ids: HashSet<String>,
    has_output: bool,
}

impl Thread {
    /// Handles `turn/start`. Returns `false` if it only steers the running turn, which a `userMessage` item then shows.
    pub fn try_start_turn(&mut self, builder: &mut ScenarioBuilder, input: &[Value]) -> bool {
        if self.open_turn_id.is_some() && builder.timeline().is_end_unknown() {
            return false;
        }
        self.reset_turn();
        let prompt = join_prompt_blocks(builder, input);
        builder.start_turn(&prompt);
        true
    }

    pub fn handle_call(&mut self, builder: &mut ScenarioBuilder, method: &str, params: &Value, request_id: &str) {
        let item = &params["item"];
        let item_id = get_str(&params["itemId"]);
        let delta = get_str(&params["delta"]);
        let turn_id = params["turnId"].as_str().or(params["turn"]["id"].as_str());
        let is_ended_turn = turn_id.is_some() && turn_id == self.ended_turn_id.as_deref();
        if is_ended_turn && (method != "turn/completed" || builder.is_turn_open()) {
            return builder.report_unsupported(&format!("{method} after its turn's end"));
        }
        if method.starts_with("item/") && item["type"] != "userMessage" {
            builder.ensure_turn();
            self.has_output |= item["type"] != "contextCompaction";
        }
        let turn = &mut self.items.turn;
        match method {
            "turn/started" => self.handle_turn_started(builder, turn_id),
            "item/started" | "item/completed" if item["type"] == "userMessage" => {
                self.handle_user_message(builder, item)
            }
            "item/started" => self.items.start_item(builder, item),
            "item/completed" => self.items.complete_item(builder, item),
            "item/agentMessage/delta" | "item/plan/delta" => turn.add_delta(builder, "say", item_id, delta),
            "item/reasoning/summaryTextDelta" => {
                turn.add_delta(builder, "think", &format!("{item_id} summary {}", params["summaryIndex"]), delta);
            }
            "item/reasoning/textDelta" => {
                turn.add_delta(builder, "think", &format!("{item_id} content {}", params["contentIndex"]), delta);
            }
            "item/commandExecution/outputDelta" => self.items.append_output(item_id, delta),
            "item/commandExecution/requestApproval" => {
                describe_command(builder, &params["command"]).announce(builder, item_id);
                add_approval(builder, request_id, item_id, &params["reason"], params);
            }
            "item/fileChange/requestApproval" | "item/permissions/requestApproval" => {
                let title = if params["permissions"].is_null() { "Change files" } else { "Grant more permissions" };
                ToolCall::new("other", title, params["permissions"].clone()).announce(builder, item_id);
                add_approval(builder, request_id, item_id, &params["reason"], params);
            }
            "item/tool/requestUserInput" => {
                requests::add_question(builder, request_id, parse_questions(&params["questions"], "id"));
            }
            "mcpServer/elicitation/request" => requests::add_question(builder, request_id, parse_question(params)),
            "item/autoApprovalReview/completed" if params["targetItemId"].is_string() => {
                let is_approved = params["review"]["status"] == "approved";
                let reason = get_str(&params["review"]["rationale"]);
                turn.add_automatic_decision(builder, get_str(&params["targetItemId"]), is_approved, reason);
            }
            "turn/plan/updated" => replace_plan(builder, get_array(&params["plan"]), "step"),
            "thread/name/updated" => builder.add_step(json!({ "info": { "title": params["threadName"] } })),
            "thread/tokenUsage/updated" => {
                turn.used_token_count = params["tokenUsage"]["last"]["totalTokens"].as_u64();
                turn.context_window_size = params["tokenUsage"]["modelContextWindow"].as_u64();
            }
            "turn/interrupt" => builder.set_fallback_end(Some(json!({ "end": "cancelled" }))),
            "error" if params["willRetry"] != true => {
                builder.ensure_turn();
                builder.set_fallback_end(Some(create_fail_step(&params["error"])));
            }
            "turn/completed" => {
                if !is_ended_turn {
                    builder.ensure_turn();
                }
                self.end_turn(builder, &params["turn"]);
            }
            // Other messages contain the same information.
            "thread/start" | "thread/resume" | "thread/started" | "turn/steer" | "serverRequest/resolved" => {}
            "item/reasoning/summaryPartAdded" | "item/autoApprovalReview/started" | "initialized" => {}
            _ => builder.report_unsupported(method),
        }
    }

    fn handle_turn_started(&mut self, builder: &mut ScenarioBuilder, turn_id: Option<&str>) {
        if self.open_turn_id.is_some() && self.open_turn_id.as_deref() != turn_id {
            builder.close_turn();
            self.reset_turn();
        }
        self.open_turn_id = turn_id.map(str::to_owned);
    }

    fn handle_user_message(&mut self, builder: &mut ScenarioBuilder, item: &Value) {
        let is_new = self.user_message_ids.insert(get_str(&item["id"]).to_owned());
        let repeats_turn_start = builder.is_turn_open() && !self.has_output && self.user_message_ids.len() == 1;
        if !is_new || repeats_turn_start {
            return;
        }
        let text = join_prompt_blocks(builder, get_array(&item["content"]));
        if builder.is_turn_open() {
            builder.add_steering_message(&text);
        } else {
            builder.start_turn(&text);
        }
    }

    fn end_turn(&mut self, builder: &mut ScenarioBuilder, turn: &Value) {
        self.items.turn.finish(builder);
        builder.end_turn(match get_str(&turn["status"]) {
            "interrupted" => json!({ "end": "cancelled" }),
            "failed" => create_fail_step(&turn["error"]),
            _ => json!("end"),
        });
        self.ended_turn_id = turn["id"].as_str().map(str::to_owned);
        self.reset_turn();
    }

    fn reset_turn(&mut self) {
        *self = Self { ended_turn_id: self.ended_turn_id.take(), ..Self::default() };
    }
}
