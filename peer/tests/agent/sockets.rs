//! WebSocket, the relay and the launcher.

use std::process::Command;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio_tungstenite::connect_async;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};
use understudy_peer::{ConnectionEnd, Origins, relay, write_launcher};

use crate::TestHub;

const NEW_SESSION: &str = r#"{"jsonrpc":"2.0","id":1,"method":"session/new","params":{"cwd":"/","mcpServers":[]}}"#;

fn format_prompt(opened: &str, text: &str) -> String {
    let opened: Value = serde_json::from_str(opened).unwrap();
    let params = json!({ "sessionId": opened["result"]["sessionId"], "prompt": [{ "type": "text", "text": text }] });
    json!({ "jsonrpc": "2.0", "id": 2, "method": "session/prompt", "params": params }).to_string()
}

#[tokio::test]
async fn a_connection_requires_the_token_and_an_allowed_origin() {
    let fixture = TestHub::new();
    let private = fixture.hub.listen_privately(Origins(vec!["https://app.example/chat".into()])).await.unwrap();
    let fixed = format!("ws://{}/any/path", fixture.hub.listen_on(0, Origins::default()).await.unwrap());
    let wrong_token = private.rsplit_once('/').unwrap().0.to_owned() + "/guess";
    for (url, origin, is_accepted) in [
        (&private, "http://localhost:5173", true),
        (&private, "http://[::1]", true),
        (&private, "https://app.example", true),
        (&private, "http://app.example", false),
        (&wrong_token, "http://127.0.0.1", false),
        (&fixed, "http://127.0.0.1:8000", true),
        (&fixed, "http://localhost.example", false),
        (&fixed, "null", false),
    ] {
        let request =
            ClientRequestBuilder::new(url.parse().unwrap()).with_header("Origin", origin).with_sub_protocol("acp.v1");
        assert_eq!(connect_async(request).await.is_ok(), is_accepted, "{origin} at {url}");
    }
    fixture.hub.close().await;
}

#[tokio::test]
async fn binary_frames_with_newlines_get_text_frames_with_newlines() {
    let fixture = TestHub::new();
    let mut playback = fixture.start_playback("socket", "steps: [say: { text: 東京, cut: true }, disconnect]");
    let (mut socket, _) = connect_async(fixture.hub.listen_privately(Origins::default()).await.unwrap()).await.unwrap();
    let mut exchange = async |message| {
        socket.send(message).await.unwrap();
        socket.next().await.unwrap().unwrap().into_text().unwrap()
    };
    assert!(exchange(Message::text(NEW_SESSION)).await.ends_with('}'));
    let opened = exchange(Message::binary(format!("{NEW_SESSION}\n"))).await;
    let prompt = Message::text(format_prompt(&opened, &playback.instance.nonce.format_marker("a")));
    let (chunk, ()) = tokio::join!(exchange(prompt), playback.play_steps(2));
    assert!(chunk.contains("東京") && chunk.ends_with("}\n"), "{chunk}");
    assert!(socket.next().await.unwrap().unwrap().is_close());
}

#[tokio::test]
async fn the_relay_performs_raw_frames_split_writes_and_exits() {
    let fixture = TestHub::new();
    let mut playback =
        fixture.start_playback("relay", "steps: [raw: not json, say: { text: 東京, cut: true }, exit: 7]");
    let url = fixture.hub.listen_privately(Origins::default()).await.unwrap();
    let (client, agent) = tokio::io::duplex(1 << 16);
    let (input, output) = tokio::io::split(agent);
    let relaying = tokio::spawn(async move { relay(&url, input, output).await.unwrap() });

    let (mut client, mut text) = (BufReader::new(client), String::new());
    client.write_all(format!("{NEW_SESSION}\n").as_bytes()).await.unwrap();
    client.read_line(&mut text).await.unwrap();
    client
        .write_all((format_prompt(&text, &playback.instance.nonce.format_marker("a")) + "\n").as_bytes())
        .await
        .unwrap();
    let reading = async {
        let (mut reads, mut buffer) = (Vec::new(), [0; 4096]);
        while let size @ 1.. = client.read(&mut buffer).await.unwrap() {
            reads.push(buffer[..size].to_vec());
        }
        reads
    };
    let (reads, ()) = tokio::join!(reading, playback.play_steps(3));
    let output = String::from_utf8(reads.concat()).unwrap();
    assert!(output.starts_with("not json\n") && output.contains("東京"), "{output}");
    assert!(reads.iter().any(|read| str::from_utf8(read).is_err()), "no write was split inside a character");
    assert_eq!(relaying.await.unwrap(), ConnectionEnd::Exit(7));
}

#[test]
fn the_launcher_needs_no_environment_and_ignores_arguments() {
    let parent = tempfile::tempdir().unwrap();
    let directory = parent.path().join("it's é $HOME");
    write_launcher(&directory, "/bin/echo".as_ref(), "ws://127.0.0.1:1/token", &["other-name".into()]).unwrap();
    let run = |argument| {
        Command::new("/bin/sh").arg(directory.join("other-name")).arg(argument).env_clear().output().unwrap().stdout
    };
    assert_eq!(run("--acp"), b"peer --connect\n");
    assert_eq!(run("--version").trim_ascii(), env!("CARGO_PKG_VERSION").as_bytes());
    assert!(write_launcher(&parent.path().join("b"), "/bin/echo".as_ref(), "", &["../up".into()]).is_err());
}
