//! Detects the format of a log, and names the formats that are not supported.

use serde_json::Value;

use super::Entry;
use super::acp::AcpReader;
use super::builder::ScenarioBuilder;
use super::claude::{StreamReader, TranscriptReader};
use super::codex::{AppServerReader, ExecReader, RolloutReader};
use super::json::get_str;

pub(super) const SUPPORTED_FORMATS: &str = "the supported formats are ACP v1 (frames, Zed's export, acpx's log), \
    Claude Code (transcript, stream-json) and Codex (rollout, `exec --json`, app-server)";
const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// Converts the messages of one log format to calls on a [`ScenarioBuilder`].
pub(super) trait FormatReader: Send + Sync {
    fn get_name(&self) -> &'static str;

    fn push(&mut self, builder: &mut ScenarioBuilder, entry: &Entry);

    /// Flushes buffered state at the end of the log.
    fn finish(&mut self, _builder: &mut ScenarioBuilder) {}
}

/// Returns the reader for a log that contains `message`, or `None` if `message` does not identify a format.
pub(super) fn detect_reader(message: &Value) -> Option<Box<dyn FormatReader>> {
    Some(if AcpReader::matches(message) {
        Box::<AcpReader>::default()
    } else if AppServerReader::matches(message) {
        Box::<AppServerReader>::default()
    } else if RolloutReader::matches(message) {
        Box::<RolloutReader>::default()
    } else if ExecReader::matches(message) {
        Box::<ExecReader>::default()
    } else if TranscriptReader::matches(message) {
        Box::<TranscriptReader>::default()
    } else if StreamReader::matches(message) {
        Box::<StreamReader>::default()
    } else {
        return None;
    })
}

pub(super) fn is_json_rpc(message: &Value) -> bool {
    ["method", "result", "error"].iter().any(|key| message.get(key).is_some())
}

/// Accounts for a message that precedes format detection. A JSON-RPC handshake contains nothing to convert.
pub(super) fn skip_undetected(builder: &mut ScenarioBuilder, message: &Value) {
    if let Some(name) = identify_unsupported_format(message) {
        builder.skip_unsupported_format(name);
    } else if let Some(kind) = message["type"].as_str() {
        builder.report_unsupported(&format!("a line of type `{kind}`"));
    } else if !is_json_rpc(message) {
        builder.report.invalid_line_count += 1;
    }
}

fn identify_unsupported_format(message: &Value) -> Option<&'static str> {
    if message["id"].is_string() && message["msg"]["type"].is_string() {
        Some("the `{id, msg}` event format of early Codex versions")
    } else if message["message"]["parts"].is_array() {
        Some("a transcript with `message.parts` (Qwen Code)")
    } else if get_str(&message["schema"]).starts_with("acpx.") {
        Some("an acpx session record (import its `.stream.ndjson` file)")
    } else if message["params"]["protocolVersion"].is_string() {
        Some("MCP traffic")
    } else {
        None
    }
}

/// Explains why no reader matched a log whose first line starts with `log_prefix`.
pub(super) fn describe_unknown_log(log_prefix: &[u8], has_objects: bool) -> &'static str {
    let first_line = String::from_utf8_lossy(log_prefix);
    if log_prefix.is_empty() {
        "it is empty"
    } else if log_prefix.starts_with(ZSTD_MAGIC) {
        "it is compressed with zstd; run `zstd -dc FILE | understudy import -`"
    } else if log_prefix.starts_with(GZIP_MAGIC) {
        "it is compressed with gzip; run `gzip -dc FILE | understudy import -`"
    } else if log_prefix.contains(&0) {
        "it is not UTF-8 text: it is binary, or UTF-16"
    } else if first_line.contains("\"run_started\"") {
        "it is a record's events.jsonl, not its peer.jsonl"
    } else if first_line == "{" {
        "it is one JSON document, not JSON Lines or an array of messages"
    } else if has_objects {
        "its JSON objects are in an unknown format"
    } else {
        "none of its lines is a JSON object"
    }
}
