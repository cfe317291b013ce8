//! Fault injection and interrupts. `./dev faults` also runs the ignored tests, which wait for timeouts.

#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::net::TcpStream;
use std::time::Instant;

use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, prlimit};
use serde_json::Value;

use crate::support::{CommandOutput, Project, RunningCommand, UNDERSTUDY, wait_until};
use crate::test_app::{self, PASSING_SCENARIO};

/// Blocks in the middle of a turn until the listener receives a request for `/go`.
const BLOCKING_SCENARIO: &str = "steps: [send: Hold, say: '{{first}} {{LISTENER}}/go', see: '{{first}}', fetched: /go, \
                    say: 'Then {{second}}', see: '{{second}}', end]";
const RUN_ARGUMENTS: &str = "run hello.yaml blocking.yaml last.yaml --out out";
/// For each target process: a substring of its command line, and phrases that identify it in a check's `reason`.
const TARGET_PROCESSES: [(&str, &[&str]); 5] = [
    ("server.js", &["the app"]),
    ("--connect", &["the agent's process"]),
    ("--port=", &["chromedriver", "the browser"]),
    ("--remote-debugging-port", &["the browser", "the page stopped"]),
    ("--type=renderer", &["the browser", "the page stopped"]),
];

fn create_project() -> Project {
    // The daemon leaves the app's process group, so that only `app.stop` can terminate it.
    let start = "start: setsid sh -c 'echo $$ >daemon; exec sleep 600' >/dev/null 2>&1 & ";
    let stop = "  stop: kill $(cat daemon); touch stopped\n";
    let project = test_app::create_project(&(test_app::create_config().replace("start: ", start) + stop));
    project.write("blocking.yaml", BLOCKING_SCENARIO);
    project.write("last.yaml", PASSING_SCENARIO);
    project
}

/// The command line, by PID, of each process whose working directory is the project: those that its run started.
fn list_processes(project: &Project) -> BTreeMap<i32, String> {
    let directory = project.path("").canonicalize().unwrap();
    let entries = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    let run_processes = entries.filter(|path| fs::read_link(path.join("cwd")).is_ok_and(|cwd| cwd == directory));
    run_processes
        .filter_map(|path| {
            Some((path.file_name()?.to_str()?.parse().ok()?, fs::read_to_string(path.join("cmdline")).ok()?))
        })
        .collect()
}

/// Sends `signal` to each of the run's processes whose command line contains `pattern`.
fn send_signal(project: &Project, pattern: &str, signal: Signal) {
    let is_target =
        |line: &String| line.contains(pattern) && (pattern.starts_with("--type") || !line.contains("--type="));
    let targets = wait_until(pattern, || {
        Some(Vec::from_iter(list_processes(project).into_iter().filter(|(_, line)| is_target(line))))
            .filter(|all| !all.is_empty())
    });
    targets.iter().for_each(|(id, _)| _ = kill_process(Pid::from_raw(*id).unwrap(), signal));
}

/// Waits until the run has logged `expected_text`, and returns the content of `events.jsonl`.
fn wait_for_event(project: &Project, run: &mut RunningCommand, expected_text: &str) -> String {
    wait_until(expected_text, || {
        let events =
            fs::read_to_string(project.path("out/events.jsonl")).ok().filter(|events| events.contains(expected_text));
        assert!(events.is_some() || run.child.try_wait().unwrap().is_none(), "{}", run.output());
        events
    })
}

/// Waits until [`BLOCKING_SCENARIO`] blocks, and returns a function that unblocks it.
fn wait_until_blocked(project: &Project, run: &mut RunningCommand) -> impl FnOnce() + use<> {
    let events = wait_for_event(project, run, "fetched: ");
    let authority = events.split_once("/go").unwrap().0.rsplit_once("http://").unwrap().1.to_owned();
    move || {
        let mut stream = TcpStream::connect(authority).unwrap();
        stream.write_all(b"GET /go HTTP/1.0\r\n\r\n").unwrap();
        _ = std::io::copy(&mut stream, &mut std::io::sink());
    }
}

/// Waits until the run and every process that it started have exited.
fn wait_for_exit(project: &Project, run: RunningCommand) -> CommandOutput {
    let (result, start_time) = (run.finish(), Instant::now());
    wait_until("every process to exit", || list_processes(project).is_empty().then_some(()));
    println!("exit {:?}; the last process exited {:.1?} later", result.code, start_time.elapsed());
    result
}

fn assert_recovery_from_mid_turn_signal((target, causes): (&str, &[&str]), signal: Signal) {
    let project = create_project();
    let mut run = project.start(&mut project.command(RUN_ARGUMENTS));
    let unblock = wait_until_blocked(&project, &mut run);
    send_signal(&project, target, signal);
    let start_time = Instant::now();
    unblock();
    let result = wait_for_exit(&project, run).expect(3, &[]);
    let reason = result.read_record()["checks"][1]["reason"].to_string();
    println!("{signal:?} to {target}: {:.1?}, {reason:.100}", start_time.elapsed());
    assert_eq!(
        Vec::from_iter(result.read_verdicts().values()),
        ["error", "pass", "pass"],
        "{target}: {}",
        result.output
    );
    assert!(causes.iter().any(|cause| reason.contains(cause)), "{target}: {reason}");
    project.run("verify out").expect(0, &[]);
}

#[test]
fn a_killed_process_causes_an_error_in_only_one_check() {
    TARGET_PROCESSES.into_iter().for_each(|target| assert_recovery_from_mid_turn_signal(target, Signal::KILL));
}

#[test]
fn a_browser_crash_during_a_permission_request_is_an_error_and_not_a_failure() {
    let project = Project::for_page("framed/index.html", "");
    project.write("waits.yaml", "steps: [send: Go, permission: { tool: { id: a, title: Run } }, answered: allow_once]");
    let mut run = project.start(&mut project.command("run waits.yaml --out out"));
    wait_for_event(&project, &mut run, "answered: ");
    send_signal(&project, "--remote-debugging-port", Signal::KILL);
    assert_eq!(wait_for_exit(&project, run).expect(3, &["browser"]).read_verdicts()["waits"], "error");
}

#[test]
#[ignore = "waits for several timeouts"]
fn a_stopped_process_causes_an_error_in_only_one_check() {
    std::thread::scope(|scope| {
        TARGET_PROCESSES
            .into_iter()
            .for_each(|target| _ = scope.spawn(move || assert_recovery_from_mid_turn_signal(target, Signal::STOP)))
    });
}

#[test]
#[ignore = "waits for several timeouts"]
fn a_signal_outside_a_turn_never_causes_a_failure() {
    let signal_at_event = |event_kind: &str, target: &str, signal: Signal| {
        let project = create_project();
        let config = project.read("understudy.yaml") + "  startup: 20s\n";
        project.write("understudy.yaml", config);
        let (mut run, start_time) =
            (project.start(&mut project.command("run hello.yaml last.yaml --repeat 2 --out out")), Instant::now());
        wait_for_event(&project, &mut run, event_kind);
        send_signal(&project, target, signal);
        let result = wait_for_exit(&project, run);
        println!("{signal:?} to {target} at {event_kind}: exit {:?} in {:.1?}", result.code, start_time.elapsed());
        let record = result.read_record();
        let attempts =
            record["checks"].as_array().unwrap().iter().flat_map(|check| check["attempts"].as_array()).flatten();
        assert!(matches!(result.code, Some(0 | 3)), "{target} at {event_kind}: {}", result.output);
        assert!(
            !{ attempts }.any(|attempt| attempt["verdict"] == "fail"),
            "{target} at {event_kind}: {}",
            result.output
        );
    };
    for signal in [Signal::KILL, Signal::STOP] {
        for event_kind in ["run_started", "check_started", "check_finished"] {
            std::thread::scope(|scope| {
                TARGET_PROCESSES
                    .into_iter()
                    .for_each(|(target, _)| _ = scope.spawn(move || signal_at_event(event_kind, target, signal)))
            });
        }
    }
}

#[test]
#[ignore = "waits for a timeout"]
fn an_infinite_loop_in_the_page_causes_an_error_in_only_one_check() {
    let project = create_project();
    project.write(
        "blocking.yaml",
        PASSING_SCENARIO.replace(
            "end]",
            "script: '(setTimeout(() => { for (;;); }), true)', say: '{{more}}', see: '{{more}}', see: Never]",
        ),
    );
    let result = wait_for_exit(&project, project.start(&mut project.command(RUN_ARGUMENTS))).expect(3, &["page"]);
    println!("{}", result.output);
    assert_eq!(Vec::from_iter(result.read_verdicts().values()), ["error", "pass", "pass"]);
}

#[test]
fn an_alert_proxy_variables_and_a_concurrent_run_do_not_affect_verdicts() {
    let project = test_app::create_project(&test_app::create_config());
    let alert = "script: '(onbeforeunload = (event) => event.preventDefault(), setTimeout(alert, 0, 1), true)'";
    project.write("alert.yaml", PASSING_SCENARIO.replace("say:", &format!("{alert}, say:")));
    let unreachable_url = format!("http://127.0.0.1:{}", test_app::find_free_port());
    let proxies = ["http_proxy", "HTTP_PROXY", "https_proxy", "all_proxy"].map(|name| (name, &unreachable_url));
    let start = || {
        project.start(
            project.command("run alert.yaml hello.yaml").envs(proxies).env_remove("no_proxy").env_remove("NO_PROXY"),
        )
    };
    let [first_directory, second_directory] =
        [start(), start()].map(|run| run.finish().expect(0, &["2 of 2"]).get_record_directory());
    assert_ne!(first_directory, second_directory);
}

#[test]
fn a_record_write_error_aborts_the_run() {
    let project = create_project();
    project.run("run hello.yaml --out hello.yaml/out").expect(3, &["hello.yaml/out"]);
    assert!(!project.path("daemon").exists());

    // With the signal ignored, a file size limit makes each write fail, which simulates a full disk.
    let mut command = std::process::Command::new("sh");
    command
        .args(["-c", &format!("trap '' XFSZ; exec \"$0\" {RUN_ARGUMENTS}"), UNDERSTUDY])
        .current_dir(project.path(""));
    let mut run = project.start(&mut command);
    let unblock = wait_until_blocked(&project, &mut run);
    let size_limit =
        Rlimit { current: Some(fs::metadata(project.path("out/events.jsonl")).unwrap().len() + 9), maximum: None };
    prlimit(Some(Pid::from_child(&run.child)), Resource::Fsize, size_limit).unwrap();
    unblock();
    wait_for_exit(&project, run).expect(3, &["cannot write", "out/"]);
    assert!(project.run("show out --markdown").expect(0, &["hello"]).output.to_lowercase().contains("incomplete"));
}

#[test]
fn an_interrupt_leaves_a_record_and_no_process() {
    for interrupt in [Signal::INT, Signal::TERM, Signal::KILL] {
        let project = create_project();
        let mut run = project.start(&mut project.command(RUN_ARGUMENTS));
        _ = wait_until_blocked(&project, &mut run);
        // The restart between the checks has already run `app.stop` once.
        _ = fs::remove_file(project.path("stopped"));
        kill_process(Pid::from_child(&run.child), interrupt).unwrap();
        let result = wait_for_exit(&project, run);
        assert!(project.path("stopped").exists());
        if interrupt != Signal::KILL {
            let record: Value = result.expect(130, &["interrupted"]).read_record();
            assert_eq!((&record["complete"], &record["checks"][0]["verdict"]), (&false.into(), &"pass".into()));
        }
        assert!(project.run("show out --markdown").expect(0, &["hello"]).output.to_lowercase().contains("incomplete"));
    }
}

#[test]
fn every_listener_is_on_loopback() {
    let project = create_project();
    project.write(
        "understudy.yaml",
        project.read("understudy.yaml") + &format!("agent:\n  listen: {}\n", test_app::find_free_port()),
    );
    let mut run = project.start(&mut project.command("run blocking.yaml --out out"));
    let unblock = wait_until_blocked(&project, &mut run);
    let descriptors =
        list_processes(&project).into_keys().flat_map(|id| fs::read_dir(format!("/proc/{id}/fd"))).flatten();
    let sockets: Vec<_> = descriptors.filter_map(|entry| fs::read_link(entry.ok()?.path()).ok()).collect();
    let table =
        ["tcp", "tcp6"].map(|name| fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default()).concat();
    unblock();
    let rows = table.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    let listening = rows.filter(|row| row[3] == "0A" && sockets.contains(&format!("socket:[{}]", row[9]).into()));
    let hosts: Vec<_> = listening.map(|row| row[1].split(':').next().unwrap()).collect();
    // The peer twice, its listener, the app, chromedriver and Chrome.
    assert!(hosts.len() >= 6, "{hosts:?}");
    assert!(hosts.iter().all(|host| ["0100007F", "00000000000000000000000001000000"].contains(host)), "{hosts:?}");
    wait_for_exit(&project, run).expect(0, &[]);
}
