//! Encodes a question's fields as a JSON Schema.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use understudy_scenarios::agent::{Field, FieldKind};

use super::{coerce_to_string, remove_null_fields};

pub(super) fn encode_form(fields: &IndexMap<String, Field>) -> Value {
    let properties: Map<_, _> = fields.iter().map(|(name, field)| (name.clone(), encode_property(field))).collect();
    let required: Vec<_> = fields.iter().filter(|(_, field)| field.required).map(|(name, _)| name).collect();
    let required = (!required.is_empty()).then_some(required);
    remove_null_fields(json!({ "type": "object", "properties": properties, "required": required }))
}

fn encode_property(field: &Field) -> Value {
    let (json_type, min_key, max_key) = match field.kind {
        _ if field.multiple => (json!("array"), "minItems", "maxItems"),
        FieldKind::String => (json!("string"), "minLength", "maxLength"),
        FieldKind::Integer | FieldKind::Number | FieldKind::Boolean => (json!(field.kind), "minimum", "maximum"),
    };
    let mut property = json!({
        "type": json_type, "title": field.title, "description": field.description, "default": encode_default(field),
        min_key: field.min, max_key: field.max, "pattern": field.pattern, "format": field.format,
    });
    let values: Vec<_> = field.options.iter().map(|option| &option.value).collect();
    let titled_values = field.options.iter().map(|option| {
        let title = option.title.as_ref().unwrap_or(&option.value);
        remove_null_fields(json!({ "const": option.value, "title": title, "description": option.description }))
    });
    let has_titles = field.options.iter().any(|option| option.title.is_some() || option.description.is_some());
    match (field.multiple, has_titles) {
        (true, true) => property["items"] = json!({ "anyOf": Value::from_iter(titled_values) }),
        (true, false) => property["items"] = json!({ "type": "string", "enum": values }),
        (false, true) => property["oneOf"] = titled_values.collect(),
        (false, false) => property["enum"] = json!((!values.is_empty()).then_some(values)),
    }
    remove_null_fields(property)
}

/// YAML parses an unquoted `8080` as a number, but the protocol requires a default of the field's own type.
fn encode_default(field: &Field) -> Option<Value> {
    Some(match field.default.as_ref()? {
        Value::Array(values) if field.multiple => values.iter().map(coerce_to_string).collect(),
        value if field.multiple => json!([coerce_to_string(value)]),
        value if field.kind == FieldKind::String => coerce_to_string(value),
        value => value.clone(),
    })
}
