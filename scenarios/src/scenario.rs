//! A scenario file.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::agent::Setup;
use crate::syntax::to_yaml;
use crate::{
    AgentStep, Diagnostic, Flow, Fragment, Instance, Need, Part, Short, Source, Step, StepKind, Variables, instance,
    library, lint,
};

record! {
    /// A sequence of agent messages, user actions and assertions on the page.
    Scenario {
        /// The check's public name, such as `deploy.denied`; by default the file's name.
        ?id: String,
        /// A statement of the behaviour that the check verifies.
        ?title: String,
        /// Why the behaviour matters to a user, in one sentence.
        ?why: Option<String>,
        /// The part of the protocol specification that requires the behaviour.
        ?source: Option<String>,
        /// The groups that it belongs to, in addition to the prefix of its id.
        ?groups: Vec<String>,
        /// If true, a failure is reported but does not fail the run.
        ?advice: bool,
        /// Whether it needs a dedicated agent connection. Implied by `agent`, `exit`, `disconnect` and `stall`.
        ?fresh: bool,
        /// The client capabilities that it requires.
        ?needs: Vec<Need>,
        /// The agent's handshake and initial session state.
        ?agent: Setup,
        /// The agent's saved sessions.
        ?history: Vec<SavedSession>,
        /// Files to import fragments from, relative to this file's directory.
        ?include: Vec<String>,
        /// Named step lists that `use` can call.
        ?fragments: IndexMap<String, Short<Fragment>>,
        /// The steps, in order.
        ?steps: Vec<Step>,
        /// The file that it was read from.
        #[serde(skip)]
        file: Option<Source>,
        /// The fragments of the files under `include`.
        #[serde(skip)]
        included: IndexMap<String, Short<Fragment>>,
    }

    /// A conversation that the client can list and load.
    SavedSession {
        /// The session's id; by default a new one.
        ?id: Option<String>,
        /// Its title.
        ?title: Option<String>,
        /// If true, this is the history of the session that receives the first prompt, instead of a separate session.
        ?current: bool,
        /// The updates to replay, such as `user`, `say` and `tool`.
        steps: Vec<Step>,
    }
}

impl Scenario {
    /// Reads a file and its includes. Fails with the first error that [`Scenario::lint`] finds.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        Self::read(path)?.into_validated()
    }

    /// Like [`Scenario::load`], but parses `text`. Diagnostics use `name` as the file name.
    pub fn parse(name: &str, text: &str) -> Result<Self, Diagnostic> {
        Self::from_source(Source::new(name, text))?.resolve_includes()?.into_validated()
    }

    /// Reads a file and its includes, without linting it.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::from_source(Source::read(path)?)?.resolve_includes()
    }

    /// Lists the scenario files at `path`: the file itself, or the `.yaml` and `.yml` files under a directory.
    /// Skips hidden entries, `node_modules` and configuration files.
    pub fn find_files(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        library::find_scenario_files(path)
    }

    /// Returns the scenario's errors in source order, at most one for each unexpanded step.
    pub fn lint(&self) -> Vec<Diagnostic> {
        lint::lint_scenario(self)
    }

    /// Creates an instance with a new nonce.
    pub fn instantiate(&self, variables: &Variables) -> Result<Instance, Diagnostic> {
        instance::expand_scenario(self, variables)
    }

    /// Serializes the scenario to YAML that parses to an equal scenario.
    pub fn to_yaml(&self) -> Result<String, Diagnostic> {
        to_yaml(self)
    }

    /// Whether `name` is one of its groups or the prefix of its id.
    pub fn is_in_group(&self, name: &str) -> bool {
        self.all_groups().any(|group| group == name)
    }

    /// Returns the prefix of its id, followed by its `groups`.
    pub fn all_groups(&self) -> impl Iterator<Item = &str> {
        self.id.split_once('.').map(|(prefix, _)| prefix).into_iter().chain(self.groups.iter().map(String::as_str))
    }

    /// Returns its parts in source order, including those in the fragments that it uses.
    pub fn parts(&self) -> Vec<&Part> {
        let parts = self.reachable_steps().into_iter().filter_map(|step| match &step.kind {
            StepKind::Flow(Flow::Part(part)) => Some(part),
            _ => None,
        });
        parts.collect()
    }

    /// Returns every unexpanded step, including nested steps and those of the fragments that it uses.
    pub fn reachable_steps(&self) -> Vec<&Step> {
        let (mut reachable, mut visited_fragments) = (Vec::new(), std::collections::HashSet::new());
        let mut pending: Vec<&Step> = self.steps.iter().rev().collect();
        while let Some(step) = pending.pop() {
            reachable.push(step);
            match &step.kind {
                StepKind::Flow(Flow::Use(call)) if visited_fragments.insert(&call.fragment) => {
                    pending.extend(
                        self.find_fragment(&call.fragment).into_iter().flat_map(|fragment| fragment.steps.iter().rev()),
                    );
                }
                StepKind::Flow(flow) => pending.extend(flow.bodies().into_iter().flatten().rev()),
                _ => {}
            }
        }
        reachable
    }

    /// Looks up `name` in this file, then in its includes, then in the built-in fragments.
    pub(crate) fn find_fragment(&self, name: &str) -> Option<&Fragment> {
        let local = self.fragments.get(name).or_else(|| self.included.get(name));
        local.or_else(|| library::get_builtin_fragments().get(name)).map(|fragment| &fragment.0)
    }

    pub(crate) fn from_source(source: Source) -> Result<Self, Diagnostic> {
        let mut scenario: Self = source.parse()?;
        if scenario.id.is_empty() {
            let stem = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy();
            scenario.id = stem.replace(|c| !is_id_character(c), "-");
        }
        let fragments = scenario.fragments.values_mut().map(|fragment| &mut fragment.0.steps);
        let history = scenario.history.iter_mut().map(|saved| &mut saved.steps);
        for steps in fragments.chain(history).chain([&mut scenario.steps]) {
            set_source(steps, &source);
        }
        scenario.file = Some(source);
        Ok(scenario)
    }

    /// Includes are one level deep, so they cannot form a cycle.
    pub(crate) fn resolve_includes(mut self) -> Result<Self, Diagnostic> {
        let directory = self.file.as_ref().and_then(|file| Path::new(file.name()).parent()).unwrap_or(Path::new(""));
        for name in &self.include {
            let source = Source::read(&directory.join(name)).map_err(|error| self.attach_span(error, name))?;
            self.included.extend(Self::from_source(source)?.fragments);
        }
        let needs_dedicated_agent = |step: &&Step| {
            matches!(step.kind, StepKind::Agent(AgentStep::Exit(_) | AgentStep::Disconnect | AgentStep::Stall(_)))
        };
        self.fresh |= self.agent != Setup::default() || self.reachable_steps().iter().any(needs_dedicated_agent);
        Ok(self)
    }

    /// Sets the span of `diagnostic` to the first occurrence of `word` in the file.
    pub(crate) fn attach_span(&self, diagnostic: Diagnostic, word: &str) -> Diagnostic {
        let Some(file) = &self.file else { return diagnostic };
        let start = file.text().find(word).unwrap_or(0);
        diagnostic.at(file, start..start + word.len())
    }

    pub(crate) fn into_validated(self) -> Result<Self, Diagnostic> {
        self.lint().into_iter().next().map_or(Ok(self), Err)
    }
}

/// Ids are restricted because they are used as file names and command-line arguments.
pub(crate) fn is_id_character(character: char) -> bool {
    character.is_alphanumeric() || "._-".contains(character)
}

fn set_source(steps: &mut [Step], source: &Source) {
    for step in steps {
        step.source = Some(source.clone());
        if let StepKind::Flow(flow) = &mut step.kind {
            flow.bodies_mut().into_iter().for_each(|body| set_source(body, source));
        }
    }
}
