//! Tracks the state of a provider's open turn that its later messages depend on.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::tool_call::add_tool_step;
use crate::import::builder::{ScenarioBuilder, requests};
use crate::import::json::remove_null_fields;

#[derive(Default)]
pub(in crate::import) struct ProviderTurn {
    pub used_token_count: Option<u64>,
    pub context_window_size: Option<u64>,
    pub cost_usd: Option<f64>,
    /// The deltas that a completed message has not yet repeated, by step key and message id.
    streamed_texts: HashMap<(&'static str, String), String>,
    /// The description of each automatic approval or denial, by call id.
    automatic_decisions: HashMap<String, String>,
}

impl ProviderTurn {
    /// Adds a chunk to a message. `step_key` is `say` or `think`.
    pub fn add_delta(&mut self, builder: &mut ScenarioBuilder, step_key: &'static str, message_id: &str, delta: &str) {
        *self.streamed_texts.entry((step_key, message_id.to_owned())).or_default() += delta;
        add_text(builder, step_key, message_id, delta);
    }

    pub fn is_streaming(&self) -> bool {
        !self.streamed_texts.is_empty()
    }

    /// Adds the part of a message's complete `text` that its deltas did not contain.
    pub fn complete_text(
        &mut self,
        builder: &mut ScenarioBuilder,
        step_key: &'static str,
        message_id: &str,
        text: &str,
    ) {
        let key = (step_key, message_id.to_owned());
        let streamed_text = self.streamed_texts.remove(&key).unwrap_or_default();
        if let Some(missing_text) = text.strip_prefix(&streamed_text) {
            add_text(builder, step_key, message_id, missing_text);
        } else if let Some(next_block_text) = streamed_text.strip_prefix(text) {
            self.streamed_texts.insert(key, next_block_text.to_owned());
        } else {
            builder.report_unsupported("a completed message that differs from its deltas");
        }
    }

    /// Records that the call `call_id` was approved or denied without asking the user.
    pub fn add_automatic_decision(
        &mut self,
        builder: &mut ScenarioBuilder,
        call_id: &str,
        is_approved: bool,
        reason: &str,
    ) {
        let verb = if is_approved { "Approved" } else { "Denied" };
        let description = if reason.is_empty() {
            format!("{verb} automatically.")
        } else {
            format!("{verb} automatically: {reason}")
        };
        let tool_id = builder.timeline_mut().assign_name("tool", call_id);
        let is_first_decision = self.automatic_decisions.insert(call_id.to_owned(), description.clone()).is_none();
        if is_first_decision && builder.timeline().get_tool_title(&tool_id).is_some() {
            add_tool_step(builder, json!({ "id": tool_id, "content": [description] }));
        }
    }

    /// Ends the call `call_id`. Any `status` other than `completed` becomes `failed`.
    pub fn finish_call(
        &mut self,
        builder: &mut ScenarioBuilder,
        call_id: &str,
        status: &str,
        mut contents: Vec<Value>,
    ) {
        let tool_id = builder.timeline_mut().assign_name("tool", call_id);
        if builder.timeline().get_tool_title(&tool_id).is_none() {
            return builder.report_unsupported("the result of a retracted or malformed tool call");
        }
        contents.retain(|content| content != "");
        contents.splice(..0, self.automatic_decisions.remove(call_id).map(Value::from));
        requests::infer_answer(builder, &tool_id, status);
        let status = if status == "completed" { status } else { "failed" };
        let contents = (!contents.is_empty()).then_some(contents);
        add_tool_step(builder, json!({ "id": tool_id, "status": status, "content": contents }));
    }

    /// Adds the `usage` step that precedes the turn's end, and resets the state for the next turn.
    pub fn finish(&mut self, builder: &mut ScenarioBuilder) {
        let turn = std::mem::take(self);
        match (turn.used_token_count, turn.context_window_size) {
            (Some(used), Some(size)) if builder.is_turn_open() => {
                let usage = remove_null_fields(json!({ "used": used, "size": size, "cost": turn.cost_usd }));
                builder.add_step(json!({ "usage": usage }));
            }
            (Some(_), None) => builder.report_unsupported("token counts without the size of the context window"),
            _ => {}
        }
    }
}

fn add_text(builder: &mut ScenarioBuilder, step_key: &str, message_id: &str, text: &str) {
    if !text.is_empty() {
        let name = builder.timeline_mut().assign_name("message", &format!("{step_key} {message_id}"));
        builder.add_chunk(step_key, Some(&name), text.into());
    }
}
