//! A minimal ACP client on an in-memory pipe.

use std::collections::VecDeque;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, Lines};
use understudy_peer::Hub;

use crate::TIMEOUT;

const OUTPUT_BUFFER_BYTES: usize = 1 << 16;
/// Large enough that the hub never blocks on a test that is not reading.
const INPUT_BUFFER_BYTES: usize = 64 << 20;

pub struct Client {
    output: DuplexStream,
    input: Lines<BufReader<DuplexStream>>,
    unread_frames: VecDeque<Value>,
    request_count: u64,
    pub session_id: String,
}

impl Client {
    pub fn connect(hub: &Hub) -> Self {
        let (output, agent_input) = tokio::io::duplex(OUTPUT_BUFFER_BYTES);
        let (agent_output, input) = tokio::io::duplex(INPUT_BUFFER_BYTES);
        let hub = hub.clone();
        tokio::spawn(async move { hub.serve(agent_input, agent_output).await });
        let input = BufReader::new(input).lines();
        Self { output, input, unread_frames: VecDeque::new(), request_count: 0, session_id: String::new() }
    }

    /// Connects, and performs the handshake.
    pub async fn initialize(hub: &Hub) -> Self {
        let mut client = Self::connect(hub);
        let capabilities = json!({ "elicitation": { "form": {} }, "fs": { "readTextFile": true } });
        let info = json!({ "name": "test", "version": "1" });
        let params = json!({ "protocolVersion": 1, "clientCapabilities": capabilities, "clientInfo": info });
        client.call_ok("initialize", params).await;
        client
    }

    /// Connects, performs the handshake, and creates a session.
    pub async fn open_session(hub: &Hub) -> Self {
        let mut client = Self::initialize(hub).await;
        client.create_session().await;
        client
    }

    pub async fn create_session(&mut self) {
        let result = self.call_ok("session/new", json!({ "cwd": "/", "mcpServers": [] })).await;
        result["sessionId"].as_str().unwrap().clone_into(&mut self.session_id);
    }

    /// Loads a session, and returns the summaries of its replay, joined by `|`.
    pub async fn load_session(&mut self, session_id: &str) -> String {
        session_id.clone_into(&mut self.session_id);
        self.call_ok("session/load", json!({ "sessionId": session_id, "cwd": "/", "mcpServers": [] })).await;
        self.unread_frames.drain(..).map(|frame| summarize_frame(&frame)).collect::<Vec<_>>().join("|")
    }

    pub async fn write_bytes(&mut self, bytes: &[u8]) {
        self.output.write_all(bytes).await.unwrap();
    }

    pub async fn send_frame(&mut self, mut frame: Value) {
        frame["jsonrpc"] = json!("2.0");
        self.write_bytes(format!("{frame}\n").as_bytes()).await;
    }

    /// Returns the request's id.
    pub async fn send_request(&mut self, method: &str, params: Value) -> u64 {
        self.request_count += 1;
        self.send_frame(json!({ "id": self.request_count, "method": method, "params": params })).await;
        self.request_count
    }

    /// Sends a request, and returns its response. Frames that arrive before it stay unread.
    pub async fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send_request(method, params).await;
        loop {
            let frame = self.read_frame().await.expect("the connection ended");
            if frame["id"] == id && frame.get("method").is_none() {
                return frame;
            }
            self.unread_frames.push_back(frame);
        }
    }

    /// As [`Client::call`], but returns the result, and panics on an error.
    pub async fn call_ok(&mut self, method: &str, params: Value) -> Value {
        let response = self.call(method, params).await;
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    pub async fn send_prompt(&mut self, text: &str) -> u64 {
        let params = json!({ "sessionId": self.session_id, "prompt": [{ "type": "text", "text": text }] });
        self.send_request("session/prompt", params).await
    }

    pub async fn cancel_turn(&mut self) {
        self.send_frame(json!({ "method": "session/cancel", "params": { "sessionId": self.session_id } })).await;
    }

    pub async fn select_option(&mut self, request: &Value, option_id: &str) {
        let outcome = json!({ "outcome": "selected", "optionId": option_id });
        self.send_frame(json!({ "id": request["id"], "result": { "outcome": outcome } })).await;
    }

    /// Waits until the hub has handled everything sent so far.
    pub async fn synchronize(&mut self) {
        self.call("_test/ping", json!({})).await;
    }

    /// Returns the oldest unread frame.
    pub async fn next_frame(&mut self) -> Value {
        match self.unread_frames.pop_front() {
            Some(frame) => frame,
            None => self.read_frame().await.expect("the connection ended"),
        }
    }

    /// Returns the summary of every frame that the hub has sent and the test has not read.
    pub async fn drain_summaries(&mut self) -> Vec<String> {
        self.synchronize().await;
        self.unread_frames.drain(..).map(|frame| summarize_frame(&frame)).collect()
    }

    /// Returns the summary of every frame up to the end of a turn.
    pub async fn read_turn(&mut self) -> Vec<String> {
        let mut summaries = Vec::new();
        loop {
            let frame = self.next_frame().await;
            summaries.push(summarize_frame(&frame));
            if frame["result"]["stopReason"].is_string() {
                return summaries;
            }
        }
    }

    /// Reads from the pipe, bypassing the unread frames. A line that is not JSON is returned as a string.
    pub async fn read_frame(&mut self) -> Option<Value> {
        let line = tokio::time::timeout(TIMEOUT, self.input.next_line()).await.expect("no frame arrived").unwrap()?;
        Some(serde_json::from_str(&line).unwrap_or(Value::String(line)))
    }
}

/// Returns a chunk's text, a tool call's id, a stop reason, an error's message or a method.
fn summarize_frame(frame: &Value) -> String {
    let pointers = [
        "/params/update/content/text",
        "/params/update/toolCallId",
        "/result/stopReason",
        "/error/message",
        "/method",
        "",
    ];
    let summary = pointers.iter().find_map(|pointer| frame.pointer(pointer)?.as_str());
    summary.map_or_else(|| frame.to_string(), str::to_owned)
}
