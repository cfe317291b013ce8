//! The app in `tests/apps/chat`, and minimal scenarios for it.

use std::net::TcpListener;
use std::process::Command;

use crate::support::{Project, ROOT, RunningCommand, UNDERSTUDY, wait_until};

/// One turn, which any working chat passes.
pub const PASSING_SCENARIO: &str = "steps: [send: Hello, say: 'Hello {{reply}}.', see: '{{reply}}', end]";
/// One turn that any working chat fails.
pub const FAILING_SCENARIO: &str =
    "steps: [send: Hello, say: 'Hello {{reply}}.', see: '{{reply}}', not_see: '{{reply}}']";

/// The shell command that starts the app.
pub fn format_start_command() -> String {
    format!("exec node {}", shlex::try_quote(&format!("{ROOT}/tests/apps/chat/server.js")).unwrap())
}

/// A valid configuration. Its last key is `app.env`, so callers can append variables.
pub fn create_config() -> String {
    format!(
        "app:\n  start: {}\n  url: http://127.0.0.1:${{PORT}}/\n  env:\n    AGENT_COMMAND: '\"${{AGENT}}\"'\n",
        format_start_command()
    )
}

/// A project with `config` and `hello.yaml`.
pub fn create_project(config: &str) -> Project {
    let project = Project::with_config(config);
    project.write("hello.yaml", PASSING_SCENARIO);
    project
}

/// The agent command that connects to the run at `url`, or to the published run if `url` is empty.
pub fn format_connect_command(url: &str) -> String {
    format!("{} peer --connect {url}", shlex::try_quote(UNDERSTUDY).unwrap())
}

/// Returns a currently unused port below the ephemeral range.
pub fn find_free_port() -> u16 {
    let mut ports = std::iter::repeat_with(|| fastrand::u16(7000..10_000));
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

/// Starts the app independently of any run, and returns its process and URL.
pub fn start_external(project: &Project, variables: &[(&str, &str)]) -> (RunningCommand, String) {
    let mut command = Command::new("sh");
    command
        .args(["-c", &format_start_command()])
        .env_remove("PORT")
        .env_remove("AGENT_URL")
        .env("HOME", project.path(""));
    let app = project.start(command.envs(variables.iter().copied()));
    let parse_url = |output: String| Some(output.split_once("Serving ")?.1.split_once('\n')?.0.to_owned());
    let url = wait_until("the app's URL", || parse_url(app.output()));
    (app, url)
}
