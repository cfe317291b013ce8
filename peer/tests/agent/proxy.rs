//! The hub as a proxy for a real agent.

use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use understudy_peer::{ProxyConfig, UnsupportedVersion};

use crate::{Client, TIMEOUT, TestHub, TestPlayback};

/// Connects a client to a real agent, which is the shell script `script`.
fn connect_to_agent(script: &str) -> (TestHub, Client) {
    let script = script.to_owned();
    let start = move || {
        let mut command = tokio::process::Command::new("sh");
        command.args(["-c", &script]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.kill_on_drop(true).spawn()?;
        Ok((child.stdin.take().unwrap(), child.stdout.take().unwrap(), Box::new(child) as Box<dyn Send>))
    };
    let fixture = TestHub::new();
    fixture.hub.enable_proxy(ProxyConfig { start: Arc::new(start), directory: "/scratch".into() });
    let client = Client::connect(&fixture.hub);
    (fixture, client)
}

/// Starts a turn with an agent that selects `version`, and sends `frames` once it has the prompt, whose id is 3.
async fn start_turn(version: u64, frames: &[Value]) -> (TestHub, TestPlayback, Client) {
    let print = |frame: &Value| {
        let mut frame = frame.clone();
        frame["jsonrpc"] = json!("2.0");
        format!("echo '{frame}'; ")
    };
    let initialized = print(&json!({ "id": 1, "result": { "protocolVersion": version } }));
    let opened = print(&json!({ "id": 2, "result": { "sessionId": "s" } }));
    let turn: String = frames.iter().map(print).collect();
    let (fixture, mut client) =
        connect_to_agent(&format!("read x; {initialized} read x; {opened} read x; {turn} exec cat"));
    let playback = fixture.start_playback("live", "steps: [cancelled]");
    client.call_ok("initialize", json!({ "protocolVersion": 2 })).await;
    client.create_session().await;
    playback.send_marked_prompt(&mut client).await;
    for _ in frames {
        client.next_frame().await;
    }
    (fixture, playback, client)
}

#[tokio::test]
async fn session_options_is_confined_to_the_agent_directory() {
    let (_fixture, mut client) = connect_to_agent("exec cat");
    client.send_request("session/options", json!({ "cwd": "/elsewhere" })).await;
    assert_eq!(client.next_frame().await["params"]["cwd"], "/scratch");
}

#[tokio::test]
async fn a_client_may_respond_with_an_error_to_invalid_agent_output() {
    let (fixture, mut client) = connect_to_agent("echo Starting up; exec cat");
    assert_eq!(client.next_frame().await, "Starting up");
    client.send_frame(json!({ "id": null, "error": { "code": -32700, "message": "Parse error" } })).await;
    assert_eq!(client.next_frame().await["error"]["code"], -32700, "this agent echoes its input");
    assert_eq!(fixture.get_findings().await, [""; 0]);
}

#[tokio::test]
async fn negotiating_v2_is_an_error_and_its_acknowledgement_does_not_end_the_turn() {
    let (fixture, mut playback, mut client) =
        start_turn(2, &[json!({ "id": 3, "result": { "messageId": "u1" } })]).await;
    assert!(playback.performance.is_turn_open());
    assert_eq!(fixture.hub.get_unsupported_version(), Some(UnsupportedVersion(2)));
    let errors =
        [playback.performance.next_request(None, TIMEOUT).await.unwrap_err(), playback.play_failing_step().await];
    assert!(errors.iter().all(|error| error.to_string().contains("ACP v2")), "{errors:?}");

    // A v2 method is not a violation of v1.
    client.send_request("auth/login", json!({})).await;
    client.next_frame().await;
    let findings = fixture.get_findings().await;
    assert!(findings.len() == 1 && findings[0].contains("ACP v2"), "{findings:?}");
}

#[tokio::test]
async fn a_v2_client_that_falls_back_to_v1_completes_its_turn() {
    let (fixture, playback, _client) =
        start_turn(1, &[json!({ "id": 3, "result": { "stopReason": "end_turn" } })]).await;
    assert_eq!(playback.performance.next_request(None, Duration::ZERO).await, Ok(None));
    assert_eq!(fixture.hub.get_unsupported_version(), None);
}

/// A request with the id `p` for permission to run the tool call `t`, which it does not describe.
fn create_permission_request() -> Value {
    let options = ["allow_once", "allow_always", "reject_once"]
        .map(|kind| json!({ "optionId": kind, "name": kind, "kind": kind }));
    let params = json!({ "sessionId": "s", "toolCall": { "toolCallId": "t" }, "options": options });
    json!({ "id": "p", "method": "session/request_permission", "params": params })
}

#[tokio::test]
async fn only_a_selection_that_the_policy_covers_reaches_the_agent() {
    let update = json!({ "sessionUpdate": "tool_call", "toolCallId": "t", "title": "read", "kind": "execute" });
    let announcement = json!({ "method": "session/update", "params": { "sessionId": "s", "update": update } });
    for (allowed, option_id, expected) in [
        ("execute", "allow_once", "selected"),
        ("all", "allow_once", "selected"),
        ("edit", "reject_once", "selected"),
        ("read", "allow_once", "cancelled"),
        ("all", "allow_always", "cancelled"),
        ("all", "not_offered", "cancelled"),
    ] {
        let (_fixture, playback, mut client) =
            start_turn(1, &[announcement.clone(), create_permission_request()]).await;
        playback.performance.set_policy(&serde_json::from_value(json!({ "allow": allowed })).unwrap());
        client.select_option(&create_permission_request(), option_id).await;
        assert_eq!(client.next_frame().await["result"]["outcome"]["outcome"], expected, "{allowed}, {option_id}");
    }
}

#[tokio::test]
async fn an_invalid_frame_is_forwarded_only_while_no_permission_request_is_open() {
    let (_fixture, _playback, mut client) = start_turn(1, &[create_permission_request()]).await;
    client.write_bytes(b"{\"id\":\"p\",\"result\":{\"outcome\":{\"optionId\":\"allow_once\"}}}\n").await;
    client.select_option(&create_permission_request(), "reject_once").await;
    client.write_bytes(b"not json\n").await;
    assert_eq!(client.next_frame().await["result"]["outcome"]["optionId"], "reject_once");
    assert_eq!(client.next_frame().await, "not json");
}
