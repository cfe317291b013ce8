//! A scenario step, its source location, and its one-line display format.

mod read;

use std::fmt;
use std::ops::Range;

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::syntax::SingleEntry;
use crate::{AgentStep, Diagnostic, Flow, PageStep, Source};

/// A step and its source location. `Display` formats it on one line, truncated.
#[derive(Clone, Debug)]
pub struct Step {
    /// The step's type and options.
    pub kind: StepKind,
    /// The 1-based line in [`Step::source`], or 0 for a step that was constructed in code.
    pub line: usize,
    /// The file that contains the step. For a fragment's step, this can differ from the scenario's file.
    pub source: Option<Source>,
    bytes: Range<usize>,
}

/// A step, classified by the component that executes it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[allow(clippy::large_enum_variant, reason = "most steps are of the large kinds")]
pub enum StepKind {
    /// Executed by the peer.
    Agent(AgentStep),
    /// Executed in the browser.
    Page(PageStep),
    /// Control flow, evaluated by the driver or the standalone peer.
    Flow(Flow),
}

impl Step {
    /// Returns the key of every step type.
    pub fn keys() -> &'static [&'static str] {
        read::get_step_keys()
    }

    /// Returns the step's YAML key.
    pub fn key(&self) -> String {
        let to_json = self.to_json();
        to_json.get_single_entry().map(|(key, _)| key).or(to_json.as_str()).unwrap_or_default().to_owned()
    }

    /// Returns the source location as `file:line`.
    pub fn format_location(&self) -> String {
        format!("{}:{}", self.source.as_ref().map_or("scenario", Source::name), self.line)
    }

    /// Sets the span of `diagnostic` to `word` if the step's source contains it, and otherwise to the step's key.
    pub fn attach_span(&self, diagnostic: Diagnostic, word: &str) -> Diagnostic {
        let Some(source) = &self.source else { return diagnostic };
        let rest = source.text().get(self.bytes.start..).unwrap_or_default();
        let step_text = rest.split_inclusive('\n').take_while(|line| !line.trim_start().starts_with("- "));
        let step_text = &rest[..step_text.map(str::len).sum()];
        let key_end = step_text.find([':', '\r', '\n']).unwrap_or(step_text.len());
        let token_offset = step_text[key_end..].find(word).filter(|_| !word.is_empty());
        let span = token_offset.map_or(0..key_end, |start| key_end + start..key_end + start + word.len());
        diagnostic.at(source, self.bytes.start + span.start..self.bytes.start + span.end)
    }

    /// Calls `visit` on each of `steps` and their nested steps, in source order.
    pub fn walk<'a>(steps: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for step in steps {
            visit(step);
            if let StepKind::Flow(flow) = &step.kind {
                flow.bodies().into_iter().for_each(|body| Self::walk(body, visit));
            }
        }
    }

    /// Creates a step of type `kind` with the same source location.
    pub(crate) fn with_kind(&self, kind: StepKind) -> Self {
        Self { kind, line: self.line, source: self.source.clone(), bytes: self.bytes.clone() }
    }

    fn to_json(&self) -> Value {
        let full_form = serde_json::to_value(&self.kind).unwrap_or_default();
        match full_form.get_single_entry() {
            Some((key, Value::Object(options))) if options.is_empty() => key.into(),
            _ => full_form,
        }
    }
}

impl From<StepKind> for Step {
    fn from(kind: StepKind) -> Self {
        Self { kind, line: 0, source: None, bytes: 0..0 }
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_DISPLAY_BYTES: usize = 120;
        let to_json = self.to_json();
        let Some((key, value)) = to_json.get_single_entry() else { return formatter.write_str(&self.key()) };
        let text = format_inline(value);
        // Truncate at a space, because redaction cannot recognize a partial secret.
        let end = if text.len() > MAX_DISPLAY_BYTES {
            text[..text.floor_char_boundary(MAX_DISPLAY_BYTES)].rfind(' ').unwrap_or(0)
        } else {
            text.len()
        };
        write!(formatter, "{key}: {}{}", &text[..end], if end < text.len() { " …" } else { "" })
    }
}

/// Formats `value` as inline YAML with minimal quoting.
fn format_inline(value: &Value) -> String {
    match value {
        Value::String(text) if text.trim() == text && !text.contains(['\n', ',']) => text.clone(),
        // Redaction finds a secret that is split over the quoted items of a list.
        Value::Array(items) if items.iter().all(Value::is_string) => value.to_string(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(format_inline)).join(", ")),
        Value::Object(fields) => {
            format!(
                "{{ {} }}",
                Vec::from_iter(fields.iter().map(|(key, field)| format!("{key}: {}", format_inline(field)))).join(", ")
            )
        }
        other => other.to_string(),
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}
