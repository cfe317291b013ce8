//! Converts v1 JSON to version-neutral messages.
//!
//! Decoding is lenient: it requires only the fields that the peer uses. `validate` reports the other violations.

pub(super) mod agent;
pub(super) mod client;

use serde_json::Value;

/// Returns the field `key` of `object`, if it is a string.
fn get_string(object: &Value, key: &str) -> Option<String> {
    object[key].as_str().map(str::to_owned)
}
