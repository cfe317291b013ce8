//! ACP frames.

use serde_json::{Value, json};

use super::{ImportResult, add_fields, get_import_error, import_messages, join_lines};

pub fn create_request(id: u64, method: &str, params: Value) -> Value {
    json!({ "id": id, "method": method, "params": add_fields(json!({ "sessionId": "s" }), params) })
}

pub fn create_prompt(id: u64) -> Value {
    create_request(id, "session/prompt", json!({ "prompt": [{ "type": "text", "text": "Go" }] }))
}

pub fn create_chunk(text: &str) -> Value {
    create_update(json!({ "sessionUpdate": "agent_message_chunk", "content": { "type": "text", "text": text } }))
}

pub fn create_end(id: u64) -> Value {
    json!({ "id": id, "result": { "stopReason": "end_turn" } })
}

fn create_update(update: Value) -> Value {
    json!({ "method": "session/update", "params": { "sessionId": "s", "update": update } })
}

fn create_handshake(offered_version: u64, selected_version: u64) -> [Value; 2] {
    [
        json!({ "id": 0, "method": "initialize", "params": { "protocolVersion": offered_version } }),
        json!({ "id": 0, "result": { "protocolVersion": selected_version } }),
    ]
}

/// Imports `frames` inside a turn, and removes that turn's `send`, `end` and `turn_shown`.
fn import_in_turn(frames: &[Value]) -> ImportResult {
    let mut result = import_messages(&[&[create_prompt(1)], frames, &[create_end(1)]].concat());
    result.steps = result.steps[1..result.steps.len() - 2].to_vec();
    result
}

#[test]
fn history_that_session_load_replays_is_skipped() {
    let load = create_request(2, "session/load", json!({ "cwd": "/a" }));
    let load_response = json!({ "id": 2, "result": null });
    let result = import_in_turn(&[create_chunk("one"), load, create_chunk("one"), load_response, create_chunk("two")]);
    assert_eq!(result.steps, [json!({ "say": { "chunks": ["one", "two"] } })]);
    assert_eq!(result.list_unsupported(), ["history that `session/load` replayed"]);
}

#[test]
fn a_question_of_an_unknown_mode_is_listed() {
    let result =
        import_in_turn(&[create_request(2, "elicitation/create", json!({ "mode": "_voice", "message": "M" }))]);
    assert!(result.steps.is_empty());
    assert_eq!(result.list_unsupported(), ["a question of an unknown form"]);
}

#[test]
fn a_duplicate_option_id_drops_only_that_option() {
    let options = ["Yes", "Sure"].map(|name| json!({ "optionId": "y", "name": name, "kind": "allow_once" }));
    let params = json!({ "toolCall": { "toolCallId": "t", "title": "T" }, "options": options });
    let result = import_in_turn(&[create_request(2, "session/request_permission", params)]);
    assert_eq!(result.steps[0]["permission"]["options"], json!([{ "id": "y", "name": "Yes", "kind": "allow_once" }]));
    assert_eq!(result.list_unsupported().len(), 1);
}

#[test]
fn an_option_without_a_label_is_listed() {
    let form = json!({ "properties": { "a": { "type": "string", "enum": ["", "b"] } } });
    let params = json!({ "mode": "form", "message": "M", "requestedSchema": form });
    let response = json!({ "id": 2, "result": { "action": "accept", "content": { "a": "" } } });
    let result = import_in_turn(&[create_request(2, "elicitation/create", params), response]);
    assert_eq!(result.list_unsupported(), ["the selection of an option that has no label"]);
}

#[test]
fn version_2_is_rejected_by_name() {
    let acknowledgement = json!({ "id": 1, "result": { "messageId": "u" } });
    let idle = create_update(json!({ "sessionUpdate": "state_update", "state": "idle", "stopReason": "end_turn" }));
    let turn = [create_prompt(1), acknowledgement, create_chunk("Hi"), idle];
    let with_handshake = [&create_handshake(2, 2)[..], &turn].concat();
    for frames in [&with_handshake[..], &turn, &turn[2..]] {
        let error = get_import_error(&join_lines(frames));
        assert!(error.contains("ACP v2 is not supported"), "{error}");
    }
}

#[test]
fn the_version_that_the_agent_selects_decides() {
    let frames = [&create_handshake(2, 1)[..], &[create_prompt(1), create_chunk("Hi"), create_end(1)]].concat();
    assert_eq!(import_messages(&frames).summarize_steps(), ["send Go", "say Hi", "end", "turn_shown"]);
}

#[test]
fn a_gated_update_never_becomes_a_raw_step() {
    let updates = [
        json!({ "sessionUpdate": "notice", "severity": "warning", "title": "Slow", "_meta": { "a": 1 } }),
        json!({ "sessionUpdate": "notice", "severity": "_custom", "title": "Odd" }),
        json!({ "sessionUpdate": "plan_update", "plan": { "type": "file", "planId": "p", "uri": "file:///p" } }),
        json!({ "sessionUpdate": "token_usage", "usage": {} }),
        json!({ "sessionUpdate": "subagent_update", "sessionId": "child", "state": { "state": "_custom" } }),
        json!({ "sessionUpdate": "tool_call", "toolCallId": "t", "content": [{ "type": "session", "sessionId": "child" }] }),
    ];
    let result = import_in_turn(&updates.map(create_update));
    let expected = [
        json!({ "notice": { "title": "Slow", "severity": "warning" } }),
        json!({ "subagent": { "id": "subagent-1" } }),
        json!({ "update": { "sessionUpdate": "tool_call", "toolCallId": "t", "content": [] } }),
    ];
    assert_eq!(result.steps, expected);
    let expected_unsupported = [
        "`token_usage`, which needs a client capability and has no step",
        "a `notice` of an unknown form",
        "a `plan_update` of an unknown form",
        "a `subagent_update` of an unknown form",
        "a link from a tool call to a subagent",
        "the field `_meta` of `notice`",
    ];
    assert_eq!(result.list_unsupported(), expected_unsupported);
}

#[test]
fn the_modes_and_options_of_a_new_session_become_the_setup() {
    let modes = json!([{ "id": "ask", "name": "Ask" }, { "id": "code", "name": "Code" }]);
    let option = json!({ "id": "fast", "name": "Fast", "type": "boolean", "currentValue": true });
    let session = json!({ "sessionId": "s", "modes": { "currentModeId": "code", "availableModes": modes }, "configOptions": [option] });
    let new_session = json!({ "id": 0, "method": "session/new", "params": { "cwd": "/a" } });
    let result =
        import_messages(&[new_session, json!({ "id": 0, "result": session }), create_prompt(1), create_end(1)]);
    let expected = json!({
        "modes": [{ "value": "code", "title": "Code" }, { "value": "ask", "title": "Ask" }],
        "options": [{ "id": "fast", "name": "Fast", "value": true }],
    });
    assert_eq!(json!(result.scenarios[0].agent), expected);
}

#[test]
fn the_output_of_a_terminal_stays_in_its_tool_call() {
    let content = json!([{ "type": "terminal", "terminalId": "x" }]);
    let result = import_in_turn(&[
        create_update(json!({ "sessionUpdate": "tool_call", "toolCallId": "t", "title": "ls", "content": content })),
        create_request(2, "terminal/output", json!({ "terminalId": "x" })),
        json!({ "id": 2, "result": { "output": "a.rs\n", "truncated": false } }),
        create_update(json!({ "sessionUpdate": "tool_call_update", "toolCallId": "t", "content": content })),
    ]);
    let contents: Vec<_> = result.find_steps("tool").iter().map(|tool| &tool["content"]).collect();
    assert_eq!(contents, [&json!([]), &json!("a.rs\n"), &json!("a.rs\n")]);
}

#[test]
fn the_time_before_the_next_prompt_is_not_a_pause() {
    let add_time = |time_ms: u64, frame: Value| json!({ "at_ms": time_ms, "frame": frame });
    let frames = [(0, create_prompt(1)), (50, create_chunk("Hi")), (9000, create_prompt(2)), (9001, create_end(2))];
    let result = import_messages(&frames.map(|(time_ms, frame)| add_time(time_ms, frame)));
    assert_eq!(result.find_steps("pause"), ["50ms"]);
}
