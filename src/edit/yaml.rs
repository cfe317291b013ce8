//! Format-preserving edits to the top-level keys of a YAML document.

use indexmap::IndexMap;
use serde_json::Value;
use understudy_scenarios::Source;
use yaml_edit::{Mapping, Sequence, TextPosition, YamlFile};

use super::EditError;

/// The content of a flow collection must be indented more than its key.
const MIN_FLOW_INDENT: usize = 2;

/// Adds `items` to the sequence under `key`. An absent key, a null and a single scalar become a sequence.
pub fn extend_sequence(text: &str, key: &str, items: &[String]) -> Result<String, EditError> {
    if items.is_empty() {
        return Ok(text.to_owned());
    }
    let mut expected = parse_value(text)?;
    let mut all_items = match expected[key].take() {
        Value::Array(old_items) => old_items,
        Value::Null => Vec::new(),
        scalar => vec![scalar],
    };
    all_items.extend(items.iter().cloned().map(Value::from));
    expected[key] = all_items.into();
    verify_edit(insert_items(text, key, items), expected, key, items.into())
}

/// Adds `entries`, whose keys must be new, to the mapping under `key`. An absent key and a null become a mapping.
pub fn extend_mapping(text: &str, key: &str, entries: &IndexMap<String, String>) -> Result<String, EditError> {
    if entries.is_empty() {
        return Ok(text.to_owned());
    }
    let mut expected = parse_value(text)?;
    let mut all_entries = expected[key].as_object().cloned().unwrap_or_default();
    all_entries.extend(entries.iter().map(|(name, value)| (name.clone(), value.as_str().into())));
    expected[key] = all_entries.into();
    verify_edit(insert_entries(text, key, entries), expected, key, entries.clone().into_iter().collect())
}

fn insert_items(text: &str, key: &str, items: &[String]) -> Option<String> {
    let file: YamlFile = text.parse().ok()?;
    let root = file.document()?.as_mapping()?;
    if let Some(sequence) = root.get_sequence(key) {
        let format_item = |item: &String| {
            let flow = Sequence::new_flow();
            flow.push(item.as_str());
            flow.to_string()
        };
        if let Some(edited) = insert_flow_lines(text, sequence.byte_range(), items.iter().map(format_item)) {
            return Some(edited);
        }
    } else {
        let old_item = root.get(key).and_then(|node| node.as_scalar().cloned()).filter(|scalar| !scalar.is_null());
        root.set(key, Sequence::new_pending_block());
        if let Some(old_item) = old_item {
            root.get_sequence(key)?.push(old_item);
        }
    }
    for item in items {
        root.get_sequence(key)?.push(item.as_str());
    }
    Some(file.to_string())
}

fn insert_entries(text: &str, key: &str, entries: &IndexMap<String, String>) -> Option<String> {
    let file: YamlFile = text.parse().ok()?;
    let root = file.document()?.as_mapping()?;
    if let Some(mapping) = root.get_mapping(key) {
        let format_entry = |(name, value): (&String, &String)| {
            let flow = Mapping::new_flow();
            flow.set(name.as_str(), value.as_str());
            flow.to_string()
        };
        if let Some(edited) = insert_flow_lines(text, mapping.byte_range(), entries.iter().map(format_entry)) {
            return Some(edited);
        }
    } else {
        root.set(key, Mapping::new_pending_block());
    }
    for (name, value) in entries {
        root.get_mapping(key)?.set(name.as_str(), value.as_str());
    }
    Some(file.to_string())
}

/// If `range` is a flow collection whose opening bracket ends its line, inserts a line after that one for each of
/// `singletons`, which are flow collections of one element. yaml-edit would put them all on the closing bracket's line.
fn insert_flow_lines(text: &str, range: TextPosition, singletons: impl Iterator<Item = String>) -> Option<String> {
    let collection = &text[range.start as usize..range.end as usize];
    let (opening_line, body) = collection.trim_start().strip_prefix(['[', '{'])?.split_once('\n')?;
    if !opening_line.trim().is_empty() && !opening_line.trim_start().starts_with('#') {
        return None;
    }
    let first_line = body.lines().find(|line| !line.trim().is_empty())?;
    let indent = " ".repeat((first_line.len() - first_line.trim_start().len()).max(MIN_FLOW_INDENT));
    let lines: String = singletons.map(|flow| format!("{indent}{},\n", &flow[1..flow.len() - 1])).collect();
    let (before, after) = text.split_at(range.end as usize - body.len());
    Some(format!("{before}{lines}{after}"))
}

/// Returns `edited` only if the configuration's parser reads it as `expected`, in any order under `key`. It does not
/// if, for example, another key is an alias of the edited node.
fn verify_edit(edited: Option<String>, expected: Value, key: &str, additions: Value) -> Result<String, EditError> {
    let normalize = |mut document: Value| {
        if let Some(items) = document[key].as_array_mut() {
            items.sort_by_cached_key(Value::to_string);
        }
        document
    };
    let actual = edited.as_deref().and_then(|edited| parse_value(edited).ok());
    let is_expected = actual.map(normalize) == Some(normalize(expected));
    edited
        .filter(|_| is_expected)
        .ok_or_else(|| EditError::UnsupportedForm { key: key.to_owned(), entries: additions.to_string() })
}

fn parse_value(text: &str) -> Result<Value, EditError> {
    Ok(Value::Object(Source::new("", text).parse()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Applies `edit` to `case` without its `«…»` span, and expects exactly that span to be inserted.
    #[track_caller]
    fn assert_inserts(case: &str, edit: impl Fn(&str) -> Result<String, EditError>) {
        let (before, rest) = case.split_once('«').unwrap();
        let (inserted, after) = rest.split_once('»').unwrap();
        assert_eq!(edit(&format!("{before}{after}")).unwrap(), format!("{before}{inserted}{after}"));
    }

    fn add_item(text: &str) -> Result<String, EditError> {
        extend_sequence(text, "require", &["b/c".to_owned()])
    }

    fn add_entry(text: &str) -> Result<String, EditError> {
        extend_mapping(text, "known", &IndexMap::from([("b".to_owned(), "no: #1".to_owned())]))
    }

    #[test]
    fn only_the_new_item_is_inserted_into_a_sequence_of_any_style() {
        for case in [
            "x: 1.10\n«require:\n  - b/c\n»",
            "# Notes\n---\nx: 1\n«require:\n  - b/c\n»...\n",
            "x: |\n  text\n«require:\n  - b/c\n»",
            "require:\n- a # why\n«- b/c\n»\n# next\nx: 1\n",
            "require: &r\n    - a\n«    - b/c\n»  # - z\nx: 1\n",
            "require: # why\n«  - b/c\n»x: 1\n",
            "'require': [a«, b/c»] # why\n",
            "require: [«b/c»]\n",
            "x: é\nrequire:\n  [\n«    b/c,\n»    a, # why\n  ]\ny: 1\n",
            "require: [ # all\n«  b/c,\n»  a # why\n]\n",
            "{ x: 1«, require: [b/c]» }\n",
        ] {
            assert_inserts(case, add_item);
        }
    }

    #[test]
    fn only_the_new_entry_is_inserted_into_a_mapping_of_any_style() {
        for case in [
            "x: { A: '${B}' }\n«known:\n  b: 'no: #1'\n»",
            "known: &k\n    a: x # why\n«    b: 'no: #1'\n»\n# next\nx: 1\n",
            "skip: &k { a: x }\nknown:\n  <<: *k\n«  b: 'no: #1'\n»",
            "known: &k { a: x«, b: 'no: #1'» } # why\n",
            "known: {\n«  b: 'no: #1',\n»  # first\n  a: &w x, # why\n  z: *w # last\n}\nx: 1\n",
            "known: &k {\n«  b: 'no: #1',\n»}\n",
        ] {
            assert_inserts(case, add_entry);
        }
    }

    #[test]
    fn a_scalar_or_null_becomes_a_collection() {
        assert_eq!(add_item("require: a # why\n").unwrap(), "require: # why\n  - a\n  - b/c\n");
        assert_eq!(add_entry("known: ~ # why\n").unwrap(), "known: # why\n  b: 'no: #1'\n");
    }

    #[test]
    fn a_name_that_looks_like_another_type_stays_a_string() {
        let items = ["404", "true", "null", "a, b"].map(str::to_owned);
        for text in ["x: 1\n", "require: []\n", "require: [\n]\n"] {
            let edited = extend_sequence(text, "require", &items).unwrap();
            assert_eq!(parse_value(&edited).unwrap()["require"], Value::from(&items[..]));
        }
    }

    #[test]
    fn a_node_that_is_shared_with_another_key_is_not_edited() {
        for text in ["known: &k { a: x }\nskip: *k\n", "skip: &k { a: x }\nknown: *k\n"] {
            assert!(matches!(add_entry(text), Err(EditError::UnsupportedForm { .. })), "{text}");
        }
    }
}
