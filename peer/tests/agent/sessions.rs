//! Handshakes, and sessions that outlive a connection or a process.

use std::path::PathBuf;

use serde_json::json;
use understudy_peer::Settings;
use understudy_scenarios::{Need, Scenario, Variables};

use crate::{Client, TIMEOUT, TestHub};

const SAVED_SESSION: &str = "history: [{ id: old, steps: [say: earlier] }]\nsteps: [end]";

/// Calls `session/list` without `cwd`, and returns the first session's.
async fn get_listed_cwd(client: &mut Client) -> PathBuf {
    client.call_ok("session/list", json!({})).await["sessions"][0]["cwd"].as_str().unwrap().into()
}

#[tokio::test]
async fn a_turn_and_its_request_survive_a_lost_connection() {
    let fixture = TestHub::new();
    let steps = "say: before, permission: { tool: { id: t, title: T } }, answered: disconnected, \
                 say: { text: away, background: true }, streamed, answered: Allow, say: after, end";
    let (mut playback, client) = fixture.start_turn(steps).await;
    playback.play_steps(2).await;
    let session = client.session_id.clone();
    drop(client);
    playback.play_steps(3).await;

    let mut reconnected = Client::initialize(&fixture.hub).await;
    assert!(reconnected.load_session(&session).await.ends_with("|before|away"));
    let request = reconnected.next_frame().await;
    reconnected.select_option(&request, "allow_once").await;
    playback.play_steps(3).await;
    assert_eq!(
        reconnected.drain_summaries().await,
        ["after"],
        "the end belongs to a request that this connection never made"
    );
    assert!(fixture.get_findings().await.is_empty());
}

#[tokio::test]
async fn named_sessions_receive_only_their_own_frames() {
    let steps = "session: other, say: there, session: main, say: '{{SESSION}}'";
    let (mut playback, mut client) = TestHub::new().start_turn(steps).await;
    let first = client.session_id.clone();
    client.create_session().await;
    client.send_prompt(&playback.instance.nonce.format_marker("second")).await;
    playback.play_steps(4).await;
    assert_eq!(client.next_frame().await["params"]["sessionId"], client.session_id);
    let params = &client.next_frame().await["params"];
    assert_eq!([&params["sessionId"], &params["update"]["content"]["text"]], [&json!(first); 2]);
}

#[tokio::test]
async fn a_fresh_playback_sets_the_handshake_while_it_is_active() {
    let fixture = TestHub::new();
    let agent = "agent: { capabilities: [list], auth: [key], auth_required: true, errors: { session/list: Down } }";
    let playback = fixture.start_playback("fresh", &format!("{agent}\nsteps: [end]"));
    let mut client = Client::initialize(&fixture.hub).await;
    assert_eq!(client.call("session/new", json!({ "cwd": "/" })).await["error"]["code"], -32000);
    assert_eq!(client.call("authenticate", json!({ "methodId": "other" })).await["error"]["code"], -32602);
    client.call_ok("authenticate", json!({ "methodId": "key" })).await;
    client.create_session().await;
    assert_eq!(client.call("session/load", json!({ "sessionId": client.session_id })).await["error"]["code"], -32601);
    assert_eq!(client.call("session/list", json!({})).await["error"]["message"], "Down");

    drop(playback);
    Client::open_session(&fixture.hub).await;
    assert!(fixture.hub.wait_until(TIMEOUT, |stats| (stats.initialized, stats.sessions) == (2, 2)).await);
    let client_info = fixture.hub.get_stats().client.unwrap();
    let needs = [Need::Questions, Need::Terminal].map(|need| client_info.advertises(need));
    assert_eq!((client_info.name.as_deref(), needs), (Some("test"), [true, false]));
}

#[tokio::test]
async fn history_is_listed_and_replayed() {
    let fixture = TestHub::new();
    let history = "history: [{ id: old, title: Old, steps: [repeat: { times: 2, steps: [user: 'q{{#}}', say: 'a{{#}}'] }] }, \
                   { current: true, steps: [say: earlier] }]";
    let playback = fixture.start_playback("history", &format!("{history}\nsteps: [end]"));
    let mut client = Client::open_session(&fixture.hub).await;
    let listed = client.call_ok("session/list", json!({ "cwd": "/w" })).await;
    assert_eq!(listed, json!({ "sessions": [{ "sessionId": "old", "cwd": "/w", "title": "Old" }] }));
    playback.send_marked_prompt(&mut client).await;
    assert!(client.load_session(&client.session_id.clone()).await.starts_with("earlier|Preamble."));
    assert_eq!(client.load_session("old").await, "q1|a1|q2|a2");
}

#[tokio::test]
async fn stored_sessions_are_visible_to_another_hub_until_they_are_deleted() {
    let directory = tempfile::tempdir().unwrap();
    let create_hub =
        || TestHub::with_settings(Settings { sessions: Some(directory.path().to_owned()), ..Settings::default() });
    let (mut playback, client) = create_hub().start_turn("info: Named, say: kept, end").await;
    playback.play_steps(3).await;
    let session = client.session_id;

    let mut later = Client::initialize(&create_hub().hub).await;
    assert_eq!(later.call_ok("session/list", json!({})).await["sessions"][0]["title"], "Named");
    assert!(later.load_session(&session).await.ends_with("|kept"));
    later.call_ok("session/delete", json!({ "sessionId": session })).await;
    let mut last = Client::initialize(&create_hub().hub).await;
    assert_eq!(last.call("session/load", json!({ "sessionId": session })).await["error"]["code"], -32002);
}

#[tokio::test]
async fn closing_a_session_cancels_its_turn() {
    let (_playback, mut client) = TestHub::new().start_turn("end").await;
    client.call_ok("session/close", json!({ "sessionId": client.session_id })).await;
    assert_eq!(client.drain_summaries().await, ["cancelled"]);
}

#[tokio::test]
async fn only_the_client_that_received_a_url_question_is_notified_of_its_completion() {
    let fixture = TestHub::new();
    let (mut playback, mut first) =
        fixture.start_turn("question: { message: M, url: 'http://a.invalid/' }, visited").await;
    let mut second = Client::connect(&fixture.hub);
    let handshake = json!({ "protocolVersion": 1, "clientCapabilities": { "elicitation": { "url": {} } } });
    for client in [&mut first, &mut second] {
        client.call_ok("initialize", handshake.clone()).await;
    }
    playback.play_steps(1).await;
    second.load_session(&first.session_id).await;
    playback.play_steps(1).await;
    assert_eq!(first.drain_summaries().await, ["elicitation/create", "elicitation/complete"]);
    assert_eq!(second.drain_summaries().await, [""; 0]);
}

#[tokio::test]
async fn an_unknown_cursor_is_rejected() {
    let mut client = Client::open_session(&TestHub::new().hub).await;
    assert_eq!(client.call("session/list", json!({ "cursor": "2" })).await["error"]["code"], -32602);
    assert_eq!(client.call_ok("session/list", json!({ "cursor": null })).await, json!({ "sessions": [] }));
}

#[tokio::test]
async fn only_a_client_that_requested_the_auth_state_is_notified_of_changes() {
    let fixture = TestHub::new();
    let _playback = fixture.start_playback("auth", "agent: { auth: [key], auth_required: true }\nsteps: [end]");
    let mut client = Client::initialize(&fixture.hub).await;
    client.call_ok("authenticate", json!({ "methodId": "key" })).await;
    assert_eq!(client.call_ok("auth/status", json!({})).await["state"], "authenticated");
    client.call_ok("logout", json!({})).await;
    let first = client.next_frame().await;
    assert_eq!([&first["method"], &first["params"]["state"]], ["auth/status_update", "unauthenticated"]);
    assert_eq!(client.call_ok("auth/status", json!({})).await["state"], "unauthenticated");
}

#[tokio::test]
async fn options_can_be_queried_before_a_session_and_set_when_it_opens() {
    let fixture = TestHub::new();
    let _playback =
        fixture.start_playback("options", "agent: { options: [{ id: model, choices: [small, large] }] }\nsteps: [end]");
    let mut client = Client::initialize(&fixture.hub).await;
    let get_model = |result: &serde_json::Value| result["configOptions"][0]["currentValue"].clone();
    assert_eq!(get_model(&client.call_ok("session/options", json!({ "cwd": "/" })).await), "small");

    let (large, unknown) = (json!({ "configId": "model", "value": "large" }), json!({ "configId": "x", "value": "y" }));
    for rejected in [json!([large, large]), json!([{ "configId": "model", "value": 7 }])] {
        let answer = client.call("session/new", json!({ "cwd": "/", "configOptions": rejected })).await;
        assert_eq!(answer["error"]["code"], -32602);
    }
    assert_eq!(fixture.hub.get_stats().sessions, 0);
    let opened = client.call_ok("session/new", json!({ "cwd": "/", "configOptions": [unknown, large] })).await;
    let queried = client.call_ok("session/options", json!({ "cwd": "/", "sessionId": opened["sessionId"] })).await;
    assert_eq!([get_model(&opened), get_model(&queried)], ["large"; 2]);
    let error = &client.call("session/options", json!({ "cwd": "/", "sessionId": "gone" })).await["error"];
    assert_eq!((&error["code"], &error["data"]), (&json!(-32002), &json!({ "sessionId": "gone" })));
}

#[tokio::test]
async fn a_session_is_listed_with_the_title_that_its_client_set() {
    let (mut playback, mut client) = TestHub::new().start_turn("say: Hello").await;
    playback.play_steps(1).await;
    let session = client.session_id.clone();
    let create_params = |title| json!({ "sessionId": session, "title": title });
    assert_eq!(client.call_ok("session/set_title", create_params(" Mine ")).await["title"], "Mine");
    assert_eq!(client.call("session/set_title", create_params(" ")).await["error"]["code"], -32602);
    assert_eq!(client.call_ok("session/list", json!({})).await["sessions"][0]["title"], "Mine");
}

#[tokio::test]
async fn a_saved_session_defaults_to_a_directory_under_scratch() {
    let scratch = tempfile::tempdir().unwrap();
    let variables = Variables { scratch: scratch.path().display().to_string(), ..Variables::default() };
    let scenario = Scenario::parse("test.yaml", SAVED_SESSION).unwrap();
    let fixture = TestHub::new();
    let _performance = fixture.hub.start_playback("history", &scenario.instantiate(&variables).unwrap());
    let mut client = Client::initialize(&fixture.hub).await;
    let expected = scratch.path().join("saved-sessions");
    assert_eq!(get_listed_cwd(&mut client).await, expected);
    assert!(expected.is_dir());

    client.call_ok("session/load", json!({ "sessionId": "old" })).await;
    assert_eq!(get_listed_cwd(&mut client).await, expected, "after a `session/load` without `cwd`");
}

#[tokio::test]
async fn without_scratch_a_saved_session_defaults_to_an_empty_temporary_directory() {
    let fixture = TestHub::new();
    let _playback = fixture.start_playback("history", SAVED_SESSION);
    let cwd = get_listed_cwd(&mut Client::initialize(&fixture.hub).await).await;
    assert_eq!(cwd.parent(), Some(std::env::temp_dir().as_path()));
    assert_eq!(cwd.read_dir().unwrap().count(), 0);
    fixture.hub.close().await;
    assert!(!cwd.exists());
}

#[tokio::test]
async fn a_closed_session_is_not_found_until_it_is_resumed() {
    let directory = tempfile::tempdir().unwrap();
    let fixture =
        TestHub::with_settings(Settings { sessions: Some(directory.path().to_owned()), ..Settings::default() });
    let playback = fixture.start_playback("close", "agent: { modes: [ask], options: [{ id: fast }] }\nsteps: [end]");
    let mut client = Client::open_session(&fixture.hub).await;
    let marker = playback.instance.nonce.format_marker("a");
    let params = json!({
        "sessionId": client.session_id, "cwd": "/", "prompt": [{ "type": "text", "text": marker }],
        "modeId": "ask", "configId": "fast", "value": true,
    });
    client.call_ok("session/close", params.clone()).await;
    // Listing reads the stored sessions again.
    client.call_ok("session/list", json!({})).await;
    let mut other_client = Client::initialize(&fixture.hub).await;
    for method in ["session/prompt", "session/set_mode", "session/set_config_option"] {
        for caller in [&mut client, &mut other_client] {
            let error = &caller.call(method, params.clone()).await["error"];
            assert_eq!((&error["code"], &error["data"]["sessionId"]), (&json!(-32002), &params["sessionId"]));
        }
    }
    assert!(playback.performance.get_prompts().is_empty());

    client.call_ok("session/resume", params).await;
    playback.send_marked_prompt(&mut client).await;
    assert!(playback.performance.is_turn_open());
}

#[tokio::test]
async fn closing_an_unknown_or_closed_session_succeeds() {
    let mut client = Client::open_session(&TestHub::new().hub).await;
    for session in ["unknown".to_owned(), client.session_id.clone(), client.session_id.clone()] {
        assert_eq!(client.call_ok("session/close", json!({ "sessionId": session })).await, json!({}));
    }
}

#[tokio::test]
async fn closing_a_session_does_not_affect_the_connection_that_it_moved_to() {
    let fixture = TestHub::new();
    let mut playback = fixture.start_playback("moved", "steps: [say: A, end]");
    let mut first = Client::open_session(&fixture.hub).await;
    let mut second = Client::initialize(&fixture.hub).await;
    second.load_session(&first.session_id).await;
    playback.send_marked_prompt(&mut second).await;
    first.call_ok("session/close", json!({ "sessionId": first.session_id })).await;
    playback.play_steps(2).await;
    assert_eq!(second.drain_summaries().await, ["A", "end_turn"]);
}

#[tokio::test]
async fn a_subagent_session_cannot_be_closed_or_deleted() {
    let (mut playback, mut client) = TestHub::new().start_turn("subagent: { id: child }").await;
    client.call_ok("initialize", json!({ "protocolVersion": 1, "clientCapabilities": { "subagents": {} } })).await;
    playback.play_steps(1).await;
    let child = client.next_frame().await["params"]["update"]["sessionId"].take();
    for method in ["session/close", "session/delete"] {
        assert_eq!(client.call(method, json!({ "sessionId": child })).await["error"]["code"], -32602);
    }
}

/// The fixture was written by an earlier build. Do not regenerate it: it fixes the format that users have on disk.
#[tokio::test]
async fn a_session_stored_by_an_earlier_build_loads() {
    let directory = tempfile::tempdir().unwrap();
    let fixtures = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/sessions");
    let file = fixtures.read_dir().unwrap().next().unwrap().unwrap();
    std::fs::copy(file.path(), directory.path().join(file.file_name())).unwrap();
    let session_id = file.path().file_stem().unwrap().to_str().unwrap().to_owned();
    let fixture =
        TestHub::with_settings(Settings { sessions: Some(directory.path().to_owned()), ..Settings::default() });
    let mut playback =
        fixture.start_playback("stored", "agent: { modes: [ask, code] }\nsteps: [tool: { id: t, title: T }]");
    let mut client = Client::initialize(&fixture.hub).await;

    let summary =
        json!({ "sessionId": session_id, "cwd": "/project", "title": "Named", "updatedAt": "2027-01-02T03:04:05Z" });
    assert_eq!(client.call_ok("session/list", json!({})).await["sessions"], json!([summary]));
    let config = client.call_ok("session/options", json!({ "sessionId": session_id, "cwd": "/project" })).await;
    assert_eq!([&config["modes"]["currentModeId"], &config["configOptions"][0]["currentValue"]], ["code", "large"]);
    // The stored compaction is not replayed, because this client does not advertise it.
    assert_eq!(client.load_session(&session_id).await, "Go|Stored|t|session/update|session/update|session/update");
    playback.send_marked_prompt(&mut client).await;
    playback.play_steps(1).await;
    assert_eq!(client.drain_summaries().await, ["t~2"]);
}
