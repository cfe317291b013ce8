//! The agent's requests to the client.

use std::borrow::Cow;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Unexpected};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::Tool;
use crate::Short;
use crate::syntax::{DeserializeByShape, Scalar};

record! {
    /// A permission request.
    Permission {
        /// The tool call to authorize: the id of an announced call, or a map as in the `tool` step.
        tool: Short<Tool>,
        /// The choices; by default Allow and Reject.
        ?options: PermissionOptions,
        /// The request's name in later steps; by default the tool's id.
        #[serde(rename = "as")]
        ?name: Option<String>,
        /// The JSON-RPC id, instead of a new number.
        ?request_id: Option<Value>,
        /// Omits the title, kind, input and locations that the call was announced with.
        ?bare: bool,
    }

    /// One choice of a permission request.
    PermissionOption {
        /// The value that the client returns when this is selected.
        id: String,
        /// The label.
        name: String,
        /// The effect of selecting the option.
        kind: PermissionKind,
    }

    /// An elicitation: a form to fill in, or a URL to open.
    Question {
        /// The question's text.
        message: String,
        /// The form's fields, in order.
        ?fields: IndexMap<String, Field>,
        /// A URL to open, instead of a form.
        ?url: Option<String>,
        /// The id of the tool call that asks.
        ?tool: Option<String>,
        /// The request's name in later steps.
        #[serde(rename = "as")]
        ?name: Option<String>,
        /// The JSON-RPC id, instead of a new number.
        ?request_id: Option<Value>,
    }

    /// One field of a form.
    Field {
        /// Its label.
        ?title: Option<String>,
        /// A longer description.
        ?description: Option<String>,
        /// By default `string`.
        #[serde(rename = "type")]
        ?kind: FieldKind,
        /// The values to choose from.
        ?options: Vec<Short<Choice>>,
        /// Whether several options may be chosen.
        ?multiple: bool,
        /// Whether it must be filled in.
        ?required: bool,
        /// Its default value.
        ?default: Option<Value>,
        /// The minimum value, length or number of selected options.
        ?min: Option<serde_json::Number>,
        /// The maximum value, length or number of selected options.
        ?max: Option<serde_json::Number>,
        /// A regular expression that a string value must match.
        ?pattern: Option<String>,
        /// `email`, `uri`, `date` or `date-time`.
        ?format: Option<String>,
    }

    /// A value to choose.
    Choice(value) {
        /// The value that the client returns when this is selected.
        value: String,
        /// The label; by default the value.
        ?title: Option<String>,
        /// A longer description.
        ?description: Option<String>,
    }

    /// A reference to an earlier request.
    RequestRef(request) {
        /// Its name; by default the latest.
        ?request: Option<String>,
    }

    /// A read inside `SCRATCH`.
    ReadFile(path) {
        /// The path, relative to `SCRATCH`.
        path: String,
        /// If set, the peer first writes this text to the file.
        ?given: Option<String>,
        /// The 1-based line to start at.
        ?line: Option<u32>,
        /// The maximum number of lines.
        ?limit: Option<u32>,
        /// A text that the result must contain.
        ?contains: Option<String>,
        /// The exact expected result.
        ?equals: Option<String>,
    }

    /// A write inside `SCRATCH`.
    WriteFile {
        /// The path, relative to `SCRATCH`.
        path: String,
        /// Its new text.
        text: String,
    }

    /// A command run in `SCRATCH`.
    Terminal(command) {
        /// The program.
        command: String,
        /// Its arguments.
        ?args: Vec<String>,
        /// The id of a tool call that shows the terminal.
        ?tool: Option<String>,
        /// Kills the command as soon as it has started.
        ?kill: bool,
        /// A text that the output must contain.
        ?contains: Option<String>,
        /// The code that it must exit with.
        ?exit_code: Option<u32>,
    }

    /// A JSON-RPC call, sent as written.
    Call(method) {
        /// The method.
        method: String,
        /// Its parameters.
        ?params: Option<Value>,
        /// A request's name in later steps; by default the method.
        #[serde(rename = "as")]
        ?name: Option<String>,
        /// A request's JSON-RPC id, instead of a new number.
        ?request_id: Option<Value>,
    }
}

keyword_enum! {
    /// The effect of selecting the option.
    PermissionKind { AllowOnce, AllowAlways, RejectOnce, RejectAlways }
    /// The type of a field's value.
    FieldKind { String, Integer, Number, Boolean }
}

impl PermissionKind {
    /// Returns the kind's name in ACP.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::AllowOnce => "allow_once",
            Self::AllowAlways => "allow_always",
            Self::RejectOnce => "reject_once",
            Self::RejectAlways => "reject_always",
        }
    }

    /// Whether this kind permits the operation.
    pub fn allows(self) -> bool {
        matches!(self, Self::AllowOnce | Self::AllowAlways)
    }
}

impl PermissionOption {
    fn from_kind(kind: PermissionKind, name: String) -> Self {
        Self { id: kind.as_str().to_owned(), name, kind }
    }

    /// Returns the names by which a scenario can refer to this option: label, id, kind, and `allow` or `reject`.
    pub fn get_aliases(&self) -> [&str; 4] {
        [&self.name, &self.id, self.kind.as_str(), if self.kind.allows() { "allow" } else { "reject" }]
    }
}

/// The choices of a request: a map from kind to label, or a list with id, name and kind.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PermissionOptions(pub Vec<PermissionOption>);

impl Default for PermissionOptions {
    fn default() -> Self {
        let defaults = [(PermissionKind::AllowOnce, "Allow"), (PermissionKind::RejectOnce, "Reject")];
        Self(defaults.map(|(kind, name)| PermissionOption::from_kind(kind, name.to_owned())).into())
    }
}

impl<'de> DeserializeByShape<'de> for PermissionOptions {
    fn from_scalar<E: de::Error>(_: Scalar<E>) -> Result<Self, E> {
        Err(E::invalid_type(Unexpected::Other("text"), &"options such as { allow_once: Allow, reject_once: Deny }"))
    }

    fn from_list<A: SeqAccess<'de>>(list: A) -> Result<Self, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Self)
    }

    fn from_map<A: MapAccess<'de>>(mut map: A) -> Result<Self, A::Error> {
        let mut options = Vec::new();
        while let Some((kind, name)) = map.next_entry()? {
            options.push(PermissionOption::from_kind(kind, name));
        }
        Ok(Self(options))
    }
}

impl<'de> Deserialize<'de> for PermissionOptions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize_by_shape(deserializer)
    }
}

impl JsonSchema for PermissionOptions {
    fn schema_name() -> Cow<'static, str> {
        "PermissionOptions".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [
            {
                "type": "object",
                "propertyNames": generator.subschema_for::<PermissionKind>(),
                "additionalProperties": { "type": "string" },
            },
            generator.subschema_for::<Vec<PermissionOption>>(),
        ] })
    }
}
