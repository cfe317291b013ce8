//! Parses the choices and forms in an agent's requests.

use serde_json::{Map, Value, json};

use crate::agent::{PermissionOption, Question};
use crate::import::json::{get_array, remove_null_fields};

const STRING_FORMATS: [&str; 4] = ["email", "uri", "date", "date-time"];

/// Returns the options in the `params` of `session/request_permission`, without those of an unknown kind.
pub fn parse_permission_options(params: &Value) -> Vec<PermissionOption> {
    let parse_option = |option: &Value| {
        serde_json::from_value(json!({ "id": option["optionId"], "name": option["name"], "kind": option["kind"] })).ok()
    };
    get_array(&params["options"]).iter().filter_map(parse_option).collect()
}

/// Returns the question in the `params` of `elicitation/create`, or `None` if no step can represent its form.
pub fn parse_question(params: &Value) -> Option<Question> {
    let schema = &params["requestedSchema"];
    let is_required = |name: &String| get_array(&schema["required"]).iter().any(|required| required == name);
    let properties = schema["properties"].as_object().filter(|_| params["url"].is_null()).into_iter().flatten();
    let fields: Map<_, _> =
        properties.map(|(name, property)| (name.clone(), convert_property(property, is_required(name)))).collect();
    let question =
        json!({ "message": params["message"], "url": params["url"], "tool": params["toolCallId"], "fields": fields });
    serde_json::from_value(remove_null_fields(question)).ok()
}

fn convert_property(property: &Value, is_required: bool) -> Value {
    let is_array = property["type"] == "array";
    let choices = if is_array { &property["items"] } else { property };
    let titled_options = get_array(&choices["oneOf"]).iter().chain(get_array(&choices["anyOf"])).map(|choice| {
        remove_null_fields(
            json!({ "value": choice["const"], "title": choice["title"], "description": choice["description"] }),
        )
    });
    let options: Vec<_> = get_array(&choices["enum"]).iter().cloned().chain(titled_options).collect();
    let find_bound = |keys: [&str; 3]| keys.iter().find_map(|key| property.get(key));
    remove_null_fields(json!({
        "title": property["title"], "description": property["description"], "default": property["default"],
        "type": (!is_array).then(|| &property["type"]), "multiple": is_array && !options.is_empty(),
        "options": options, "required": is_required, "pattern": property["pattern"],
        "min": find_bound(["minimum", "minLength", "minItems"]), "max": find_bound(["maximum", "maxLength", "maxItems"]),
        "format": property["format"].as_str().filter(|format| STRING_FORMATS.contains(format)),
    }))
}
