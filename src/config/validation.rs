//! Validates a configuration before anything starts.

use std::path::Path;

use indexmap::IndexSet;
use understudy_driver::{VARIABLES, expand_variables, get_typed_text};
use understudy_scenarios::{Diagnostic, Scenario, StepKind, did_you_mean, library};

use super::LoadedConfig;
use crate::reporter::print_warning;

/// Validates everything that does not depend on the selected checks.
pub(super) fn validate_config(loaded: &LoadedConfig) -> Result<(), Diagnostic> {
    validate_variables(loaded)?;
    validate_url(loaded)?;
    validate_agent_names(loaded)?;
    validate_durations(loaded)?;
    validate_controls(loaded)?;
    validate_open_steps(loaded)
}

/// Creates a diagnostic that points at the first occurrence of `token` outside a comment line.
fn create_diagnostic(loaded: &LoadedConfig, token: &str, message: impl Into<String>) -> Diagnostic {
    let text = loaded.source.text();
    let is_in_comment =
        |start: usize| text[..start].rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with('#'));
    let start = text.match_indices(token).map(|(start, _)| start).find(|start| !is_in_comment(*start));
    Diagnostic::new(message.into()).at(&loaded.source, start.map_or(0..0, |start| start..start + token.len()))
}

/// Expands `text` with a placeholder for each of the run's variables.
fn expand_with_placeholders(loaded: &LoadedConfig, text: &str) -> Result<String, Diagnostic> {
    expand_variables(text, |name| VARIABLES.contains(&name).then(|| "1".to_owned())).map_err(|name| {
        let token = format!("${{{name}");
        if let Some(variable) = name.strip_prefix("env:") {
            return create_diagnostic(loaded, &token, format!("the environment variable {variable} is not set"));
        }
        let help = did_you_mean(&name, VARIABLES).unwrap_or_else(|| {
            format!("the variables are {}; write an environment variable as `${{env:{name}}}`", VARIABLES.join(", "))
        });
        create_diagnostic(loaded, &token, format!("`${{{name}}}` is not defined")).help(help)
    })
}

fn validate_variables(loaded: &LoadedConfig) -> Result<(), Diagnostic> {
    let app = &loaded.config.app;
    let values = [&app.env, &app.cookies, &app.storage].into_iter().flat_map(|map| map.values().map(String::as_str));
    for text in values.chain(loaded.config.open.iter().filter_map(get_typed_text)) {
        expand_with_placeholders(loaded, text)?;
    }
    Ok(())
}

fn validate_url(loaded: &LoadedConfig) -> Result<(), Diagnostic> {
    let app = &loaded.config.app;
    if let Some(name) = VARIABLES.iter().find(|name| app.url.contains(&format!("${name}"))) {
        let message = format!("`${name}` is expanded only in shell commands");
        return Err(create_diagnostic(loaded, &app.url, message).help(format!("write `${{{name}}}` here")));
    }
    let url = url::Url::parse(&expand_with_placeholders(loaded, &app.url)?);
    if !url.is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
        let help = "write it as http://127.0.0.1:${PORT}/".to_owned();
        return Err(create_diagnostic(loaded, &app.url, "`app.url` is not an http or https URL").help(help));
    }
    if app.start.is_none() && app.url.contains("${PORT}") {
        let help = "set `app.start`, or write the port that the running app listens on".to_owned();
        return Err(create_diagnostic(loaded, "${PORT}", "`${PORT}` requires `app.start`").help(help));
    }
    Ok(())
}

fn validate_agent_names(loaded: &LoadedConfig) -> Result<(), Diagnostic> {
    for name in loaded.config.agent.names.iter() {
        if Path::new(name).file_name() != Some(name.as_ref()) {
            let help = "write the name that the app looks up on PATH, without a directory".to_owned();
            return Err(create_diagnostic(loaded, name, format!("`{name}` is not a plain command name")).help(help));
        }
    }
    Ok(())
}

fn validate_durations(loaded: &LoadedConfig) -> Result<(), Diagnostic> {
    for (key, duration) in [("timeout", loaded.config.timeout), ("budget", loaded.config.budget)] {
        if duration.0.is_zero() {
            return Err(create_diagnostic(loaded, key, format!("`{key}` must be greater than 0")));
        }
    }
    Ok(())
}

fn validate_controls(loaded: &LoadedConfig) -> Result<(), Diagnostic> {
    for (control, target) in &loaded.config.ui {
        if target.validate().is_some() || (target.text.is_none() && target.css.is_none()) {
            let message = format!("`ui.{control}` must be a string or `{{ css, text }}`");
            return Err(create_diagnostic(loaded, &format!("{control}:"), message));
        }
    }
    Ok(())
}

fn validate_open_steps(loaded: &LoadedConfig) -> Result<(), Diagnostic> {
    for step in &loaded.config.open {
        let message = match &step.kind {
            StepKind::Page(page) => page.validate().map(|(message, _)| message),
            _ => Some("`open` accepts only page steps, such as `click`, `type` and `see`".to_owned()),
        };
        if let Some(message) = message {
            let mut step = step.clone();
            step.source = Some(loaded.source.clone());
            return Err(step.attach_span(Diagnostic::new(message), ""));
        }
    }
    Ok(())
}

/// Rejects a misspelt name under `known`, `require` or `skip`, which would otherwise have no effect.
pub(crate) fn validate_check_names(loaded: &LoadedConfig, selected: &[Scenario]) -> Result<(), Diagnostic> {
    let config = &loaded.config;
    let mut names = config.known.keys().chain(config.require.iter()).chain(config.skip.keys()).peekable();
    if names.peek().is_none() {
        return Ok(());
    }
    let library = library()?;
    let checks = library.iter().chain(selected);
    let parts =
        checks.clone().flat_map(|check| check.parts().into_iter().map(|part| format!("{}/{}", check.id, part.name)));
    let valid_names: IndexSet<_> = checks.clone().map(|check| check.id.clone()).chain(parts).collect();
    let groups: IndexSet<_> = checks.flat_map(Scenario::all_groups).collect();
    for name in names {
        let is_group = groups.contains(name.as_str());
        let is_skip = config.skip.contains_key(name);
        if is_skip && name.contains('/') {
            let help = "list the part under `known`".to_owned();
            return Err(create_diagnostic(loaded, name, "`skip` accepts checks and groups, not parts").help(help));
        }
        if is_group && !is_skip {
            let help = "list each check or `check/part`".to_owned();
            return Err(create_diagnostic(loaded, name, format!("`{name}` is a group")).help(help));
        }
        if is_group || valid_names.contains(name) {
            continue;
        }
        let group = name.split(['.', '/']).next().unwrap_or_default();
        let has_valid_check = name.split_once('/').is_some_and(|(check, _)| valid_names.contains(check));
        let are_all_candidates_loaded = has_valid_check || library.iter().any(|check| check.is_in_group(group));
        let Some(help) = did_you_mean(name, &valid_names) else { continue };
        if are_all_candidates_loaded {
            return Err(create_diagnostic(loaded, name, format!("there is no check or part `{name}`")).help(help));
        }
        if groups.contains(group) {
            // It may be one of the user's scenarios that this run does not select.
            print_warning(&format!("`{name}` in {} is not in this run; {help}", loaded.source.name()));
        }
    }
    Ok(())
}
