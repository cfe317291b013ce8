//! Each expectation on the client, met and unmet.

use serde_json::json;
use understudy_peer::{PlayError, UserRequestKind};
use understudy_scenarios::{Scenario, Variables};

use crate::{Client, TIMEOUT, TestHub, TestPlayback};

#[tokio::test]
async fn parallel_requests_each_get_their_own_answer() {
    let steps = "tool: { id: a, title: A }, permission: { tool: a, request_id: 0 }, \
                 permission: { tool: { id: b, title: B }, request_id: '0' }, unanswered: a, \
                 answered: { request: b, with: reject }, answered: { request: a, with: Allow }, \
                 answered: { request: a, with: [Reject, cancelled] }, unanswered: b";
    let (mut playback, mut client) = TestHub::new().start_turn(steps).await;
    playback.play_steps(4).await;
    let titles = playback.performance.get_open_requests().into_iter().map(|request| match request.kind {
        UserRequestKind::Permission { title, .. } => title.unwrap(),
        UserRequestKind::Question(_) => unreachable!(),
    });
    assert!(titles.eq(["A", "B"]));
    let (_, a, b) = (client.next_frame().await, client.next_frame().await, client.next_frame().await);
    assert_eq!((&a["id"], &b["id"], &a["params"]["toolCall"]["title"]), (&json!(0), &json!("0"), &json!("A")));
    client.select_option(&b, "reject_once").await;
    client.select_option(&a, "allow_once").await;
    playback.play_steps(2).await;
    assert_eq!(
        playback.play_failing_step().await.to_string(),
        r#"expected the answer "Reject" or "cancelled" to the permission request `a`; received "Allow" (allow_once)"#
    );
    let error = playback.play_failing_step().await;
    assert!(matches!(error, PlayError::Unmet { received, .. } if received == [r#""Reject" (reject_once)"#]));
}

#[tokio::test]
async fn a_reused_id_is_valid_but_a_duplicate_response_is_not() {
    let fixture = TestHub::new();
    let ask = "permission: { tool: { id: t, title: T }, request_id: 0 }";
    let (mut playback, mut client) =
        fixture.start_turn(&format!("{ask}, answered: Allow, {ask}, answered, answered: Reject")).await;
    playback.play_steps(1).await;
    let request = client.next_frame().await;
    client.select_option(&request, "allow_once").await;
    playback.play_steps(2).await;
    assert!(playback.play_failing_step().await.to_string().ends_with("received nothing"));
    client.select_option(&request, "reject_once").await;
    client.select_option(&request, "reject_once").await;
    client.synchronize().await;
    assert!(matches!(playback.play_failing_step().await, PlayError::Unmet { received, .. } if received.len() == 2));
    assert_eq!(fixture.get_findings().await, ["the `session/request_permission` request 0 was answered twice"]);
}

#[tokio::test]
async fn a_form_keeps_its_order_and_its_values_are_compared_by_type() {
    let steps = "question: { message: M, fields: { z: { options: [x, y], multiple: true }, a: { type: integer } } }, \
                 answered: { with: accept, content: { z: [x, y], a: 3 } }, answered: { includes: { a: 3 } }, \
                 answered: { includes: { a: '3' } }, \
                 answered: { content: {} }, answered: decline";
    let (mut playback, mut client) = TestHub::new().start_turn(steps).await;
    playback.play_steps(1).await;
    let request = client.next_frame().await;
    assert!(request["params"]["requestedSchema"]["properties"].as_object().unwrap().keys().eq(["z", "a"]));
    client
        .send_frame(
            json!({ "id": request["id"], "result": { "action": "accept", "content": { "a": 3, "z": ["y", "x"] } } }),
        )
        .await;
    playback.play_steps(2).await;
    for _ in 0..3 {
        assert!(matches!(playback.play_failing_step().await, PlayError::Unmet { .. }));
    }
}

#[tokio::test]
async fn a_default_has_the_type_of_its_field() {
    let steps = "question: { message: M, fields: { port: { default: 8080 }, copies: { type: integer, default: 2 }, \
                 sizes: { options: [1, 2], multiple: true, default: 2 } } }";
    let (mut playback, mut client) = TestHub::new().start_turn(steps).await;
    playback.play_steps(1).await;
    let fields = &client.next_frame().await["params"]["requestedSchema"]["properties"];
    assert_eq!(json!(["port", "copies", "sizes"].map(|name| &fields[name]["default"])), json!(["8080", 2, ["2"]]));
}

#[tokio::test]
async fn an_error_is_matched_by_its_code() {
    let steps = "request: _x/y, answered: { error: -32601 }, answered: { error: -32602 }, answered";
    let (mut playback, mut client) = TestHub::new().start_turn(steps).await;
    playback.play_steps(1).await;
    let id = client.next_frame().await["id"].take();
    client.send_frame(json!({ "id": id, "error": { "code": -32601, "message": "No" } })).await;
    playback.play_steps(1).await;
    assert!(playback.play_failing_step().await.to_string().starts_with("expected the error -32602"));
    assert!(matches!(playback.play_failing_step().await, PlayError::Unmet { .. }));
}

#[tokio::test]
async fn prompts_and_calls_are_matched_and_counted() {
    let steps = "prompted: { contains: '{{ask}}', count: 1 }, prompted: { equals: '{{ask}}' }, cancelled, \
                 prompted: { equals: second }, prompted: { count: 1 }, \
                 received: { method: initialize, params: { clientInfo: { name: test } }, count: 1 }, \
                 received: { method: initialize, params: { clientInfo: { name: other } } }, received: session/cancel";
    let (mut playback, mut client) = TestHub::new().start_turn(steps).await;
    playback.play_steps(1).await;
    assert!(playback.play_failing_step().await.to_string().contains("received \"Preamble."));
    assert!(playback.play_failing_step().await.to_string().starts_with("expected `session/cancel`"));
    client.send_prompt("second").await;
    playback.play_steps(1).await;
    assert!(matches!(playback.play_failing_step().await, PlayError::Unmet { received, .. } if received.len() == 2));
    playback.play_steps(1).await;
    assert!(playback.play_failing_step().await.to_string().contains(r#""name":"test""#));
    client.cancel_turn().await;
    playback.play_steps(1).await;
}

#[tokio::test]
async fn a_lost_connection_is_distinguished_from_a_wrong_answer() {
    let steps =
        "permission: { tool: { id: t, title: T } }, answered: [cancelled, disconnected], answered: Allow, say: A";
    let (mut playback, client) = TestHub::new().start_turn(steps).await;
    playback.play_steps(1).await;
    drop(client);
    playback.play_steps(1).await;
    assert!(matches!(
        (playback.play_failing_step().await, playback.play_failing_step().await),
        (PlayError::Disconnected(_), PlayError::Disconnected(_))
    ));
}

#[tokio::test]
async fn file_calls_stay_inside_scratch() {
    let (fixture, scratch) = (TestHub::new(), tempfile::tempdir().unwrap());
    let variables = Variables { scratch: scratch.path().display().to_string(), ..Variables::default() };
    let text = "steps: [read_file: ../a, read_file: /a, read_file: { path: a, equals: A }, read_file: a]";
    let instance = Scenario::parse("test.yaml", text).unwrap().instantiate(&variables).unwrap();
    let mut playback =
        TestPlayback { performance: fixture.hub.start_playback("files", &instance), instance, played_count: 0 };
    let mut client = Client::open_session(&fixture.hub).await;
    playback.send_marked_prompt(&mut client).await;
    assert!(matches!(
        (playback.play_failing_step().await, playback.play_failing_step().await),
        (PlayError::InvalidScenario(_), PlayError::InvalidScenario(_))
    ));

    let reading = async {
        let request = client.next_frame().await;
        assert_eq!(request["params"]["path"], json!(scratch.path().join("a")));
        client.send_frame(json!({ "id": request["id"], "result": { "content": "B" } })).await;
    };
    assert!(matches!(tokio::join!(playback.play_step(TIMEOUT), reading).0, Err(PlayError::Unmet { .. })));

    let elsewhere = client.call_ok("session/new", json!({ "cwd": scratch.path().join("sub"), "mcpServers": [] })).await;
    client.session_id = elsewhere["sessionId"].as_str().unwrap().to_owned();
    playback.send_marked_prompt(&mut client).await;
    assert!(matches!(playback.play_failing_step().await, PlayError::Skipped(reason) if reason.contains("not inside")));
}
