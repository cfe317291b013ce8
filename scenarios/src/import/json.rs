//! Accessors that treat a missing or mistyped JSON value as empty.

use serde_json::Value;

pub(super) use crate::syntax::remove_null_fields;

pub(super) fn get_str(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn get_array(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Copies `object` without its null values, renaming each key in `renames`. A key renamed to `""` is removed.
pub(super) fn rename_keys(object: &Value, renames: &[(&str, &str)]) -> Value {
    let fields = object.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let rename = |key: &str| renames.iter().find(|(old, _)| *old == key).map_or(key, |(_, new)| new).to_owned();
    fields.map(|(key, value)| (rename(key), value.clone())).filter(|(key, _)| !key.is_empty()).collect()
}
