//! A real agent in place of the peer, and which checks can run with one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::process::Command;
use understudy_artifacts::{EventKind, Events};
use understudy_peer::{AgentProcess, ProxyConfig};
use understudy_scenarios::{PageStep, Scenario, StepKind};

use crate::app::ProcessGroup;

/// Why `--agent` or `--agent-cwd` is unusable.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum RealAgentError {
    #[error("a quote in the agent's command is not closed")]
    UnclosedQuote,
    #[error("the agent's command is empty")]
    EmptyCommand,
    #[error("cannot find the agent's program `{0}`")]
    ProgramNotFound(String),
    #[error("{0} is not a directory")]
    NotADirectory(PathBuf),
}

/// An ACP agent that communicates on standard input and output.
#[derive(Clone, Debug)]
pub struct RealAgent {
    program: PathBuf,
    arguments: Vec<PathBuf>,
    working_directory: Option<PathBuf>,
}

impl RealAgent {
    /// Resolves `command`, which is quoted as in a shell. The agent runs in `working_directory`, or else in `SCRATCH`.
    pub fn new(command: &str, working_directory: Option<&Path>) -> Result<Self, RealAgentError> {
        let words = shlex::split(command).ok_or(RealAgentError::UnclosedQuote)?;
        let (program, arguments) = words.split_first().ok_or(RealAgentError::EmptyCommand)?;
        let program_path = which::which(program).ok().and_then(|path| std::path::absolute(path).ok());
        // The agent starts in another directory, where `node agent.js` would not find its script.
        let resolve_argument = |word: &String| {
            let path = std::path::absolute(word).ok().filter(|path| path.is_file() && word.contains(['.', '/']));
            path.unwrap_or_else(|| word.into())
        };
        let resolve_directory = |path: &Path| {
            path.canonicalize()
                .ok()
                .filter(|it| it.is_dir())
                .ok_or_else(|| RealAgentError::NotADirectory(path.to_owned()))
        };
        Ok(Self {
            program: program_path.ok_or_else(|| RealAgentError::ProgramNotFound(program.clone()))?,
            arguments: arguments.iter().map(resolve_argument).collect(),
            working_directory: working_directory.map(resolve_directory).transpose()?,
        })
    }

    /// The checks to run with a real agent: `selected`, preceded by `live.turn` if none of them is for one.
    pub fn select_checks(selected: &[Scenario]) -> Vec<Scenario> {
        let parse_default = || Scenario::parse("live.turn", include_str!("turn.yaml")).expect("a test runs it");
        (!selected.iter().any(is_live)).then(parse_default).into_iter().chain(selected.iter().cloned()).collect()
    }

    /// Whether `scenario` can run with `agent`, or with the peer if that is `None`.
    pub fn can_run(agent: Option<&Self>, scenario: &Scenario) -> bool {
        get_agent_mismatch(scenario, agent).is_none()
    }

    pub(crate) fn create_proxy(&self, scratch_directory: &Path, events: Events) -> ProxyConfig {
        let agent = self.clone();
        let session_directory = self.working_directory.clone().unwrap_or_else(|| scratch_directory.to_owned());
        let process_directory = session_directory.clone();
        let sink = Arc::new(move |line: &str| events.emit(EventKind::AppOutput { text: format!("agent: {line}") }));
        let start = move || {
            let mut command = Command::new(&agent.program);
            command.args(&agent.arguments).current_dir(&process_directory).env("PWD", &process_directory);
            let (input, output, processes) = ProcessGroup::spawn_piped(command, sink.clone())?;
            Ok::<AgentProcess, _>((input, output, Box::new(processes)))
        };
        ProxyConfig { start: Arc::new(start), directory: session_directory }
    }
}

fn is_live(scenario: &Scenario) -> bool {
    scenario.reachable_steps().iter().any(|step| matches!(step.kind, StepKind::Page(PageStep::Attend(_))))
}

/// Why `scenario` cannot run with `agent`, or with the peer if that is `None`.
pub(crate) fn get_agent_mismatch(scenario: &Scenario, agent: Option<&RealAgent>) -> Option<&'static str> {
    let sends_frames = |kind: &StepKind| matches!(kind, StepKind::Agent(step) if !step.is_assertion());
    let is_scripted = scenario.reachable_steps().iter().any(|step| sends_frames(&step.kind));
    let needs_real_agent = is_live(scenario) && !is_scripted;
    match (agent, needs_real_agent) {
        (Some(_), true) | (None, false) => None,
        (Some(_), false) => Some("it needs a script, and the agent is a real one"),
        (None, true) => Some("it needs a real agent; name one with --agent"),
    }
}
