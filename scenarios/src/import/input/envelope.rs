//! Extracts a message, its time and its direction from the envelope in which a log stores it.

use serde_json::{Value, json};

use crate::import::Entry;
use crate::import::json::get_str;

/// The suffix of a payload that a record has truncated.
const TRUNCATION_SUFFIX: &str = " more bytes not kept]";
const MESSAGE_KEYS: [&str; 5] = ["frame", "message", "msg", "data", "payload"];
const MILLISECOND_KEYS: [&str; 3] = ["at_ms", "ms", "emittedAtMs"];
const TIMESTAMP_KEYS: [&str; 2] = ["timestamp", "at"];

pub(in crate::import) fn unwrap_envelope(mut object: Value) -> Entry {
    if object["_direction"].is_string() && object["_type"].is_string() {
        return unwrap_zed_entry(object);
    }
    let time_ms = parse_time_ms(&object);
    let is_message = is_frame(&object) || object.get("session_id").is_some() || object["type"] == "event_msg";
    let message_key = MESSAGE_KEYS.into_iter().find(|key| !is_message && is_frame(&object[key]));
    let Some(message_key) = message_key.filter(|_| object["type"] != "response_item") else {
        return Entry { message: object, time_ms, ..Entry::default() };
    };
    // `inbound` depends on which side wrote the log. acpx, which numbers its entries with `seq`, is the client.
    let is_acpx = object["seq"].is_number();
    let is_from_agent = match get_str(&object["direction"]) {
        "to_client" => Some(true),
        "to_agent" | "from_client" => Some(false),
        direction @ ("inbound" | "outbound") if is_acpx => Some(direction == "inbound"),
        _ => None,
    };
    // Each worker of a run numbers its own connections.
    let connection_id = format!("{} {}", object["check"], object["connection"]);
    Entry { message: object[message_key].take(), time_ms, is_from_agent, connection_id }
}

/// Returns whether `object` is a line of a record's `peer.jsonl` whose frame was truncated to invalid JSON.
pub(in crate::import) fn is_truncated_frame(object: &Value) -> bool {
    object["direction"].is_string() && get_str(&object["text"]).ends_with(TRUNCATION_SUFFIX)
}

pub(in crate::import) fn count_truncated_payloads(value: &Value) -> usize {
    match value {
        Value::String(text) => text.matches(TRUNCATION_SUFFIX).count(),
        Value::Array(items) => items.iter().map(count_truncated_payloads).sum(),
        Value::Object(fields) => fields.values().map(count_truncated_payloads).sum(),
        _ => 0,
    }
}

fn is_frame(value: &Value) -> bool {
    ["jsonrpc", "method"].iter().any(|key| value.get(key).is_some())
        || (value.get("result").is_some() && value.get("id").is_some())
}

fn parse_time_ms(object: &Value) -> Option<f64> {
    let parse_timestamp = |key: &&str| object[key].as_str()?.parse::<jiff::Timestamp>().ok();
    let milliseconds = MILLISECOND_KEYS.iter().find_map(|key| object[key].as_f64());
    milliseconds.or_else(|| Some(TIMESTAMP_KEYS.iter().find_map(parse_timestamp)?.as_millisecond() as f64))
}

/// Zed stores a response's result or error under `params`, next to the method of its request.
fn unwrap_zed_entry(mut entry: Value) -> Entry {
    let params = entry["params"].take();
    let is_error = params["code"].is_i64() && params["message"].is_string();
    let message = match get_str(&entry["_type"]) {
        _ if entry["_direction"] == "stderr" => Value::Null,
        "request" => json!({ "id": entry["id"], "method": entry["method"], "params": params }),
        "notification" => json!({ "method": entry["method"], "params": params }),
        "response" if is_error => json!({ "id": entry["id"], "error": params }),
        "response" => json!({ "id": entry["id"], "result": params }),
        _ => Value::Null,
    };
    let is_from_agent = Some(entry["_direction"] == "incoming");
    Entry { message, time_ms: parse_time_ms(&entry), is_from_agent, ..Entry::default() }
}
