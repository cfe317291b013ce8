//! `${…}` references in configuration values.

use understudy_scenarios::page::Typing;
use understudy_scenarios::{PageStep, Short, Step, StepKind};

/// The names that `${…}` accepts, in addition to `env:NAME`.
pub const VARIABLES: [&str; 4] = ["PORT", "SCRATCH", "AGENT", "AGENT_URL"];

/// Replaces each `${NAME}` in `text` with `get_value(NAME)`. `$${` is an escaped `${`. The error is the name that has
/// no value.
pub fn expand_variables(text: &str, get_value: impl Fn(&str) -> Option<String>) -> Result<String, String> {
    let mut expanded = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("${") {
        if let Some(before) = before.strip_suffix('$') {
            expanded.extend([before, "${"]);
            rest = after;
            continue;
        }
        let (name, after) = after.split_once('}').ok_or_else(|| after.to_owned())?;
        let value = name.strip_prefix("env:").map_or_else(|| get_value(name), |name| std::env::var(name).ok());
        expanded.extend([before, &value.ok_or_else(|| name.to_owned())?]);
        rest = after;
    }
    Ok(expanded + rest)
}

/// The text of a `type` or `keys` step. Under `open` it may contain `${…}`.
pub fn get_typed_text(step: &Step) -> Option<&str> {
    if let StepKind::Page(PageStep::Type(Short(Typing { text, .. })) | PageStep::Keys(text)) = &step.kind {
        return Some(text);
    }
    None
}

/// A copy of `step` with `expand` applied to its typed text.
pub(crate) fn expand_typed_text<E>(step: &Step, expand: impl Fn(&str) -> Result<String, E>) -> Result<Step, E> {
    let mut step = step.clone();
    if let StepKind::Page(PageStep::Type(Short(Typing { text, .. })) | PageStep::Keys(text)) = &mut step.kind {
        *text = expand(text)?;
    }
    Ok(step)
}
