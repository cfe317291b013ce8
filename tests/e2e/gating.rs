//! `known`, `require`, `skip`, `--accept`, `--repeat`, `--shard` and `--pause`.

use std::io::Write;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Project, UNDERSTUDY, wait_until};
use crate::test_app::{self, FAILING_SCENARIO, PASSING_SCENARIO};

const NEEDS_SEND: &str = "steps: [send: Hi, say: 'Hi {{reply}}', see: '{{reply}}', need: { text: Send }]";

#[test]
fn accepted_results_gate_on_regressions() {
    let project = test_app::create_project(&format!("# Ours\n{}", test_app::create_config()));
    project.write("checks/broken.yaml", FAILING_SCENARIO);
    project.write("checks/button.yaml", NEEDS_SEND);
    project.run("run checks --accept").expect(0, &["Added 1 failure to `known` and 1 check to `require`"]);
    let accepted = project.read("understudy.yaml");
    assert!(accepted.starts_with("# Ours\n") && accepted.contains("require:\n  - button\nknown:\n  broken: "));
    let result = project.run("run checks --accept").expect(0, &["known", "Added 0 failures"]);
    assert_eq!((result.read_verdicts()["broken"].as_str(), project.read("understudy.yaml")), ("fail", accepted));

    project.write("checks/broken.yaml", PASSING_SCENARIO);
    project.write("checks/button.yaml", NEEDS_SEND.replace("text: Send", "text: Vanished"));
    project.run("run checks").expect(1, &["broken passes now", "Skipped, but `require` lists it"]);
}

#[test]
fn an_accepted_failure_no_longer_fails_the_run() {
    let project =
        test_app::create_project(&format!("{}require: [own.skips]\nbudget: 250ms\n", test_app::create_config()));
    let failing_part = "part: { name: wrong, steps: [not_see: '{{reply}}'] }";
    project.write("own.part.yaml", PASSING_SCENARIO.replace("end]", &format!("{failing_part}]")));
    project.write("own.both.yaml", PASSING_SCENARIO.replace("end]", &format!("{failing_part}, not_see: Hello]")));
    project.write("own.skips.yaml", PASSING_SCENARIO.replace("end]", "skip: it does not apply]"));
    project.run("run own.part.yaml own.both.yaml own.skips.yaml --accept").expect(0, &["Added 3 failures"]);
    let accepted = project.read("understudy.yaml");
    assert!(["own.part/wrong: ", "own.both: ", "own.skips: "].iter().all(|name| accepted.contains(name)), "{accepted}");
    // The unselected checks have similar ids, which must not be reported as misspellings.
    project.run("run own.both.yaml").expect(0, &["1 failed as known"]);
}

#[test]
fn a_skipped_check_does_not_run_and_does_not_pass_the_run() {
    let project = test_app::create_project(&format!("{}skip:\n  wrong: not for us\n", test_app::create_config()));
    project.write("wrong.yaml", FAILING_SCENARIO);
    assert_eq!(project.run("run wrong.yaml hello.yaml").expect(0, &["not for us"]).read_verdicts()["wrong"], "skip");
    project.run("run wrong.yaml").expect(3, &["not for us"]);
}

#[test]
fn a_verdict_that_varies_is_unstable() {
    // A running app keeps its conversation, so the script is true only in the first attempt.
    let project = test_app::create_project("");
    let (_app, url) = test_app::start_external(&project, &[("AGENT_COMMAND", &test_app::format_connect_command(""))]);
    project.write("understudy.yaml", format!("app:\n  url: {url}\nbudget: 250ms\n"));
    project.write(
        "once.yaml",
        PASSING_SCENARIO.replace("end]", "script: \"document.querySelectorAll('main p').length == 2\"]"),
    );
    let result = project
        .start(&mut project.create_isolated_command("run once.yaml --repeat 2"))
        .finish()
        .expect(1, &["1 pass, 1 fail"]);
    assert_eq!(result.read_record()["checks"][0]["unstable"], true);
}

#[test]
fn three_merged_shards_give_the_verdicts_of_one_run() {
    let project = test_app::create_project(&test_app::create_config());
    project.write("wrong.yaml", FAILING_SCENARIO);
    project.write("raises.yaml", PASSING_SCENARIO.replace("end]", "script: \"(console.error('oops'), true)\", end]"));
    project.write("clean.yaml", format!("id: page.clean\n{PASSING_SCENARIO}"));
    let run = "run wrong.yaml raises.yaml clean.yaml hello.yaml";
    let unsharded = project.run(run).expect(1, &[]).read_verdicts();
    assert_eq!(Vec::from_iter(unsharded.values()), ["pass", "fail", "pass", "fail"], "{unsharded:?}");
    for (shard, code) in [(1, 1), (2, 0), (3, 0)] {
        project.run(&format!("{run} --shard {shard}/3 --out shards/{shard}")).expect(code, &[]);
    }
    project.run("merge shards/1 shards/3").expect(2, &["shard 2/3 is missing"]);
    assert_eq!(project.run("merge shards --out merged").expect(1, &[]).read_verdicts(), unsharded);
    project.run("verify merged").expect(0, &[]);
}

#[test]
fn a_headed_run_pauses_at_a_failure_until_enter() {
    let project = test_app::create_project(&test_app::create_config());
    project.write("wrong.yaml", FAILING_SCENARIO);
    let mut command = Command::new("xvfb-run");
    // Without `-noreset`, the X server signals xvfb-run when the browser exits, and xvfb-run's cleanup fails.
    command.args(["-a", "-s", "-screen 0 1280x1024x24 -noreset"]);
    command.args([UNDERSTUDY, "run", "wrong.yaml", "hello.yaml", "--headed", "--pause"]);
    let mut run =
        project.start(command.current_dir(project.path("")).env("HOME", project.path("")).stdin(Stdio::piped()));
    wait_until("the pause", || {
        (run.output().contains("press Enter") || run.child.try_wait().unwrap().is_some()).then_some(())
    });
    assert!(!run.output().contains("hello"), "{}", run.output());
    run.child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
    let verdicts = run.finish().expect(1, &["wrong did not pass"]).read_verdicts();
    assert_eq!(Vec::from_iter(verdicts.values()), ["pass", "fail"]);
}

#[test]
fn accept_preserves_an_edit_that_is_saved_during_the_run() {
    let create_config = |known: &str| {
        let stop = "  stop: cp saved.yaml understudy.yaml\n";
        format!("{}{stop}budget: 250ms\n{known}", test_app::create_config())
    };
    let project = test_app::create_project(&create_config(""));
    let known = "known: {\n  # Tracked in the backlog\n  one: &why slow, # since May\n  two: *why,\n}\n";
    project.write("saved.yaml", create_config(known));
    project.write("wrong.yaml", FAILING_SCENARIO);
    project.run("run wrong.yaml --accept").expect(0, &["Added 1 failure"]);
    let accepted = project.read("understudy.yaml");
    let other_lines = accepted.split_inclusive('\n').filter(|line| !line.starts_with("  wrong: "));
    assert_eq!(String::from_iter(other_lines), create_config(known));
    assert_eq!(accepted.lines().count(), create_config(known).lines().count() + 1);
}

#[test]
fn accept_does_not_pass_a_run_that_judged_nothing() {
    let project = test_app::create_project(&format!(
        "{}require: [hello]\nskip: {{ hello: unused }}\n",
        test_app::create_config()
    ));
    project.run("run hello.yaml --accept").expect(3, &["Added 1 failure"]);
}

#[test]
fn a_required_check_for_the_other_kind_of_agent_does_not_fail_the_run() {
    let project = Project::for_panel("", "require: [turn.stop, scroll.reading/jumps, live]\ntimeout: 30s");
    project.write("agent.yaml", "steps: [say: The orchard is ready for picking.]");
    let agent = format!("--agent \"'{UNDERSTUDY}' peer agent.yaml\"");
    assert_eq!(project.run(&format!("run {agent}")).expect(0, &[]).read_verdicts()["turn.stop"], "skip");
    project.run(&format!("run turn.stop {agent}")).expect(3, &["No selected check was judged"]);

    project.write("hello.yaml", PASSING_SCENARIO);
    project.write("live.yaml", "steps: [send: Go, attend]");
    project.run("run hello.yaml live.yaml").expect(0, &["it needs a real agent"]);
}

#[test]
fn a_defect_that_skips_a_check_fails_a_run_without_the_check_that_reports_it() {
    let project = Project::for_panel("--fault waits-for-the-end", "budget: 250ms");
    project.write("turn.yaml", "steps: [send: Hello, say: 'Hello {{reply}}.', end, see: '{{reply}}']");
    let run = "run scroll.reading turn.yaml";
    let result = project.run(run).expect(1, &["list `stream.grows` under `known`"]);
    assert_eq!(result.read_verdicts()["scroll.reading"], "skip");
    assert_eq!(result.read_record()["checks"][0]["blocked_by"], "stream.grows");

    project.run(&format!("{run} --accept")).expect(0, &["Added 1 failure"]);
    assert!(project.read("understudy.yaml").contains("known:\n  stream.grows: "));
    project.run(run).expect(0, &["1 skipped"]);
}

#[test]
fn merged_shards_report_a_blocking_defect_once() {
    let project = test_app::create_project(&format!("{}budget: 250ms\n", test_app::create_config()));
    project.write("blocked.yaml", PASSING_SCENARIO.replace("end]", "skip: { reason: no reply, blocked_by: wrong }]"));
    project.write("wrong.yaml", FAILING_SCENARIO);
    for shard in [1, 2] {
        project.run(&format!("run blocked.yaml wrong.yaml --shard {shard}/2 --out shards/{shard}")).expect(1, &[]);
    }
    project.run("merge shards").expect(1, &["1 failed, 1 skipped"]);
}

#[test]
fn sighup_interrupts_a_run_unless_it_is_ignored() {
    // The app starts only once the signal has been sent.
    let start = "start: touch starting; until [ -e signalled ]; do sleep 0.05; done; ";
    for (launcher, expected_code) in [("nohup", 0), ("env", 130)] {
        let project = test_app::create_project(&test_app::create_config().replace("start: ", start));
        let mut command = Command::new(launcher);
        // The tests themselves may run under `nohup`.
        command.args((launcher == "env").then_some("--default-signal=HUP"));
        command.args([UNDERSTUDY, "run", "hello.yaml"]).current_dir(project.path("")).stdin(Stdio::null());
        let run = project.start(&mut command);
        wait_until("the app's start", || project.path("starting").exists().then_some(()));
        kill_process(Pid::from_child(&run.child), Signal::HUP).unwrap();
        project.write("signalled", "");
        run.finish().expect(expected_code, &[]);
    }
}
