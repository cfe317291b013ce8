use serde_json::{Value, json};

use crate::fixture::{MockAgent, MockWindow, TestFixture};

async fn start_conversation() -> (TestFixture, MockWindow, MockAgent) {
    let mut fixture = TestFixture::start().await;
    let window = fixture.open_window("chat=a").await;
    let agent = fixture.accept_agent().await;
    (fixture, window, agent)
}

async fn finish_turn(agent: &mut MockAgent) -> Value {
    agent.respond_to("session/prompt", json!({ "stopReason": "end_turn" })).await["prompt"][0]["text"].take()
}

fn build_permission_request(id: Value) -> Value {
    let options = json!([{ "optionId": "yes", "name": "Allow", "kind": "allow_once" }]);
    let params = json!({ "sessionId": "s", "toolCall": { "toolCallId": "t" }, "options": options });
    json!({ "id": id, "method": "session/request_permission", "params": params })
}

#[tokio::test]
async fn deduplicates_retried_prompt() {
    let (fixture, mut window, mut agent) = start_conversation().await;
    window.send_prompt("one").await;
    assert_eq!(finish_turn(&mut agent).await, "text of one");
    window.close().await;
    let mut window = fixture.open_window("chat=a").await;
    window.send_prompt("one").await;
    window.send_prompt("two").await;
    assert_eq!(finish_turn(&mut agent).await, "text of two");
}

#[tokio::test]
async fn first_response_closes_request_in_all_windows() {
    let (fixture, mut first, mut agent) = start_conversation().await;
    agent.write_frame(build_permission_request(json!(0))).await;
    let request = first.wait_for_event("permission").await["request"].take();
    let mut second = fixture.open_window("chat=a").await;
    assert_eq!(second.wait_for_event("permission").await["request"], request);
    let result = json!({ "outcome": { "outcome": "selected", "optionId": "yes" } });
    second.send(json!({ "type": "answer", "request": request, "result": result })).await;
    assert_eq!(first.wait_for_event("closed").await["result"], result);
    first.send(json!({ "type": "answer", "request": request, "result": result })).await;
    first.send_prompt("next").await;
    assert_eq!(agent.read_frame().await.unwrap(), json!({ "jsonrpc": "2.0", "id": 0, "result": result }));
    assert_eq!(finish_turn(&mut agent).await, "text of next");
}

#[tokio::test]
async fn stop_cancels_turn_and_pending_requests() {
    let (_fixture, mut window, mut agent) = start_conversation().await;
    window.send_prompt("one").await;
    agent.read_frame().await.unwrap();
    agent.write_frame(build_permission_request(json!("open"))).await;
    window.wait_for_event("permission").await;
    window.send(json!({ "type": "stop" })).await;
    assert_eq!(agent.read_frame().await.unwrap()["method"], "session/cancel");
    assert_eq!(agent.read_frame().await.unwrap()["result"]["outcome"]["outcome"], "cancelled");
    agent.write_frame(build_permission_request(json!("late"))).await;
    assert_eq!(agent.read_frame().await.unwrap()["id"], "late");
}

#[tokio::test]
async fn agent_exit_fails_turn_and_next_prompt_respawns_agent() {
    let (mut fixture, mut window, mut agent) = start_conversation().await;
    window.send_prompt("one").await;
    agent.read_frame().await.unwrap();
    agent.kill();
    assert!(window.wait_for_event("turn_ended").await["error"].as_str().unwrap().contains("exited"));
    window.send_prompt("two").await;
    assert_eq!(finish_turn(&mut fixture.accept_agent().await).await, "text of two");
}

#[tokio::test]
async fn evicts_agents_of_detached_conversations() {
    let (mut fixture, unused, mut agent) = start_conversation().await;
    unused.close().await;
    assert_eq!(agent.read_frame().await, None);
    let mut agents = Vec::new();
    for number in 0..5 {
        let mut window = fixture.open_window(&format!("chat={number}")).await;
        agents.push(fixture.accept_agent().await);
        window.send_prompt("one").await;
        finish_turn(&mut agents[number]).await;
        window.wait_for_event("turn_ended").await;
        window.close().await;
    }
    assert_eq!(agents[0].read_frame().await, None);
    assert_eq!(agents[1].send_request("unknown", json!({})).await["error"]["code"], -32601);
}

#[tokio::test]
async fn terminal_keeps_output_tail_and_rejects_cwd_outside_root() {
    let (_fixture, _window, mut agent) = start_conversation().await;
    let rejected = agent.send_request("terminal/create", json!({ "command": "true", "cwd": "/" })).await;
    assert_eq!(rejected["error"]["code"], -32602);
    let command = json!({ "command": "printf aé; printf bc >&2; exit 3", "outputByteLimit": 3 });
    let terminal = agent.send_request("terminal/create", command).await["result"].take();
    assert_eq!(agent.send_request("terminal/wait_for_exit", terminal.clone()).await["result"]["exitCode"], 3);
    let output = agent.send_request("terminal/output", terminal).await["result"].take();
    assert_eq!((&output["output"], &output["truncated"]), (&json!("bc"), &json!(true)));
}

#[tokio::test]
async fn ignores_unknown_and_duplicate_elicitation_completions() {
    let (_fixture, mut window, mut agent) = start_conversation().await;
    let params =
        json!({ "sessionId": "s", "mode": "url", "message": "M", "url": "http://a.invalid/", "elicitationId": "e" });
    agent.write_frame(json!({ "id": 0, "method": "elicitation/create", "params": params })).await;
    for id in ["unknown", "e", "e"] {
        agent.write_frame(json!({ "method": "elicitation/complete", "params": { "elicitationId": id } })).await;
    }
    agent.write_frame(build_permission_request(json!(1))).await;
    let events = window.read_events_until("permission").await;
    assert_eq!(events.iter().filter(|event| event["type"] == "link_completed").count(), 1);
}

#[tokio::test]
async fn ignores_response_without_result_or_error() {
    let (_fixture, mut window, mut agent) = start_conversation().await;
    window.send_prompt("one").await;
    let id = agent.read_frame().await.unwrap()["id"].take();
    agent.write_frame(json!({ "id": id })).await;
    agent.write_frame(json!({ "id": id, "result": { "stopReason": "refusal" } })).await;
    assert_eq!(window.wait_for_event("turn_ended").await["reason"], "refusal");
}
