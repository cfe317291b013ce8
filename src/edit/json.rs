//! Format-preserving edits to JSON.

// jsonc-parser's own editing API expands one-line objects, so the new text is inserted at offsets from its AST.

use jsonc_parser::ast::{Object, ObjectProp};
use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::EditError;

/// Adds the property `name` to the object under the top-level `key`, which is created if it is absent.
///
/// Returns `None` if the object already has that property, or if `key` is not an object.
pub fn add_nested_property(text: &str, key: &str, name: &str, value: &str) -> Result<Option<String>, EditError> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        .map_err(|error| EditError::Syntax(error.to_string()))?;
    let Some(root) = parsed.value.as_ref().and_then(|value| value.as_object()) else { return Ok(None) };
    let property = format!("{}: {}", Value::from(name), Value::from(value));
    // Of repeated keys, `JSON.parse` keeps the last.
    let Some(parent) = root.properties.iter().rfind(|property| property.name.as_str() == key) else {
        let parent = format!("{}: {{ {property} }}", Value::from(key));
        return Ok(Some(insert_property(text, root, root.properties.last(), &parent)));
    };
    let object = parent.value.as_object().filter(|object| object.get(name).is_none());
    Ok(object.map(|object| insert_property(text, object, object.properties.first(), &property)))
}

/// Inserts `property` before `successor`, which is `None` only if `object` is empty. Appending would change a second
/// line, by adding a comma to it.
fn insert_property(text: &str, object: &Object, successor: Option<&ObjectProp>, property: &str) -> String {
    let Some(successor) = successor else {
        let (before, after) = text.split_at(object.range.start + 1);
        return format!("{before} {property} {after}");
    };
    let (before, after) = text.split_at(successor.start());
    let whitespace = &before[before.trim_end().len()..];
    let separator = &whitespace[whitespace.rfind('\n').unwrap_or(0)..];
    format!("{before}{property},{separator}{after}")
}

#[cfg(test)]
mod tests {
    use super::add_nested_property;

    fn add_script(text: &str) -> Option<String> {
        add_nested_property(text, "scripts", "new", "run").unwrap()
    }

    #[test]
    fn only_the_new_property_is_added() {
        for (original, expected) in [
            ("{}", r#"{ "scripts": { "new": "run" } }"#),
            (
                "{\n  \"a\": 1,\n\n  \"z\": 2\n}",
                "{\n  \"a\": 1,\n\n  \"scripts\": { \"new\": \"run\" },\n  \"z\": 2\n}",
            ),
            ("{\n  \"scripts\": {}\n}\n", "{\n  \"scripts\": { \"new\": \"run\" }\n}\n"),
            (r#"{"é":1,"scripts":{"a":"b"},"z":[1,2]}"#, r#"{"é":1,"scripts":{"new": "run","a":"b"},"z":[1,2]}"#),
            ("{\n  \"scripts\": { \"a\": \"b\" }\n}", "{\n  \"scripts\": { \"new\": \"run\", \"a\": \"b\" }\n}"),
            (
                "{\n\t\"scripts\": {},\n\t\"scripts\": {\n\t\t\"a\": \"b\"\n\t}\n}",
                "{\n\t\"scripts\": {},\n\t\"scripts\": {\n\t\t\"new\": \"run\",\n\t\t\"a\": \"b\"\n\t}\n}",
            ),
        ] {
            assert_eq!(add_script(original).as_deref(), Some(expected));
        }
    }

    #[test]
    fn an_existing_value_is_not_replaced() {
        assert_eq!(add_script(r#"{"scripts": {"new": "custom"}}"#), None);
        assert_eq!(add_script(r#"{"scripts": "text"}"#), None);
    }
}
