//! Serializes one imported session as a scenario file.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::builder::parse_step;
use crate::agent::Setup;
use crate::syntax::MAX_FILE_BYTES;
use crate::{Diagnostic, Scenario};

const TITLE: &str = "A real agent's turns are shown";

/// One session of a log, redacted and without machine-specific paths.
pub struct Conversation {
    /// YAML comments that name the source format and list what was not converted.
    pub(super) header: String,
    /// The scenario's `agent` key, or null.
    pub(super) setup: Value,
    pub(super) steps: Vec<Value>,
}

impl Conversation {
    /// Returns the text of the scenario file, after verifying that it loads. `path` appears only in error messages.
    pub fn to_yaml(&self, path: &Path) -> Result<String, Diagnostic> {
        let describe_error = |error| Diagnostic::new(format!("a message cannot be converted to a step: {error}"));
        let steps: Result<_, _> = self.steps.iter().map(|step| parse_step(step).map(Into::into)).collect();
        let scenario = Scenario {
            title: TITLE.to_owned(),
            agent: Option::<Setup>::deserialize(&self.setup).map_err(describe_error)?.unwrap_or_default(),
            steps: steps.map_err(describe_error)?,
            ..Scenario::default()
        };
        let yaml = self.header.clone() + &scenario.to_yaml()?;
        if yaml.len() > MAX_FILE_BYTES {
            return Err(create_size_error());
        }
        Scenario::parse(&path.display().to_string(), &yaml).map(|_| yaml)
    }
}

pub(super) fn create_size_error() -> Diagnostic {
    Diagnostic::new(format!("its scenario would be larger than {} MiB", MAX_FILE_BYTES >> 20))
}
