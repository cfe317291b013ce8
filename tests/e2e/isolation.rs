//! Apps that keep one conversation on the server, whether Understudy starts them or they are already running.

use crate::support::Project;
use crate::test_app;

/// The first three leave state in the app, and the last fails if any of that state is visible.
const CHECKS: [(&str, &str); 4] = [
    ("asks", "steps: [send: Go, permission: { tool: { id: a, title: 'Run {{command}}' } }, see: '{{command}}']"),
    ("dies", "steps: [send: Go, say: 'Bye {{reply}}', see: '{{reply}}', exit: 1, see: The agent has gone]"),
    ("talks", "steps: [send: Go, say: 'Old news {{reply}}', see: '{{reply}}']"),
    ("clean", "steps: [send: Go, say: 'Hi {{reply}}', see: '{{reply}}', not_see: [Old news, has gone, Allow], end]"),
];

fn create_project_with_checks(config: &str) -> Project {
    let project = test_app::create_project(config);
    CHECKS.iter().for_each(|(id, text)| project.write(&format!("{id}.yaml"), text));
    project
}

#[test]
fn stale_content_never_reaches_a_later_check() {
    let project = create_project_with_checks(&(test_app::create_config() + "    ONE_AGENT: true\nbudget: 3s\n"));
    project.write("clean2.yaml", CHECKS[3].1);
    project.run("run asks.yaml hello.yaml dies.yaml clean2.yaml talks.yaml clean.yaml").expect(0, &["6 of 6"]);
    let result =
        project.run("run talks.yaml asks.yaml clean.yaml dies.yaml clean2.yaml --jobs 2").expect(0, &["5 of 5"]);
    assert_eq!(result.read_record()["setup"]["jobs"], 2);
}

#[test]
fn an_external_app_finds_each_run_with_connect_and_no_url() {
    let project = create_project_with_checks("");
    let (_app, url) = test_app::start_external(&project, &[("AGENT_COMMAND", &test_app::format_connect_command(""))]);
    project.write("understudy.yaml", format!("app:\n  url: {url}\n"));
    let run = |arguments| project.start(&mut project.create_isolated_command(arguments)).finish();
    run("run dies.yaml asks.yaml talks.yaml hello.yaml --jobs 2").expect(0, &["one at a time", "4 of 4"]);
    run("doctor").expect(0, &["All is in order"]);
}

#[test]
fn an_agent_that_starts_before_the_run_waits_for_it() {
    let (project, port) = (create_project_with_checks(""), test_app::find_free_port());
    let command = test_app::format_connect_command(&format!("ws://127.0.0.1:{port}"));
    let (app, url) = test_app::start_external(&project, &[("AGENT_COMMAND", &command), ("ONE_AGENT", "1")]);
    crate::support::wait_until("the agent", || app.output().contains("waiting for a run").then_some(()));
    let config = format!("app:\n  url: {url}\nagent:\n  listen: {port}\n");
    project.write("understudy.yaml", &config);
    project.run("run dies.yaml asks.yaml hello.yaml").expect(0, &["3 of 3"]);
    project.write("understudy.yaml", config + "timeout: 6s\n");
    project.run("doctor").expect(3, &["broken agent reached", "restart it"]);
}

#[test]
fn a_page_connects_to_a_fixed_agent_port() {
    let port = test_app::find_free_port();
    let url = format!("{}/shadow/index.html?agent=ws://127.0.0.1:{port}/any", crate::support::get_pages_origin());
    test_app::create_project(&format!("app:\n  url: {url}\nagent:\n  listen: {port}\n"))
        .run("run hello.yaml")
        .expect(0, &[]);
}

#[test]
fn a_request_from_one_check_does_not_count_in_the_next() {
    let project = Project::for_page("shadow/index.html", "");
    let fetch_steps = "script: '(new Image().src = `{{LISTENER}}/pixel`, true)', fetched: /pixel";
    project.write("first.yaml", test_app::PASSING_SCENARIO.replace("end]", &format!("end, {fetch_steps}]")));
    project.write("second.yaml", test_app::PASSING_SCENARIO.replace("end]", "end, not: { fetched: /pixel }]"));
    project.run("run first.yaml second.yaml --jobs 1").expect(0, &["2 of 2"]);
}
