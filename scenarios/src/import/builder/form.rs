//! Builds the page steps that fill in a question's form.

use serde_json::{Value, json};

use crate::agent::Question;
use crate::import::json::{get_array, get_str};

/// Returns steps that enter `content`, whether the UI shows all fields at once or one at a time.
///
/// A comma-separated answer to a multiple-choice field is replaced in `content` by an array.
pub(super) fn build_fill_steps(question: &Question, content: &mut Value) -> Vec<Value> {
    let mut steps = Vec::new();
    for (index, (key, field)) in question.fields.iter().enumerate() {
        if index > 0 {
            steps.push(json!({ "click": { "ui": "next", "optional": true } }));
        }
        let Some(answer) = content.get_mut(key).filter(|value| field.default.as_ref() != Some(value)) else { continue };
        if field.multiple && answer.is_string() {
            *answer = get_str(answer).split(", ").collect();
        }
        let target = json!({ "field": field.title.as_ref().unwrap_or(key) });
        for value in if answer.is_array() { get_array(answer) } else { std::slice::from_ref(answer) } {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            match field.options.iter().find(|option| option.value == text) {
                Some(option) => steps.push(json!({ "click": option.title.as_ref().unwrap_or(&option.value) })),
                None if *value == false && field.default.is_none() => {}
                None if value.is_boolean() => steps.push(json!({ "click": target })),
                None if field.options.is_empty() => steps.push(json!({ "type": { "text": text, "into": target } })),
                None => steps.extend([json!({ "click": { "ui": "other" } }), json!({ "keys": text })]),
            }
        }
    }
    steps
}
