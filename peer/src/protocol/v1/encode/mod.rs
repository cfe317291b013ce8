//! Converts version-neutral messages to v1 JSON.
//!
//! The JSON is built directly. The schema crate's types would drop default values and sort a form's fields, but a step
//! must send exactly what the scenario specifies.

pub(super) mod call;
mod content;
mod form;
pub(super) mod response;
pub(super) mod update;

use serde_json::Value;
use understudy_scenarios::syntax::remove_null_fields;

/// Converts a number or boolean to a string, for a field that the protocol defines as a string.
fn coerce_to_string(value: &Value) -> Value {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned).into()
}
