//! How many instances of the app a run starts.

use crate::support::{CommandOutput, Project};
use crate::test_app;

/// Six checks, each long enough for a second job to start. The app logs each of its starts and exits.
fn create_project(more_config: &str) -> Project {
    let start = "start: trap 'echo exit >> lifecycle' TERM; echo start >> lifecycle; ";
    let project = test_app::create_project(&(test_app::create_config().replace("start: exec ", start) + more_config));
    for name in ["a", "b", "c", "d", "e", "f"] {
        let steps = "[send: Go, pause: 300ms, say: 'Hi {{reply}}', see: '{{reply}}', end]";
        project.write(&format!("checks/{name}.yaml"), format!("steps: {steps}"));
    }
    project
}

/// True for each check's start and false for its end, in chronological order.
fn get_starts_and_ends(result: &CommandOutput) -> Vec<bool> {
    let events = std::fs::read_to_string(result.get_record_directory().join("events.jsonl")).unwrap();
    let lines = events.lines().filter(|line| line.contains(r#""kind":"check_"#));
    lines.map(|line| line.contains("check_started")).collect()
}

#[test]
fn default_settings_never_run_two_instances() {
    // The second port stands for a database that only one instance can lock.
    let project = create_project(&format!("    CHAT_LOCK: {}\n", test_app::find_free_port()));
    let result = project.run("run checks").expect(0, &["6 of 6"]);
    assert_eq!(result.read_record()["setup"]["jobs"], 1);
    let lifecycle = project.read("lifecycle");
    assert!(lifecycle.starts_with("start\n") && !lifecycle.contains("start\nstart"), "{lifecycle}");
}

#[test]
fn jobs_starts_that_many_instances() {
    let project = create_project("jobs: 2\n");
    project.run("run checks").expect(0, &["6 of 6"]);
    assert!(project.read("lifecycle").starts_with("start\nstart\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_paced_check_is_timed_while_another_job_works() {
    let project = Project::for_panel("", "");
    project.write("long.yaml", "steps: [send: Go, pause: 8s, end]");
    let result = project.run("run long.yaml stream.grows --jobs 2").expect(0, &["12 chunks"]);
    let core_count = std::thread::available_parallelism().unwrap().get();
    assert_eq!(get_starts_and_ends(&result), [true, core_count > 1, core_count == 1, false]);
}
