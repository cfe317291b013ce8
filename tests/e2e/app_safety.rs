//! A run leaves the app's data and settings as it found them.

use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{Project, ROOT, RunningCommand, wait_until};
use crate::test_app::PASSING_SCENARIO;

const DRAFT: &str = "An unsent thought\non two lines";

/// The app in `tests/apps/stateful`, running before the run starts.
struct StatefulApp {
    project: Project,
    server: RunningCommand,
}

impl StatefulApp {
    fn start(query: &str, draft: &str) -> Self {
        let project = Project::empty();
        let mut command = Command::new("node");
        let server = project.start(command.arg(format!("{ROOT}/tests/apps/stateful/server.js")).env("DRAFT", draft));
        let parse_url = |output: String| Some(output.split_once("Serving ")?.1.split_once('\n')?.0.to_owned());
        let url = wait_until("the app's URL", || parse_url(server.output()));
        project.write("understudy.yaml", format!("app:\n  url: {url}/?{query}&agent=${{AGENT_URL}}\n"));
        project.write("hello.yaml", PASSING_SCENARIO);
        Self { project, server }
    }

    fn get_logged(&self, prefix: &str) -> Vec<String> {
        self.server.output().lines().filter_map(|line| line.strip_prefix(prefix)).map(str::to_owned).collect()
    }

    /// Each state that the server has had since its start, oldest first.
    fn get_states(&self) -> Vec<Value> {
        self.get_logged("State ").iter().map(|state| serde_json::from_str(state).unwrap()).collect()
    }

    #[track_caller]
    fn assert_restored(&self, draft: &str) {
        let expected = json!({ "draft": draft, "autoApprove": "false", "mode": "ask" });
        assert_eq!(self.get_states().last(), Some(&expected));
    }
}

#[test]
fn the_search_behind_disclosures_triggers_no_action() {
    for buttons in ["english", "german"] {
        let app = StatefulApp::start(&format!("buttons={buttons}"), "");
        let result = app.project.run("run tools.diff tools.output page.clean");
        assert_eq!(Vec::from_iter(result.read_verdicts().values()), ["pass", "fail", "fail"], "{}", result.output);
        assert_eq!(app.get_logged("Action "), [""; 0], "{buttons}");
        assert_eq!(result.output.contains("sends data"), buttons == "german", "{}", result.output);
    }
}

#[test]
fn a_disclosure_is_found_among_buttons_that_act() {
    for query in ["disclosure=plain&buttons=german", "disclosure=nested"] {
        let app = StatefulApp::start(query, "");
        app.project.run("run tools.output page.clean").expect(0, &["2 of 2"]);
        assert_eq!(app.get_logged("Action "), [""; 0], "{query}");
    }
}

#[test]
fn keyboard_navigation_changes_no_mode() {
    for key in ["Shift-Tab", "Tab"] {
        let app = StatefulApp::start(&format!("cycle={key}"), "");
        let steps = "[send: Go, permission: { tool: { id: a, title: 'Run {{command}}' } }, \
                     choose: { option: allow_once, keyboard: true }, answered: allow_once, end, \
                     script: \"document.querySelector('#mode').textContent === 'ask'\"]";
        app.project.write("keyboard.yaml", format!("steps: {steps}"));
        app.project.run("run a11y.keyboard keyboard.yaml").expect(0, &["2 of 2"]);
        assert!(app.get_states().iter().all(|state| state["mode"] == "ask"), "{key}: {:?}", app.get_states());
    }
}

#[test]
fn a_setting_is_restored_after_a_failure() {
    let app = StatefulApp::start("", "");
    app.project.write("understudy.yaml", app.project.read("understudy.yaml") + "timeout: 3s\n");
    app.project.run("run permission.auto").expect(1, &[]);
    assert!(app.get_states().iter().any(|state| state["autoApprove"] == "true"));
    app.assert_restored("");
}

#[test]
fn a_setting_that_cannot_be_restored_is_reported() {
    let app = StatefulApp::start("once", "");
    app.project.write("toggle.yaml", PASSING_SCENARIO.replace("[", "[click: Auto approve, "));
    app.project.run("run toggle.yaml").expect(0, &["could not restore the setting", "Auto approve"]);
}

#[test]
fn the_draft_is_restored_and_never_sent() {
    let app = StatefulApp::start("", DRAFT);
    let result = app.project.run("run hello.yaml a11y.keyboard composer.ime");
    assert!(
        !std::fs::read_to_string(result.get_record_directory().join("peer.jsonl")).unwrap().contains("unsent thought")
    );
    app.assert_restored(DRAFT);
}

#[test]
fn a_draft_that_a_check_typed_is_removed() {
    let app = StatefulApp::start("", "");
    app.project.write("typing.yaml", PASSING_SCENARIO.replace("end]", "end, type: Left behind, pause: 1s]"));
    app.project.run("run typing.yaml").expect(0, &[]);
    assert!(app.get_states().iter().any(|state| state["draft"] == "Left behind"));
    app.assert_restored("");
}

#[test]
fn a_draft_that_the_check_did_not_type_is_kept() {
    let app = StatefulApp::start("late", DRAFT);
    let steps = "end, script: \"document.querySelector('textarea').value !== ''\"]";
    app.project.write("late.yaml", PASSING_SCENARIO.replace("end]", steps));
    app.project.run("run late.yaml").expect(0, &[]);
    app.assert_restored(DRAFT);
}

#[test]
fn a_setting_is_restored_after_a_failure_while_offline() {
    let app = StatefulApp::start("", "");
    let steps = "end, click: { ui: auto_approve }, offline: true, not: { present: { ui: composer } }]";
    app.project.write("offline.yaml", PASSING_SCENARIO.replace("end]", steps));
    app.project.run("run offline.yaml").expect(1, &[]);
    assert!(app.get_states().iter().any(|state| state["autoApprove"] == "true"));
    app.assert_restored("");
}

#[test]
fn a_page_error_after_a_blocked_write_still_counts() {
    let app = StatefulApp::start("disclosure=plain&buttons=german", "");
    let steps = "[send: Go, tool: { id: a, title: 'Run {{title}}', status: completed }, end, see: '{{title}}', \
                 either: [[reach: { text: '{{absent}}', near: '{{title}}' }], [see: '{{title}}']], \
                 script: \"setTimeout(() => { throw new Error('Unrelated') })\", pause: 50ms]";
    app.project.write("error.yaml", format!("steps: {steps}"));
    let result = app.project.run("run error.yaml page.clean");
    assert_eq!(result.read_verdicts()["page.clean"], "fail", "{}", result.output);
    assert!(result.output.contains("Unrelated") && !result.output.contains("Failed to fetch"), "{}", result.output);
}

#[test]
fn an_interrupt_restores_the_setting_and_the_draft() {
    let app = StatefulApp::start("", DRAFT);
    app.project.write("long.yaml", "steps: [click: { ui: auto_approve }, send: Go, pause: 10m]");
    let run = app.project.start(&mut app.project.command("run long.yaml"));
    let has_changed = |state: &Value| state["autoApprove"] == "true" && state["draft"] != DRAFT;
    wait_until("both changes", || app.get_states().iter().any(has_changed).then_some(()));
    kill_process(Pid::from_child(&run.child), Signal::INT).unwrap();
    run.finish().expect(130, &[]);
    app.assert_restored(DRAFT);
}

#[test]
fn a_page_that_defines_to_json_on_arrays_is_judged() {
    StatefulApp::start("tojson", "").project.run("run hello.yaml").expect(0, &["1 of 1"]);
}
