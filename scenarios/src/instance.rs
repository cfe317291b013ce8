//! Expands a scenario into an instance for one run.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::agent::Setup;
use crate::template::{SESSION_VARIABLES, Scope, TemplateRenderer, format_session_placeholder};
use crate::{Diagnostic, Flow, Nonce, SavedSession, Scenario, Step, StepKind, Use, did_you_mean};

const MAX_STEPS: usize = 100_000;
/// Limits memory use by non-string values, which the limit on text does not count.
const MAX_VALUES: usize = 4_000_000;
const MAX_NESTING: usize = 32;

/// The template variables whose values do not depend on a session.
#[derive(Clone, Debug)]
pub struct Variables {
    /// `{{SCRATCH}}`: a directory that the client may write to.
    pub scratch: String,
    /// `{{LISTENER}}`: the URL of an HTTP server that records the requests that it receives.
    pub listener: String,
}

impl Default for Variables {
    /// A nonexistent directory and an unresolvable URL.
    fn default() -> Self {
        Self { scratch: "/nonexistent/scratch".to_owned(), listener: "http://listener.invalid".to_owned() }
    }
}

/// A scenario with its markers and variables substituted, and `repeat` and `use` expanded.
#[derive(Clone, Debug)]
pub struct Instance {
    /// What makes this instance's markers unique.
    pub nonce: Nonce,
    /// The variables that were substituted.
    pub variables: Variables,
    /// Whether it needs a dedicated agent connection.
    pub fresh: bool,
    /// The agent's handshake and initial session state.
    pub agent: Setup,
    /// The agent's saved sessions.
    pub history: Vec<SavedSession>,
    /// The expanded steps, in order.
    pub steps: Vec<Step>,
}

/// Implements [`Scenario::instantiate`].
pub(crate) fn expand_scenario(scenario: &Scenario, variables: &Variables) -> Result<Instance, Diagnostic> {
    let nonce = Nonce::random()?;
    let renderer = TemplateRenderer { nonce: &nonce, variables, byte_count: 0 };
    let mut expander = Expander { scenario, renderer, step_count: 0, value_count: 0, depth: 0 };
    let root_scope = Scope::default();
    let agent =
        expander.substitute(&scenario.agent, root_scope).map_err(|error| scenario.attach_span(error, "agent:"))?;
    let mut history = Vec::new();
    for saved in &scenario.history {
        let (id, title) = expander.substitute(&(saved.id.clone(), saved.title.clone()), root_scope)?;
        let steps = expander.expand_steps(&saved.steps, root_scope)?;
        history.push(SavedSession { id, title, current: saved.current, steps });
    }
    let steps = expander.expand_steps(&scenario.steps, root_scope)?;
    Ok(Instance { nonce, variables: variables.clone(), fresh: scenario.fresh, agent, history, steps })
}

/// Implements [`Nonce::bind`].
pub(crate) fn bind_session_variables<'a, T>(
    nonce: &Nonce,
    step: &'a T,
    cwd: &str,
    session_id: &str,
) -> Result<Cow<'a, T>, Diagnostic>
where
    T: Clone + Serialize + DeserializeOwned,
{
    let [cwd_placeholder, session_placeholder] = SESSION_VARIABLES.map(|name| format_session_placeholder(name, nonce));
    // `{{CWD}}/file` must not start with two slashes when `cwd` is `/`.
    let prefix_placeholder = format!("{cwd_placeholder}/");
    let prefix = format!("{}/", cwd.trim_end_matches('/'));
    map_strings(step, &serde_json::to_value(step).map_err(convert_json_error)?, &mut |text| {
        Ok(text
            .replace(&prefix_placeholder, &prefix)
            .replace(&cwd_placeholder, cwd)
            .replace(&session_placeholder, session_id))
    })
}

struct Expander<'a> {
    scenario: &'a Scenario,
    renderer: TemplateRenderer<'a>,
    step_count: usize,
    value_count: usize,
    depth: usize,
}

impl Expander<'_> {
    fn expand_steps(&mut self, steps: &[Step], scope: Scope<'_>) -> Result<Vec<Step>, Diagnostic> {
        let mut expanded = Vec::with_capacity(steps.len());
        self.depth += 1;
        for step in steps {
            self.expand_step(step, scope, &mut expanded)?;
        }
        self.depth -= 1;
        Ok(expanded)
    }

    fn expand_step(&mut self, step: &Step, scope: Scope<'_>, expanded: &mut Vec<Step>) -> Result<(), Diagnostic> {
        let attach_step_span = |error| step.attach_span(error, "");
        self.count_step().map_err(attach_step_span)?;
        match &step.kind {
            StepKind::Flow(Flow::Repeat(repeat)) => {
                if repeat.times > MAX_STEPS {
                    return Err(attach_step_span(step_limit_error()));
                }
                for iteration in (1..=repeat.times).take_while(|_| !repeat.steps.is_empty()) {
                    expanded.extend(self.expand_steps(&repeat.steps, Scope { iteration: Some(iteration), ..scope })?);
                }
            }
            StepKind::Flow(Flow::Use(call)) => expanded.extend(self.expand_fragment(step, call, scope)?),
            StepKind::Flow(flow) => {
                // Expand nested steps separately, so that they keep their source locations and are substituted only
                // once.
                let mut flow = flow.clone();
                let bodies: Vec<_> = flow.bodies_mut().into_iter().map(std::mem::take).collect();
                let mut flow = self.substitute(&flow, scope).map_err(attach_step_span)?;
                for (slot, body) in flow.bodies_mut().into_iter().zip(bodies) {
                    *slot = self.expand_steps(&body, scope)?;
                }
                expanded.push(step.with_kind(StepKind::Flow(flow)));
            }
            kind => expanded.push(step.with_kind(self.substitute(kind, scope).map_err(attach_step_span)?)),
        }
        Ok(())
    }

    fn expand_fragment(&mut self, step: &Step, call: &Use, scope: Scope<'_>) -> Result<Vec<Step>, Diagnostic> {
        let (scenario, name) = (self.scenario, &call.fragment);
        let fragment = scenario.find_fragment(name).ok_or_else(|| {
            let known = scenario.fragments.keys().chain(scenario.included.keys());
            let help = did_you_mean(name, known.chain(crate::library::get_builtin_fragments().keys()));
            step.attach_span(Diagnostic::new(format!("unknown fragment `{name}`")).help(help), name)
        })?;
        if let Some(unknown_key) = call.with.keys().find(|key| !fragment.params.contains_key(*key)) {
            let error = Diagnostic::new(format!("`{name}` has no parameter `{unknown_key}`"));
            return Err(step.attach_span(error.help(did_you_mean(unknown_key, fragment.params.keys())), unknown_key));
        }
        let mut arguments = IndexMap::new();
        for (parameter, default) in &fragment.params {
            let text = call.with.get(parameter).or(default.as_ref());
            let text = text.ok_or_else(|| Diagnostic::new(format!("`{name}` needs `with: {{ {parameter}: … }}`")));
            let text = text.and_then(|text| self.substitute(text, scope));
            arguments.insert(parameter.clone(), text.map_err(|error| step.attach_span(error, name))?);
        }
        self.expand_steps(&fragment.steps, Scope { arguments: Some(&arguments), ..scope })
    }

    fn count_step(&mut self) -> Result<(), Diagnostic> {
        self.step_count += 1;
        if self.depth > MAX_NESTING {
            let error = Diagnostic::new(format!("steps are nested more than {MAX_NESTING} levels deep"));
            return Err(error.help("does a fragment use itself?".to_owned()));
        }
        if self.step_count > MAX_STEPS { Err(step_limit_error()) } else { Ok(()) }
    }

    fn substitute<T: Clone + Serialize + DeserializeOwned>(
        &mut self,
        value: &T,
        scope: Scope<'_>,
    ) -> Result<T, Diagnostic> {
        let serialized = serde_json::to_value(value).map_err(convert_json_error)?;
        self.value_count += count_values(&serialized);
        if self.value_count > MAX_VALUES {
            return Err(Diagnostic::new(format!("the scenario expands to more than {MAX_VALUES} values")));
        }
        let substituted = map_strings(value, &serialized, &mut |text| {
            self.renderer.count_bytes(text.len() + 1)?;
            self.renderer.render(text, scope)
        });
        substituted.map(Cow::into_owned)
    }
}

fn step_limit_error() -> Diagnostic {
    Diagnostic::new(format!("the scenario expands to more than {MAX_STEPS} steps"))
}

type StringMapper<'a> = dyn FnMut(&str) -> Result<String, Diagnostic> + 'a;

fn convert_json_error(error: serde_json::Error) -> Diagnostic {
    Diagnostic::new(format!("the step is invalid after template substitution: {error}"))
}

fn count_values(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count_values).sum(),
        Value::Object(fields) => fields.values().map(count_values).sum(),
        _ => 0,
    }
}

/// Applies `mapper` to every string in `value`, by way of its JSON form `serialized`.
fn map_strings<'a, T>(value: &'a T, serialized: &Value, mapper: &mut StringMapper<'_>) -> Result<Cow<'a, T>, Diagnostic>
where
    T: Clone + DeserializeOwned,
{
    let mapped = map_json_strings(serialized, mapper)?;
    if mapped == *serialized {
        Ok(Cow::Borrowed(value))
    } else {
        serde_json::from_value(mapped).map(Cow::Owned).map_err(convert_json_error)
    }
}

fn map_json_strings(value: &Value, mapper: &mut StringMapper<'_>) -> Result<Value, Diagnostic> {
    match value {
        Value::String(text) => mapper(text).map(Value::String),
        Value::Array(items) => items.iter().map(|item| map_json_strings(item, mapper)).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, item)| Ok((mapper(key)?, map_json_strings(item, mapper)?))).collect()
        }
        other => Ok(other.clone()),
    }
}
