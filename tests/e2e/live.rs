//! `--agent`: a real agent behind the panel. Tests that need no specific agent use `understudy peer`.

use crate::support::{CommandOutput, Project, ROOT, UNDERSTUDY};

const PARTS: [&str; 5] = ["ended", "text", "markdown", "tools", "clean"];
const AGENT_SCRIPT: &str = r###"
steps:
  - tool: { id: look, title: Inspect orchard.csv, status: completed }
  - say: { text: "## Harvest report\n\nThe apples are **ready for picking** in the café garden.", every: 20ms }
"###;

/// A project for the panel with `fault`, or with no fault if it is empty. A fault shortens `timeout`.
fn create_panel_project(fault: &str) -> Project {
    match fault {
        "" => Project::for_panel("", "timeout: 30s"),
        _ => Project::for_panel(&format!("--fault {fault}"), "timeout: 3s"),
    }
}

fn run_live(project: &Project, script: &str, selection: &str) -> CommandOutput {
    project.write("agent.yaml", script);
    let agent = format!("'{UNDERSTUDY}' peer agent.yaml --log '{}'", project.path("received.jsonl").display());
    project.run(&format!("run {selection} --agent \"{agent}\""))
}

#[track_caller]
fn assert_all_pass(result: &CommandOutput, check: &str) {
    let verdicts = result.read_verdicts();
    assert_eq!(PARTS.map(|part| verdicts[&format!("{check}/{part}")].as_str()), ["pass"; 5], "{}", result.output);
}

#[test]
fn opencode_runs_live_is_recorded_and_replays() {
    let project = create_panel_project("");
    let (home, recorded) = (project.path("home"), project.path("recorded.yaml"));
    std::fs::create_dir(&home).unwrap();
    let opencode = format!("node '{ROOT}/tests/agents/opencode.js' '{}'", home.display());
    let agent = format!("'{UNDERSTUDY}' record --out '{}' -- {opencode}", recorded.display());
    let result = project.run(&format!("run '{ROOT}/examples/scenarios/live.yaml' --agent \"{agent}\"")).expect(0, &[]);
    assert_all_pass(&result, "live.ledger");
    assert!(result.read_record()["timing"]["chunk_to_paint_ms"]["n"].as_u64().unwrap() > 0);
    for width in [1440, 390] {
        assert!(
            result.read_record()["checks"][0]["evidence"].to_string().contains(&format!("conversation-{width}.png"))
        );
    }

    project.run(&format!("import '{}' --out imported.yaml", result.get_record_directory().display())).expect(0, &[]);
    let replayed = project.run("run recorded.yaml imported.yaml").expect(0, &[]);
    for check in ["recorded", "imported"] {
        assert_all_pass(&replayed, check);
        let scenario = project.read(&format!("{check}.yaml"));
        assert!(scenario.contains("choose: Allow once") && scenario.contains("touch harvest.txt"), "{scenario}");
        assert!(!scenario.contains(std::env::temp_dir().to_str().unwrap()), "{scenario}");
    }
}

#[test]
fn imported_decisions_replay_in_the_panel() {
    let project = create_panel_project("");
    project
        .run(&format!("import '{ROOT}/tests/agents/fixtures/codex-decisions.jsonl' --out codex.yaml"))
        .expect(0, &[]);
    assert_eq!(project.run("run codex.yaml").expect(0, &[]).read_verdicts()["codex/tools"], "pass");
}

#[test]
fn only_requests_that_match_allow_are_approved() {
    let project = create_panel_project("");
    project.write("policy.yaml", "steps: [send: Go, attend: { allow: [read, Run make] }]");
    let format_request = |id, kind, title| {
        format!("  - permission: {{ tool: {{ id: {id}, kind: {kind}, title: {title} }} }}\n  - answered\n")
    };
    let requests = [
        format_request("a", "read", "Open it"),
        format_request("b", "execute", "read"),
        format_request("c", "execute", "Run make"),
        format_request("d", "execute", "Run make clean"),
    ];
    let script = format!(
        "{AGENT_SCRIPT}{}  - question: {{ message: Which one, fields: {{ name: {{}} }} }}\n  - answered\n",
        requests.concat()
    );
    let result = run_live(&project, &script, "policy.yaml stream.grows").expect(0, &["it needs a script"]);
    assert_all_pass(&result, "policy");
    let agent_log = project.read("received.jsonl");
    let answers = agent_log.lines().filter(|line| line.contains("selected")).map(|line| line.contains("allow_once"));
    assert_eq!(Vec::from_iter(answers), [true, false, true, false]);
    assert!(agent_log.contains(r#""action":"decline""#));
    // The panel sends the project directory as `cwd`, which must not reach the agent.
    assert!(agent_log.contains("session/new") && !agent_log.contains("mon été"), "{agent_log}");
    project.run("run policy.yaml").expect(3, &["it needs a real agent"]);
}

#[test]
fn an_option_id_that_was_not_offered_never_reaches_the_agent() {
    let project = create_panel_project("invents-option-id");
    let script = "steps: [permission: { tool: { id: a, title: Wipe it }, options: [{ id: approved, name: Allow, kind: allow_once }, \
                  { id: no, name: Reject, kind: reject_once }] }, answered]";
    run_live(&project, script, "stream.grows").expect(1, &["the agent was given no approval"]);
    let agent_log = project.read("received.jsonl");
    assert!(agent_log.contains(r#""outcome":"cancelled""#) && !agent_log.contains("selected"), "{agent_log}");
}

#[test]
fn each_expectation_catches_a_fault() {
    let faults = ["misses-the-end", "mojibake", "unstyled-markdown", "needs-text-first", "throws-at-turn-end"];
    for (part, fault) in PARTS.into_iter().zip(faults) {
        let result = run_live(&create_panel_project(fault), AGENT_SCRIPT, "stream.grows");
        assert_eq!(result.read_verdicts()[&format!("live.turn/{part}")], "fail", "{fault}: {}", result.output);
    }
}

#[test]
fn an_agent_exit_is_an_error_and_not_a_failure() {
    let project = create_panel_project("");
    run_live(&project, "steps: [say: Halfway, exit: 1]", "live.turn").expect(3, &["the agent or its connection ended"]);
    project.run("run --agent no-such-agent").expect(2, &["cannot find the agent's program"]);
}
