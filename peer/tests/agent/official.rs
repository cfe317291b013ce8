//! The official JSON Schema of ACP v1, from the npm package, and which of it has been played.

use std::collections::{BTreeSet, HashMap};

use agent_client_protocol_schema::v1 as acp;
use jsonschema::Validator;
use serde_json::{Value, json};

const SCHEMA_DIRECTORY: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/clients/node_modules/@agentclientprotocol/sdk/schema/v1");
/// The unions and enumerations of which every member must be played.
const KINDS: [&str; 6] =
    ["SessionUpdate", "ContentBlock", "ToolCallContent", "ToolKind", "ToolCallStatus", "StopReason"];
/// Fields that hold a scenario's own JSON.
const FREE_FORM: [&str; 5] = ["rawInput", "rawOutput", "properties", "data", "_meta"];

pub struct OfficialSchema {
    /// Each with its kinds: npm's stable schema, its unstable one, and the schema crate's own for updates. A frame is
    /// validated against the first that knows its kinds, since the crate counts more as stable than npm does yet.
    schemas: [(Value, BTreeSet<String>); 3],
    known_fields: BTreeSet<String>,
    validators: HashMap<(String, usize), Validator>,
    covered: BTreeSet<String>,
}

impl OfficialSchema {
    pub fn load() -> Self {
        let read = |name| {
            let text =
                std::fs::read(format!("{SCHEMA_DIRECTORY}/{name}")).expect("`./dev test` installs tests/clients");
            serde_json::from_slice::<Value>(&text).unwrap()
        };
        let in_crate = json!(schemars::schema_for!((acp::SessionNotification, acp::PromptResponse)));
        let mut known_fields = BTreeSet::new();
        let schemas = [read("schema.json"), read("schema.unstable.json"), in_crate].map(|schema| {
            visit_fields(&schema, &[], &mut |key, _| _ = known_fields.insert(key.to_owned()));
            let kinds = collect_kinds(&schema);
            (schema, kinds)
        });
        Self { schemas, known_fields, validators: HashMap::new(), covered: BTreeSet::new() }
    }

    /// Validates what the agent sent: the parameters of its own call, or its result for the client's.
    pub fn validate(&mut self, method: &str, is_result: bool, value: &Value) -> Result<(), String> {
        let (mut names, mut unknown_fields) = (BTreeSet::from([method.to_owned()]), Vec::new());
        visit_fields(value, &FREE_FORM, &mut |key, field| {
            if matches!(key, "sessionUpdate" | "type" | "kind" | "status" | "stopReason") {
                names.extend(field.as_str().map(str::to_owned));
            }
            // The schema allows any extra field, and so would miss a misspelt optional one.
            unknown_fields.extend((!self.known_fields.contains(key)).then(|| key.to_owned()));
        });
        if !unknown_fields.is_empty() {
            return Err(format!("ACP has no fields {unknown_fields:?}"));
        }
        let kinds: BTreeSet<_> = names.intersection(&self.schemas[2].1).cloned().collect();
        let source = self.schemas.iter().position(|(_, known)| kinds.is_subset(known)).unwrap();
        self.covered.extend(names);
        let definitions = &self.schemas[source].0["$defs"];
        let is_match = |(name, definition): &(&String, &Value)| {
            definition["x-method"] == method && name.ends_with("Response") == is_result
        };
        let (name, _) = definitions.as_object().unwrap().iter().find(is_match).ok_or("ACP has no such method")?;
        let validator = self.validators.entry((name.clone(), source)).or_insert_with(|| {
            jsonschema::validator_for(&json!({ "$ref": format!("#/$defs/{name}"), "$defs": definitions })).unwrap()
        });
        validator.validate(value).map_err(|error| format!("not a valid {name}: {error}"))
    }

    /// Every method that a client may call, those of drafts included.
    pub fn list_agent_methods(&self) -> BTreeSet<&str> {
        let definitions = self.schemas[1].0["$defs"].as_object().unwrap().values();
        definitions
            .filter(|definition| definition["x-side"] != "client")
            .filter_map(|definition| definition["x-method"].as_str())
            .collect()
    }

    /// Records a client's notification, which has no result to check.
    pub fn record_notification(&mut self, method: &str) {
        self.covered.insert(method.to_owned());
    }

    /// The methods and kinds, stable in the npm package or in the schema crate, that nothing has played.
    pub fn list_uncovered(&self) -> Vec<String> {
        let [(stable, stable_kinds), _, (_, crate_kinds)] = &self.schemas;
        let names = [json!(acp::AGENT_METHOD_NAMES), json!(acp::CLIENT_METHOD_NAMES)];
        let crate_methods = names.iter().flat_map(|names| names.as_object().unwrap().values());
        let npm_methods = stable["$defs"].as_object().unwrap().values().map(|definition| &definition["x-method"]);
        let methods = crate_methods.chain(npm_methods).filter_map(Value::as_str).map(str::to_owned);
        let expected: BTreeSet<_> = methods.chain(stable_kinds.union(crate_kinds).cloned()).collect();
        expected.difference(&self.covered).cloned().collect()
    }
}

fn collect_kinds(schema: &Value) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for name in KINDS {
        let previous_count = found.len();
        visit_fields(&schema["$defs"][name], &[], &mut |key, value| {
            found.extend(value.as_str().filter(|_| key == "const").map(str::to_owned));
        });
        assert!(found.len() > previous_count, "{name} has no members");
    }
    found
}

/// Calls `visitor` for every field at every depth, except inside the `opaque` ones.
fn visit_fields(value: &Value, opaque: &[&str], visitor: &mut impl FnMut(&str, &Value)) {
    for (key, field) in value.as_object().into_iter().flatten() {
        visitor(key, field);
        if !opaque.contains(&key.as_str()) {
            visit_fields(field, opaque, visitor);
        }
    }
    value.as_array().into_iter().flatten().for_each(|item| visit_fields(item, opaque, visitor));
}

#[test]
fn an_invalid_frame_is_rejected() {
    let mut official = OfficialSchema::load();
    let mut validate =
        |update| official.validate("session/update", false, &json!({ "sessionId": "s", "update": update }));
    assert!(validate(json!({ "sessionUpdate": "tool_call", "toolCallId": "t", "title": "T" })).is_ok());
    assert!(
        validate(json!({ "sessionUpdate": "tool_call", "toolCallId": "t", "title": "T", "status": "done" })).is_err()
    );
    assert!(
        validate(json!({ "sessionUpdate": "tool_call", "toolCallId": "t", "title": "T", "raw_input": 1 })).is_err()
    );
    assert!(official.list_uncovered().contains(&"subagent_update".to_owned()));
}
