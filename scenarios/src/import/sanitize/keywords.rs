//! Redacts a step without changing its keys and enum values.
//!
//! The redactor removes fragments of known secrets, so a password such as `completed123` also matches `status: completed`.

use serde_json::Value;

use crate::import::Redact;

/// The keys whose string value is one of a fixed set, which the step's parser has validated.
const ENUM_KEYS: [&str; 10] =
    ["status", "kind", "priority", "severity", "state", "reason", "end", "type", "ui", "format"];
/// The keys whose value is arbitrary JSON from the log.
const FREE_FORM_KEYS: [&str; 7] = ["input", "output", "meta", "data", "includes", "default", "value"];
/// The protocol's keys in a raw `update` step, whose other keys are arbitrary.
const UPDATE_KEYS: [&str; 3] = ["sessionUpdate", "messageId", "toolCallId"];

pub(super) fn redact_step(step: &mut Value, redactor: &dyn Redact) {
    // A step without a body, such as `end`, is only a keyword.
    if step.is_object() {
        let original = step.clone();
        redactor.redact_json(step);
        restore_keywords(&original, step);
    }
}

fn restore_keywords(original: &Value, redacted: &mut Value) {
    match (original, redacted) {
        (Value::Array(original_items), Value::Array(items)) => {
            original_items.iter().zip(items).for_each(|(original, item)| restore_keywords(original, item));
        }
        (Value::Object(original_fields), Value::Object(fields)) if original_fields.len() == fields.len() => {
            for ((key, original), (_, mut value)) in original_fields.iter().zip(std::mem::take(fields)) {
                if original.is_string() && ENUM_KEYS.contains(&key.as_str()) {
                    value = original.clone();
                } else if key == "fields" {
                    restore_form_keywords(original, &mut value);
                } else if key == "update" {
                    restore_update_keywords(original, &mut value);
                } else if !FREE_FORM_KEYS.contains(&key.as_str()) {
                    restore_keywords(original, &mut value);
                }
                fields.insert(key.clone(), value);
            }
        }
        _ => {}
    }
}

/// The names of a form's fields come from the log, so they stay redacted.
fn restore_form_keywords(original: &Value, redacted: &mut Value) {
    if let (Value::Object(original_fields), Value::Object(fields)) = (original, redacted)
        && original_fields.len() == fields.len()
    {
        original_fields
            .values()
            .zip(fields.values_mut())
            .for_each(|(original, field)| restore_keywords(original, field));
    }
}

fn restore_update_keywords(original: &Value, redacted: &mut Value) {
    let (Value::Object(original_fields), Value::Object(fields)) = (original, redacted) else { return };
    if original_fields.len() == fields.len() {
        for (original_key, (key, value)) in original_fields.keys().zip(std::mem::take(fields)) {
            fields.insert(if UPDATE_KEYS.contains(&original_key.as_str()) { original_key.clone() } else { key }, value);
        }
    }
    let is_identifier = |kind: &&str| kind.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    if let Some(kind) = original["sessionUpdate"].as_str().filter(is_identifier) {
        fields.insert("sessionUpdate".to_owned(), kind.into());
    }
}
