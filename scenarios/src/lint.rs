//! Semantic validation: the errors that parsing does not detect, such as unresolved references between steps.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use crate::agent::{Content, OUTCOMES, Say, Tool};
use crate::scenario::is_id_character;
use crate::{AgentStep, Diagnostic, Flow, PageStep, Scenario, Step, StepKind, Variables, did_you_mean};

const MAX_ERRORS: usize = 20;

/// Implements [`Scenario::lint`].
pub(crate) fn lint_scenario(scenario: &Scenario) -> Vec<Diagnostic> {
    find_errors(scenario)
        .into_iter()
        .map(|error| scenario.file.iter().fold(error, Diagnostic::note_including_file))
        .collect()
}

fn find_errors(scenario: &Scenario) -> Vec<Diagnostic> {
    if !scenario.id.chars().all(is_id_character) || scenario.id.starts_with('.') {
        let error =
            Diagnostic::new("`id` may contain only letters, digits, `.`, `_` and `-`, and must not start with `.`");
        return vec![scenario.attach_span(error, &scenario.id)];
    }
    if scenario.steps.is_empty() && scenario.fragments.is_empty() {
        return vec![scenario.attach_span(Diagnostic::new("the scenario has no `steps`"), "steps")];
    }
    let instance = match scenario.instantiate(&Variables::default()) {
        Ok(instance) => instance,
        Err(error) => return vec![error],
    };
    let (mut errors, mut reported_locations) = (Vec::new(), HashSet::new());
    let history = instance.history.iter().map(|saved| (&saved.steps, true));
    for (steps, is_saved_session) in history.chain([(&instance.steps, false)]) {
        let mut linter = Linter { is_saved_session, ..Linter::default() };
        Step::walk(steps, &mut |step| {
            if errors.len() < MAX_ERRORS
                && !reported_locations.contains(&step.format_location())
                && let Err((error, word)) = linter.check_step(&step.kind)
            {
                reported_locations.insert(step.format_location());
                errors.push(step.attach_span(error, word));
            }
        });
    }
    errors
}

/// An error is paired with the token to highlight. An empty token highlights the step's key.
type LintResult<'a> = Result<(), (Diagnostic, &'a str)>;

/// The names that the preceding steps have defined, on any branch.
#[derive(Default)]
struct Linter<'a> {
    is_saved_session: bool,
    tools: IndexSet<&'a str>,
    subagents: IndexSet<&'a str>,
    looks: IndexSet<&'a str>,
    parts: IndexSet<&'a str>,
    /// The valid answers for each named request. The empty name maps to those of all requests.
    requests: IndexMap<&'a str, IndexSet<&'a str>>,
}

impl<'a> Linter<'a> {
    fn check_step(&mut self, kind: &'a StepKind) -> LintResult<'a> {
        let is_update = matches!(kind, StepKind::Agent(step) if step.is_update());
        require(
            !self.is_saved_session || is_update,
            "a `history` entry may contain only updates, such as `user`, `say` and `tool`",
            "",
        )?;
        match kind {
            StepKind::Agent(step) => self.check_agent_step(step),
            StepKind::Page(step) => self.check_page_step(step),
            StepKind::Flow(Flow::Branch(branch)) => {
                require(
                    branch.answer.is_empty() != branch.prompt.is_empty(),
                    "set exactly one of `answer` and `prompt`",
                    "",
                )?;
                branch.answer.keys().try_for_each(|word| self.check_answer(branch.request.as_deref(), word))
            }
            StepKind::Flow(Flow::Either(alternatives)) => {
                require(alternatives.len() > 1, "`either` needs at least two step lists", "")
            }
            StepKind::Flow(Flow::Parity(row)) => row.validate().map_or(Ok(()), |error| require(false, error, "")),
            StepKind::Flow(Flow::Part(part)) => {
                self.parts.insert(&part.name);
                let is_valid_name = !part.name.is_empty() && part.name.chars().all(is_id_character);
                require(is_valid_name, "a part's `name` may contain only letters, digits, `.`, `_` and `-`", &part.name)
            }
            _ => Ok(()),
        }
    }

    fn check_page_step(&mut self, step: &'a PageStep) -> LintResult<'a> {
        if let Some((message, word)) = step.validate() {
            return Err((Diagnostic::new(message), word));
        }
        match step {
            PageStep::Choose(choose) => self.check_answer(None, &choose.option),
            PageStep::Passed(part) => require_known("part", part, &self.parts),
            PageStep::Not(inner) => self.check_page_step(inner),
            PageStep::Look(look) => {
                look.like
                    .iter()
                    .chain(look.unlike.iter())
                    .try_for_each(|name| require_known("look", name, &self.looks))?;
                self.looks.extend(look.name.as_deref());
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn check_agent_step(&mut self, step: &'a AgentStep) -> LintResult<'a> {
        match step {
            AgentStep::Say(say) | AgentStep::Think(say) | AgentStep::User(say) => check_say(say),
            AgentStep::Tool(tool) => self.check_tool(tool),
            AgentStep::Plan(plan) => require(
                plan.id.is_some() || (plan.markdown.is_none() && !plan.removed),
                "`markdown` and `removed` require an `id`",
                "",
            ),
            AgentStep::Subagent(subagent) => {
                self.subagents.insert(&subagent.id);
                Ok(())
            }
            AgentStep::Permission(permission) => {
                let options = &permission.options.0;
                self.register_request(
                    permission.name.as_ref().unwrap_or(&permission.tool.id),
                    options.iter().flat_map(|option| option.get_aliases()),
                );
                let ids: HashSet<_> = options.iter().map(|option| &option.id).collect();
                require(ids.len() == options.len(), "two options have the same id", "options")?;
                self.check_tool(&permission.tool)
            }
            AgentStep::Question(question) => {
                self.register_request(question.name.as_deref().unwrap_or_default(), []);
                require(
                    question.url.is_none() || question.fields.is_empty(),
                    "`fields` and `url` are mutually exclusive",
                    "url",
                )?;
                let lacks_options = question.fields.values().any(|field| field.multiple && field.options.is_empty());
                require(!lacks_options, "`multiple` needs `options`", "multiple")?;
                let mut formats = question.fields.values().filter_map(|field| field.format.as_deref());
                formats.try_for_each(|format| {
                    require_known("format", format, &["email", "uri", "date", "date-time"].into())
                })?;
                question.tool.iter().try_for_each(|id| require_known("tool", id, &self.tools))
            }
            AgentStep::Request(call) => {
                self.register_request(call.name.as_ref().unwrap_or(&call.method), []);
                Ok(())
            }
            AgentStep::Terminal(terminal) => {
                terminal.tool.iter().try_for_each(|id| require_known("tool", id, &self.tools))
            }
            AgentStep::Answered(answered) => {
                self.check_request(answered.request.as_deref())?;
                answered.with.iter().try_for_each(|word| self.check_answer(answered.request.as_deref(), word))
            }
            AgentStep::Unanswered(unanswered) => self.check_request(unanswered.request.as_deref()),
            AgentStep::Withdraw(which) | AgentStep::Visited(which) => self.check_request(which.request.as_deref()),
            _ => Ok(()),
        }
    }

    fn check_tool(&mut self, tool: &'a Tool) -> LintResult<'a> {
        if tool.title.is_some() || tool.update {
            self.tools.insert(&tool.id);
        }
        if !self.tools.contains(tool.id.as_str()) {
            let help = did_you_mean(&tool.id, &self.tools).unwrap_or_else(|| "a new call needs a `title`".to_owned());
            return Err((Diagnostic::new(format!("unknown tool `{}`", tool.id)).help(help), &tool.id));
        }
        tool.contents().try_for_each(|content| match content {
            Content::Subagent(id) => require_known("subagent", id, &self.subagents),
            _ => Ok(()),
        })
    }

    fn register_request(&mut self, name: &'a str, offered: impl IntoIterator<Item = &'a str> + Clone) {
        for name in ["", name] {
            self.requests.entry(name).or_default().extend(offered.clone().into_iter().chain(OUTCOMES));
        }
    }

    fn check_request(&self, name: Option<&'a str>) -> LintResult<'a> {
        require(!self.requests.is_empty(), "no request has been made before this step", "")?;
        match name {
            Some(name) if !self.requests.contains_key(name) => {
                require_known("request", name, &self.requests.keys().copied().collect())
            }
            _ => Ok(()),
        }
    }

    fn check_answer(&self, request: Option<&'a str>, word: &'a str) -> LintResult<'a> {
        self.check_request(request)?;
        match self.requests.get(request.unwrap_or_default()) {
            Some(offered) if !offered.contains(word) => {
                let error = Diagnostic::new(format!("the answer `{word}` was never offered"));
                Err((error.help(did_you_mean(word, offered)), word))
            }
            _ => Ok(()),
        }
    }
}

fn check_say(say: &Say) -> LintResult<'_> {
    require(say.text.is_some() || !say.chunks.is_empty(), "`text` or `chunks` is required", "")?;
    let pacing_options = [say.every.is_some(), say.rate.is_some(), !say.at.is_empty()];
    require(
        pacing_options.into_iter().filter(|is_set| *is_set).count() < 2,
        "set at most one of `every`, `rate` and `at`",
        "",
    )?;
    require(say.rate.is_none_or(|rate| rate >= 0.001), "`rate` must be at least 0.001 chunks per second", "rate")?;
    require(
        say.at.is_empty() || say.at.len() == say.iter_chunks().count(),
        "`at` needs one offset for each chunk",
        "at:",
    )?;
    let has_tool_only_content =
        say.chunks.iter().any(|chunk| matches!(chunk.0, Content::Diff(_) | Content::Subagent(_)));
    require(!has_tool_only_content, "`diff` and `subagent` are valid only in a tool's `content`", "chunks")
}

fn require<'a>(condition: bool, message: &str, word: &'a str) -> LintResult<'a> {
    if condition { Ok(()) } else { Err((Diagnostic::new(message), word)) }
}

fn require_known<'a>(category: &str, word: &'a str, known: &IndexSet<&str>) -> LintResult<'a> {
    if known.contains(word) {
        return Ok(());
    }
    Err((Diagnostic::new(format!("unknown {category} `{word}`")).help(did_you_mean(word, known)), word))
}
