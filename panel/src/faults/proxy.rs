//! Rewrites the frames between the service and its agent.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::unbounded_channel;

use crate::Agent;

/// A frame filter and the action to apply to matching frames.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    from: Side,
    /// JSON pointers, each with the value it must have, or `"*"` for any. A line that is not JSON is `{"garbled": true}`.
    when: BTreeMap<String, Value>,
    /// A JSON pointer. If set, a frame matches only if its value there equals that of the previous frame that matched
    /// `when`.
    repeating: Option<String>,
    then: Action,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Side {
    Agent,
    Panel,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Drop,
    /// Drops this frame and all later output of the agent.
    #[serde(rename = "go_deaf")]
    MuteAgent,
    /// Overwrites the values at these JSON pointers.
    Set(BTreeMap<String, Value>),
    /// Delivers this response with the id of the running prompt or, if none is running, of the next prompt.
    EndTurn,
}

/// Returns an agent that applies `rule` to the frames to and from `agent`.
pub fn wrap_agent(agent: Agent, rule: &'static Rule) -> Agent {
    Agent::new(move |cwd| {
        let mut connection = agent.launch(cwd)?;
        let ((to_panel, incoming), (outgoing, mut from_panel)) = (unbounded_channel(), unbounded_channel());
        let mut from_agent = std::mem::replace(&mut connection.incoming, incoming);
        let to_agent = std::mem::replace(&mut connection.outgoing.0, outgoing);
        tokio::spawn(async move {
            let mut proxy = Proxy::default();
            loop {
                let (side, line, destination) = tokio::select! {
                    line = from_agent.recv() => (Side::Agent, line, &to_panel),
                    line = from_panel.recv() => (Side::Panel, line, &to_agent),
                };
                let Some(line) = line else { break };
                let _ = proxy.rewrite_line(rule, side, line).map(|line| destination.send(line));
                let _ = proxy.take_misrouted_response().map(|line| to_panel.send(line));
            }
        });
        Ok(connection)
    })
}

#[derive(Default)]
struct Proxy {
    previous_value: Option<Value>,
    is_agent_muted: bool,
    running_prompt_id: Option<Value>,
    held_response: Option<Value>,
}

impl Proxy {
    fn rewrite_line(&mut self, rule: &Rule, side: Side, line: String) -> Option<String> {
        let mut frame: Value = serde_json::from_str(&line).unwrap_or_else(|_| json!({ "garbled": true }));
        match side {
            Side::Agent if self.is_agent_muted => return None,
            Side::Agent if frame["method"].is_null() => drop(self.running_prompt_id.take_if(|id| *id == frame["id"])),
            Side::Panel if frame["method"] == "session/prompt" => self.running_prompt_id = Some(frame["id"].clone()),
            _ => {}
        }
        if side != rule.from || !self.match_rule(rule, &frame) {
            return Some(line);
        }
        match &rule.then {
            Action::Drop => {}
            Action::MuteAgent => self.is_agent_muted = true,
            Action::EndTurn => self.held_response = Some(frame),
            Action::Set(values) => {
                for (pointer, value) in values {
                    frame.pointer_mut(pointer).into_iter().for_each(|target| target.clone_from(value));
                }
                return Some(frame.to_string());
            }
        }
        None
    }

    fn match_rule(&mut self, rule: &Rule, frame: &Value) -> bool {
        let is_satisfied = |(pointer, expected): (&String, &Value)| {
            frame.pointer(pointer).is_some_and(|actual| expected == "*" || actual == expected)
        };
        rule.when.iter().all(is_satisfied)
            && rule.repeating.as_ref().is_none_or(|pointer| {
                std::mem::replace(&mut self.previous_value, frame.pointer(pointer).cloned()) == self.previous_value
            })
    }

    fn take_misrouted_response(&mut self) -> Option<String> {
        let mut response = self.held_response.take_if(|_| self.running_prompt_id.is_some())?;
        response["id"] = self.running_prompt_id.take()?;
        Some(response.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run_proxy(fault: &str, lines: &[(Side, &str)]) -> Vec<String> {
        let rule = crate::find_fault(fault).unwrap().frames.as_ref().unwrap();
        let mut proxy = Proxy::default();
        let step = |(side, line): &(Side, &str)| {
            [proxy.rewrite_line(rule, *side, (*line).to_owned()), proxy.take_misrouted_response()]
        };
        lines.iter().flat_map(step).flatten().collect()
    }

    #[test]
    fn drops_only_consecutive_duplicates() {
        let chunk =
            |text| json!({ "params": { "update": { "sessionUpdate": "agent_message_chunk", "content": text } } });
        let [ten, zero] = ["10", "0"].map(|text| chunk(text).to_string());
        let lines = [&ten, &zero, &zero, &ten].map(|line| (Side::Agent, line.as_str()));
        assert_eq!(run_proxy("drops-repeated-chunks", &lines), [&*ten, &zero, &ten]);
    }

    #[test]
    fn duplicate_response_ends_next_prompt() {
        let [first, second] = [1, 2].map(|id| json!({ "id": id, "method": "session/prompt" }).to_string());
        let [end, misrouted] = [1, 2].map(|id| json!({ "id": id, "result": { "stopReason": "end_turn" } }).to_string());
        let lines = [(Side::Panel, &*first), (Side::Agent, &end), (Side::Agent, &end), (Side::Panel, &second)];
        assert_eq!(run_proxy("stale-end-ends-next-turn", &lines), [first, end, second, misrouted]);
    }

    #[test]
    fn drops_agent_output_after_invalid_json() {
        let lines = [(Side::Agent, "{}"), (Side::Agent, "oops"), (Side::Agent, "{}")];
        assert_eq!(run_proxy("deaf-after-bad-line", &lines), ["{}"]);
    }
}
