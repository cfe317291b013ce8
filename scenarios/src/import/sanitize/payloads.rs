//! Redacts text that is streamed through the fields of successive `tool` or `update` steps.
//!
//! An agent sends such text either as deltas, or as snapshots of which each extends the previous one.

use std::collections::HashMap;

use serde_json::Value;

use crate::import::Redact;

/// The fields whose successive values may be deltas, such as `_meta.terminal_output.data`.
const DELTA_KEYS: [&str; 7] = ["content", "text", "data", "delta", "chunk", "output", "stdout"];
/// The fields that identify the call or message that a step updates.
const ID_KEYS: [&str; 3] = ["id", "toolCallId", "messageId"];

/// The successive values of one field of one tool call or update.
#[derive(Default)]
struct FieldHistory<'a> {
    may_have_deltas: bool,
    values: Vec<&'a mut String>,
}

pub(super) fn redact_streams(steps: &mut [Value], redactor: &dyn Redact) {
    let mut histories = HashMap::new();
    let mut session = "main".to_owned();
    for (step_key, body) in steps.iter_mut().filter_map(Value::as_object_mut).flatten() {
        match (step_key.as_str(), body) {
            ("session", Value::String(name)) => session.clone_from(name),
            ("tool" | "update", body) => {
                let id = ID_KEYS.iter().find_map(|key| body[key].as_str()).unwrap_or_default();
                let owner = format!("{session} {id} {}", body["sessionUpdate"]);
                collect_fields(body, "", histories.entry(owner).or_default(), 0);
            }
            _ => {}
        }
    }
    for mut history in histories.into_values().flat_map(|fields: FieldHistories<'_>| fields.histories) {
        let groups =
            history.values.chunk_by_mut(|previous, next| history.may_have_deltas || next.starts_with(&**previous));
        for group in groups.filter(|group| group.len() > 1) {
            redact_group(group, redactor);
        }
    }
}

/// The histories of all fields of one tool call or update. Field number 0 is the root.
#[derive(Default)]
struct FieldHistories<'a> {
    /// The number of each field, by its parent's number and its key. Array indices are not part of a field's path.
    field_numbers: HashMap<(usize, &'a str), usize>,
    histories: Vec<FieldHistory<'a>>,
}

fn collect_fields<'a>(value: &'a mut Value, key: &str, fields: &mut FieldHistories<'a>, field_number: usize) {
    match value {
        Value::String(text) if !text.is_empty() => {
            if fields.histories.len() <= field_number {
                fields.histories.resize_with(field_number + 1, FieldHistory::default);
            }
            let history = &mut fields.histories[field_number];
            history.may_have_deltas = DELTA_KEYS.contains(&key);
            history.values.push(text);
        }
        Value::Array(items) => items.iter_mut().for_each(|item| collect_fields(item, key, fields, field_number)),
        Value::Object(members) => {
            for (key, member) in members {
                let next_number = fields.field_numbers.len() + 1;
                let member_number = *fields.field_numbers.entry((field_number, key)).or_insert(next_number);
                collect_fields(member, key, fields, member_number);
            }
        }
        _ => {}
    }
}

/// Redacts `values` as one text, to which a snapshot contributes only what it adds to the previous value.
fn redact_group(values: &mut [&mut String], redactor: &dyn Redact) {
    if values.iter().all(|value| *value == values[0]) {
        return;
    }
    let get_extension = |index: usize| values[index].strip_prefix(values[index.checked_sub(1)?].as_str());
    let is_snapshot: Vec<_> = (0..values.len()).map(|index| get_extension(index).is_some()).collect();
    let increments: Vec<_> =
        (0..values.len()).map(|index| get_extension(index).unwrap_or(values[index]).to_owned()).collect();
    for (index, increment) in redactor.redact_chunks(&increments).into_iter().enumerate() {
        *values[index] = if is_snapshot[index] { values[index - 1].clone() + &increment } else { increment };
    }
}
