//! Invalid input gets the right JSON-RPC error, and the peer continues.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use understudy_peer::{Hub, MAX_FRAME_BYTES, Settings};

use crate::{Client, TestHub};

#[tokio::test]
async fn an_invalid_frame_gets_its_error_and_a_finding() {
    let fixture = TestHub::new();
    let mut client = Client::open_session(&fixture.hub).await;
    let (deep, huge) = ("[".repeat(100_000), "x".repeat(MAX_FRAME_BYTES + 100_000));
    let cases: [(&[u8], Value, i32); 10] = [
        (b"hello", Value::Null, -32700),
        (b"\"\xff\"", Value::Null, -32700),
        (deep.as_bytes(), Value::Null, -32700),
        (huge.as_bytes(), Value::Null, -32600),
        (b"[]", Value::Null, -32600),
        (br#"{"id":7,"method":"initialize"}"#, json!(7), -32600),
        (br#"{"jsonrpc":"2.0","id":{},"method":"initialize"}"#, Value::Null, -32600),
        (br#"{"jsonrpc":"2.0","id":"a","method":"nothing"}"#, json!("a"), -32601),
        (br#"{"jsonrpc":"2.0","id":8,"method":"session/new","params":[]}"#, json!(8), -32602),
        (
            br#"{"jsonrpc":"2.0","id":9,"method":"session/prompt","params":{"sessionId":"x","prompt":1}}"#,
            json!(9),
            -32002,
        ),
    ];
    for (line, id, code) in &cases {
        client.write_bytes(&[line, &b"\r\n\n"[..]].concat()).await;
        let reply = client.next_frame().await;
        assert_eq!((&reply["id"], &reply["error"]["code"]), (id, &json!(code)), "{reply}");
    }
    client.create_session().await;
    assert_eq!(fixture.get_findings().await.len(), cases.len());
}

#[tokio::test]
async fn frames_are_validated_against_their_own_method() {
    let fixture = TestHub::new();
    let (mut playback, mut client) = fixture.start_turn("permission: { tool: { id: t, title: T } }").await;
    playback.play_steps(1).await;
    client.send_frame(json!({ "method": "$/ping" })).await;
    client.call("_vendor/thing", json!(1)).await;
    assert!(fixture.get_findings().await.is_empty());

    let request = client.next_frame().await;
    client.send_frame(json!({ "id": request["id"], "result": { "outcome": "allow_once" } })).await;
    client.call_ok("session/new", json!({ "cwd": "/" })).await;
    let findings = fixture.get_findings().await;
    assert!(
        findings[0].starts_with("the answer to `session/request_permission` does not fit the ACP schema at `/outcome`")
    );
    assert!(findings[1].contains("mcpServers") && findings.len() == 2, "{findings:?}");
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(future)
}

fn generate_json() -> impl Strategy<Value = Value> {
    let keys = prop::sample::select(vec![
        "sessionId",
        "cwd",
        "prompt",
        "text",
        "value",
        "configId",
        "modeId",
        "protocolVersion",
    ]);
    let leaf = prop_oneof![Just(Value::Null), any::<i8>().prop_map(Value::from), "S|.{0,3}".prop_map(Value::from)];
    leaf.prop_recursive(3, 24, 5, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            3 => prop::collection::vec((keys.clone(), inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn framing_does_not_depend_on_write_boundaries(ids in prop::collection::vec(any::<String>(), 1..5), size in 1..40usize) {
        let lines: String = ids.iter().map(|id| format!("{}\n", json!({ "jsonrpc": "2.0", "id": id, "method": "logout" }))).collect();
        block_on(async {
            let mut client = Client::connect(&Hub::new(Settings::default()));
            for segment in lines.as_bytes().chunks(size) {
                client.write_bytes(segment).await;
                tokio::task::yield_now().await;
            }
            for id in ids {
                assert_eq!(client.next_frame().await, json!({ "jsonrpc": "2.0", "id": id, "result": {} }));
            }
        });
    }

    #[test]
    fn arbitrary_bytes_do_not_stop_the_peer(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        block_on(async {
            let mut client = Client::connect(&Hub::new(Settings::default()));
            client.write_bytes(&[&bytes, &b"\n"[..]].concat()).await;
            client.create_session().await;
            assert_eq!(client.drain_summaries().await.len(), bytes.split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).count());
        });
    }

    #[test]
    fn every_request_gets_one_response(
        method in "initialize|authenticate|session/(new|load|resume|list|close|delete|prompt|cancel|set_mode|set_config_option)",
        params in generate_json(),
    ) {
        block_on(async {
            let mut client = Client::open_session(&Hub::new(Settings::default())).await;
            let params = params.to_string().replace("\"S\"", &json!(client.session_id).to_string());
            let response = client.call(&method, serde_json::from_str(&params).unwrap()).await;
            assert_ne!(response.get("result").is_some(), response.get("error").is_some());
            assert!(!client.drain_summaries().await.iter().any(|frame| frame.contains("\"id\"")));
        });
    }
}
