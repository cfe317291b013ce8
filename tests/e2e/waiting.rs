//! Waiting: a definite failure is reported before `timeout`, and a slow but correct UI passes.

use crate::support::{Project, ROOT};

const TOOL_ROW_SCENARIO: &str =
    "steps: [send: Go, say: 'Hi {{hi}}.', see: '{{hi}}', tool: { id: a, title: 'Run {{row}}' }, see: '{{row}}', end]";

#[test]
fn a_slow_page_passes_with_each_kind_of_deferred_rendering() {
    std::thread::scope(|scope| {
        for pace in ["late", "late-rows", "polled-rows", "batches", "animated"] {
            scope.spawn(move || {
                let project = Project::for_page(&format!("shadow/index.html?pace={pace}"), "");
                project.write("row.yaml", TOOL_ROW_SCENARIO);
                project.run(&format!("run row.yaml plan.follows --label {pace}")).expect(0, &["2 of 2"]);
            });
        }
    });
}

#[test]
fn a_slow_server_may_reject_an_unknown_method_after_later_text_is_rendered() {
    let project = Project::for_panel("", "timeout: 30s");
    let slow_agent_option = format!(r#"--agent "node '{ROOT}/tests/apps/slow-pipe.js' 2500 acp""#);
    project.write("understudy.yaml", project.read("understudy.yaml").replace("--agent acp", &slow_agent_option));
    project.run("run protocol.unknown").expect(0, &["1 of 1"]);
}

#[test]
fn a_failure_is_reported_before_the_timeout() {
    for (fault, check) in [
        ("tool-names-only", "tools.named"),
        ("unstyled-markdown", "markdown.rendered"),
        ("waits-for-the-end", "stream.grows"),
        ("ignores-unknown-requests", "protocol.unknown"),
    ] {
        Project::for_panel(&format!("--fault {fault}"), "timeout: 60m").run(&format!("run {check}")).expect(1, &[]);
    }
}

#[test]
fn a_page_that_does_not_stream_fails_only_the_streaming_check() {
    let project = Project::for_page("shadow/index.html?pace=at-the-end", "");
    let verdicts = project.run("run stream.grows stream.order stream.thought markdown.html").read_verdicts();
    assert_eq!(Vec::from_iter(verdicts.values()), ["pass", "fail", "skip", "skip"], "{verdicts:?}");
}

#[test]
fn a_scenario_that_sends_no_prompt_is_an_error_and_not_a_failure() {
    let project = Project::for_page("shadow/index.html", "timeout: 5s");
    project.write("mute.yaml", "steps: [say: Hello, end]");
    project.run("run mute.yaml").expect(3, &["no step before this one sends any"]);
}
