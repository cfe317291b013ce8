//! Prompt routing, streaming, and the ways in which a turn ends.

use serde_json::json;
use understudy_peer::{AgentMessage, Direction, PlayError, Role, ToolCallReport};
use understudy_scenarios::agent::{PermissionOptions, ToolKind, ToolStatus};

use crate::{Client, TIMEOUT, TestHub};

#[tokio::test]
async fn a_prompt_is_routed_by_marker_then_claim_then_session() {
    let fixture = TestHub::new();
    let (old, new) = (fixture.start_playback("old", "steps: [end]"), fixture.start_playback("new", "steps: [end]"));
    let mut client = Client::open_session(&fixture.hub).await;
    client.send_prompt("nobody's").await;
    assert_eq!(client.read_turn().await, ["Understudy has no script for this prompt.", "end_turn"]);

    let (old_marker, new_marker) = (old.instance.nonce.format_marker("a"), new.instance.nonce.format_marker("b"));
    for text in [&old_marker, "plain", &format!("{new_marker} after {old_marker}")] {
        client.send_prompt(text).await;
    }
    client.synchronize().await;
    old.performance.claim("Ship it");
    client.send_prompt("Please: Ship it").await;
    client.synchronize().await;

    let prompts = fixture.get_frames().into_iter().filter(|frame| frame.text.contains("session/prompt"));
    let labels: Vec<_> = prompts.map(|frame| frame.label.as_deref().unwrap_or("-").to_owned()).collect();
    assert_eq!(labels, ["-", "old", "old", "new", "old"]);
    assert_eq!((old.performance.get_prompts().len(), new.performance.get_prompts().len()), (3, 1));
}

#[tokio::test]
async fn paced_text_is_sent_word_by_word_and_each_marker_is_timestamped() {
    let fixture = TestHub::new();
    let steps = "say: { text: ' one {{a}}  three', every: 1ms, jitter: 1ms }, think: '{{b}}', say: '{{c}}', end";
    let (mut playback, mut client) = fixture.start_turn(steps).await;
    let [a, b, c] = ["a", "b", "c"].map(|name| playback.instance.nonce.format_marker(name));
    playback.play_steps(3).await;
    let last = playback.performance.get_last_frame();
    assert!(last.marks[0].marker == c && !last.ends_turn && playback.performance.is_turn_open());
    playback.play_steps(1).await;
    let last = playback.performance.get_last_frame();
    assert!(last.marks.is_empty() && last.ends_turn && !playback.performance.is_turn_open());
    assert_eq!(client.read_turn().await, [" one ", &format!("{a}  "), "three", &b, &c, "end_turn"]);
    assert_eq!(playback.performance.get_reply_text(), format!(" one {a}  three{c}"));
    assert!(playback.performance.get_sent_text().contains(&b));

    let marks = playback.performance.get_marker_writes(0);
    assert_eq!(
        marks.iter().map(|mark| (&mark.marker, mark.in_chunk)).collect::<Vec<_>>(),
        [(&a, true), (&b, false), (&c, true)]
    );
    let frame = fixture.get_frames().into_iter().find(|frame| frame.text.contains(&b)).unwrap();
    assert_eq!((frame.at, frame.direction, frame.label.as_deref()), (marks[1].at, Direction::ToClient, Some("test")));
}

#[tokio::test]
async fn a_cancellation_ends_the_turn_once_and_discards_its_remaining_output() {
    let steps = "say: { text: first never, every: 10m, background: true }, cancelled, streamed, pause: 10m, \
                 say: muted, end, prompt, say: again, end";
    let (mut playback, mut client) = TestHub::new().start_turn(steps).await;
    playback.play_steps(1).await;
    assert_eq!(client.next_frame().await["params"]["update"]["content"]["text"], "first ");
    client.cancel_turn().await;
    assert_eq!(client.read_turn().await, ["cancelled"]);
    playback.play_steps(5).await;
    assert!(playback.performance.was_cancelled());
    client.send_prompt("next").await;
    playback.play_steps(3).await;
    assert_eq!(client.drain_summaries().await, ["again", "end_turn"]);
}

#[tokio::test]
async fn a_prompt_can_be_cancelled_by_its_request_id() {
    let (_playback, mut client) = TestHub::new().start_turn("end").await;
    let second = client.send_prompt("steer").await;
    client.send_frame(json!({ "method": "$/cancel_request", "params": { "requestId": second } })).await;
    assert_eq!(client.next_frame().await["id"], second);
    assert!(client.drain_summaries().await.is_empty());
}

#[tokio::test]
async fn the_turn_end_waits_for_background_streams_and_repeats_only_on_request() {
    let steps = "say: { chunks: [a, b], every: 20ms, background: true }, fail: Broken, end, end: { again: true }";
    let (mut playback, mut client) = TestHub::new().start_turn(steps).await;
    playback.play_steps(4).await;
    assert_eq!(client.drain_summaries().await, ["a", "b", "Broken", "Broken"]);
}

#[tokio::test]
async fn background_streams_keep_their_order() {
    let steps =
        "repeat: { times: 2, steps: [say: { chunks: ['a{{#}}', 'b{{#}}'], every: 5ms, background: true }] }, say: c";
    let (mut playback, mut client) = TestHub::new().start_turn(steps).await;
    playback.play_steps(3).await;
    assert_eq!(client.drain_summaries().await, ["a1", "b1", "a2", "b2", "c"]);
}

#[tokio::test]
async fn finishing_withdraws_requests_ends_turns_and_releases_the_session() {
    let (mut playback, mut client) = TestHub::new().start_turn("permission: { tool: { id: t, title: T } }").await;
    playback.play_steps(1).await;
    playback.performance.finish(TIMEOUT).await;
    assert_eq!(client.drain_summaries().await, ["session/request_permission", "$/cancel_request", "cancelled"]);
    client.send_prompt(&playback.instance.nonce.format_marker("late")).await;
    assert_eq!(client.read_turn().await.last().unwrap(), "end_turn");
}

#[tokio::test]
async fn what_the_client_does_not_advertise_is_skipped_and_never_sent() {
    let steps = "notice: N, subagent: { id: kid }, session: kid, say: hidden, session: main, \
                 question: { message: M, url: 'https://example.invalid' }, answered: accept, say: shown";
    let (mut playback, mut client) = TestHub::new().start_turn(steps).await;
    let mut reasons = Vec::new();
    for _ in 0..8 {
        if let Err(error) = playback.play_step(TIMEOUT).await {
            let PlayError::Skipped(reason) = error else { panic!("{error}") };
            reasons.push(reason.split('`').nth(1).unwrap().to_owned());
        }
    }
    assert_eq!(reasons, ["session.notices", "subagents", "subagents", "elicitation.url", "elicitation.url"]);
    assert_eq!(client.drain_summaries().await, ["shown"]);
}

#[tokio::test]
async fn a_tool_id_is_not_used_twice_in_a_session() {
    let (fixture, steps) = (TestHub::new(), "tool: { id: t, title: T }, tool: { id: t, status: failed }");
    let (mut first, mut client) = fixture.start_turn(steps).await;
    first.play_steps(2).await;
    assert_eq!(client.next_frame().await["params"]["update"]["sessionUpdate"], "tool_call");
    let sparse = json!({ "sessionUpdate": "tool_call_update", "toolCallId": "t", "status": "failed" });
    assert_eq!(client.next_frame().await["params"]["update"], sparse);
    let mut second = fixture.start_playback("second", &format!("steps: [{steps}]"));
    second.send_marked_prompt(&mut client).await;
    second.play_steps(2).await;
    assert_eq!(client.drain_summaries().await, ["t~2", "t~2"]);
}

#[tokio::test]
async fn a_stalled_agent_handles_a_cancellation_only_after_the_stall() {
    let fixture = TestHub::new();
    let (mut playback, mut client) = fixture.start_turn("stall: 10m").await;
    let cancelling = async {
        client.cancel_turn().await;
        while !fixture.get_frames().iter().any(|frame| frame.text.contains("session/cancel")) {
            tokio::task::yield_now().await;
        }
    };
    tokio::select! { biased; _ = playback.play_steps(1) => panic!("the stall ended"), () = cancelling => {} }
    assert!(playback.performance.is_turn_open());
    playback.performance.finish(TIMEOUT).await;
    assert_eq!(client.drain_summaries().await, ["cancelled"]);
}

#[tokio::test]
async fn hurry_sends_the_rest_of_a_stream_and_leaves_the_next_one_paced() {
    let steps = "say: { text: one two, every: 10m, background: true }, hurry, \
                 say: { chunks: ['three ', never], at: [0ms, 10m], background: true }";
    let (mut playback, mut client) = TestHub::new().start_turn(steps).await;
    playback.play_steps(3).await;
    for text in ["one ", "two", "three "] {
        assert_eq!(client.next_frame().await["params"]["update"]["content"]["text"], text);
    }
    assert!(playback.performance.is_streaming());
}

#[tokio::test]
async fn written_frames_are_decoded_to_version_neutral_messages() {
    let steps = "say: { text: Hello, id: m }, think: Hm, \
                 tool: { id: t, title: Edit, kind: edit, status: pending, locations: /a, input: { command: ls } }, \
                 permission: { tool: t, bare: true }, plan: { id: p, entries: [{ text: A, status: in_progress }] }, \
                 subagent: { id: child, state: running }, commands: [], mode: code, raw: not json, end";
    let (mut playback, mut client) = TestHub::new().start_turn(steps).await;
    let capabilities = json!({ "plan": {}, "subagents": {} });
    client.call_ok("initialize", json!({ "protocolVersion": 1, "clientCapabilities": capabilities })).await;
    playback.play_steps(10).await;

    let frames = playback.performance.read_agent_frames(0, TIMEOUT).await;
    assert_eq!(
        [frames[0].get_reply_text(&client.session_id), frames[0].get_reply_text("other")],
        [Some("Hello"), None]
    );
    assert_eq!(frames[0].display_text, "Hello\n");
    let bare_call = ToolCallReport { id: "t".into(), ..ToolCallReport::default() };
    let call = ToolCallReport {
        title: Some("Edit".into()),
        kind: Some(ToolKind::Edit),
        has_kind: true,
        status: Some(ToolStatus::Pending),
        paths: vec!["/a".into()],
        input: json!({ "command": "ls" }),
        display_text: "Edit\nedit\npending\n/a\nls\n".into(),
        ..bare_call.clone()
    };
    let expected = [
        AgentMessage::Chunk { role: Role::Agent, message_id: Some("m".into()), text: Some("Hello".into()) },
        AgentMessage::Chunk { role: Role::Thought, message_id: None, text: Some("Hm".into()) },
        AgentMessage::ToolCall { call, is_new: true },
        AgentMessage::PermissionRequest { call: bare_call, options: PermissionOptions::default().0 },
        AgentMessage::Plan { id: Some("p".into()), is_running: true },
        AgentMessage::Subagent { session_id: format!("{}-child", client.session_id), is_running: Some(true) },
        AgentMessage::MenuUpdate,
        AgentMessage::OtherUpdate,
        AgentMessage::Invalid,
        AgentMessage::TurnEnd,
    ];
    assert_eq!(Vec::from_iter(frames.iter().map(|frame| frame.message.clone())), expected);
    assert_eq!(playback.performance.read_agent_frames(9, TIMEOUT).await, frames[9..]);
}
