//! The files of a record.

use std::fs;
use std::sync::mpsc;

use serde_json::{Value, json};
use tempfile::TempDir;
use understudy_artifacts::Verdict::{Fail, Pass, Skip};
use understudy_artifacts::*;

use crate::run::*;

#[test]
fn the_record_is_rebuilt_from_its_events() {
    let record = record_events([
        create_timing_event(0.1, 16.123_456_7),
        create_part_event("x", Fail),
        create_page_error("boom"),
        EventKind::Screenshot(create_screenshot("x", &[])),
    ]);
    let directory = &record.evidence.directory;
    assert_eq!(Evidence::open(directory).unwrap().record, *record);
    fs::remove_file(directory.join("record.json")).unwrap();
    let unhashed_record = Record { files: Default::default(), sha256: String::new(), ..record.clone() };
    assert_eq!(Evidence::open(directory).unwrap().record, unhashed_record);
}

struct ResultCollector(mpsc::Sender<String>);

impl Observer for ResultCollector {
    fn on_check_finished(&mut self, check: &Check) {
        self.0.send(format!("{} {}", check.id(), check.label())).unwrap();
    }
}

#[test]
fn a_check_is_written_before_it_is_reported_and_rules_are_reported_last() {
    let (sender, receiver) = mpsc::channel();
    let run = TestRun::start_observed(create_run_start(&["page.clean", "a", "b"]), &[], ResultCollector(sender));
    run.emit_attempt("page.clean", 1, [], Pass);
    run.emit_attempt("a", 1, [create_page_error("boom")], Pass);
    assert_eq!(receiver.recv().unwrap(), "a pass");

    let partial_evidence = Evidence::open(run.recorder.get_directory()).unwrap();
    assert_eq!((partial_evidence.record.complete, partial_evidence.record.checks[1].verdict()), (false, Pass));
    partial_evidence.ensure_report().unwrap();
    run.finish();
    assert_eq!(receiver.iter().collect::<Vec<_>>(), ["page.clean fail", "b not run"]);
}

#[test]
fn concurrent_runs_overwrite_no_record() {
    let temporary = TempDir::new().unwrap();
    let start = |destination| Recorder::start(create_recorder_options(destination, &[]), create_run_start(&[]), ());
    let start_concurrently = |destination: Destination| {
        let results = std::thread::scope(|scope| {
            [(); 4].map(|()| scope.spawn(|| start(destination.clone()))).map(|thread| thread.join().unwrap())
        });
        let mut names = Vec::new();
        for recorder in results.into_iter().flatten() {
            names.push(recorder.get_directory().file_name().unwrap().to_str().unwrap().to_owned());
            recorder.finish().unwrap();
        }
        names.sort();
        names
    };
    let dated_names = ["", "-2", "-3", "-4"].map(|suffix| format!("2027-01-02T03-04-05Z-test{suffix}"));
    assert_eq!(start_concurrently(Destination::Under(temporary.path().into())), dated_names);
    let exact_destination = Destination::Exactly(temporary.path().join("new/out"));
    assert_eq!(start_concurrently(exact_destination.clone()), ["out"]);
    assert!(matches!(start(exact_destination), Err(Error::Exists(_))));
}

#[test]
fn a_write_that_fails_is_an_error() {
    let run = TestRun::start(create_run_start(&["a"]));
    let (directory, events) = (run.recorder.get_directory().to_owned(), run.recorder.get_events());
    fs::remove_dir(directory.join("screenshots")).unwrap();
    run.emit_attempt("a", 1, [EventKind::Screenshot(create_screenshot("x", &[]))], Pass);
    let error = run.recorder.finish().unwrap_err();
    assert!(error.to_string().contains("a-x.png") && !error.is_bad_input(), "{error}");
    assert!(events.has_failed());
    assert!(!Evidence::open(&directory).unwrap().record.complete);
}

#[test]
fn large_payloads_are_truncated_with_a_note_and_small_ones_are_unchanged() {
    let small = r#"{ "id" : 1.50 }"#;
    let record = record_events([
        create_frame_event(small),
        create_chunk_event(&"é".repeat(50_000)),
        create_frame_event(json!(vec![1; 50_000])),
    ]);
    assert!(record.evidence.read_events().unwrap().iter().any(|event| event.kind == create_frame_event(small)));
    let lines: Vec<Value> =
        record.read_text("peer.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let expected = format!("{}… [95904 more bytes not kept]", "é".repeat(2048));
    assert_eq!(lines[1]["frame"]["params"]["update"]["content"]["text"], expected);
    assert!(lines[2]["text"].as_str().unwrap().len() < 17_000);
    assert!(record.limits.iter().any(|limit| limit.contains("over 4096 bytes") && limit.contains("2 in all")));
}

#[test]
fn text_is_escaped_in_every_view_and_file_name() {
    let text = "</script><b>x</b> | [l](http://h/) ![i](i) `c` **s** ]]> \x1b[2J\0\u{202e}\n# h\n../../up";
    let mut start = create_run_start(&["a"]);
    (start.setup.label, start.setup.command, start.plan[0].title) = (text.into(), text.into(), text.into());
    let run = TestRun::start(start);
    let failure = EventKind::PartFinished { name: text.into(), advice: false, result: CheckResult::new(Fail, text) };
    let output = EventKind::AppOutput { text: text.into() };
    run.emit_attempt(
        "a",
        1,
        [
            create_chunk_event(text),
            create_page_error(text),
            output,
            EventKind::Screenshot(create_screenshot(text, &[])),
            failure,
        ],
        Pass,
    );
    let parent = run.temporary_directory.path().to_owned();
    let record = run.finish();

    assert_eq!(record.evidence.directory.parent().unwrap(), parent);
    assert_eq!(record.screenshots[0].file, "screenshots/a-script-b-x-b-l-http-h-i-i-c-s-2J-h-up.png");
    let mut rendered = String::new();
    let markdown = record.read_text("record.md");
    pulldown_cmark::html::push_html(
        &mut rendered,
        pulldown_cmark::Parser::new_ext(&markdown, pulldown_cmark::Options::all()),
    );
    assert!(rendered.contains("&lt;b&gt;x&lt;/b&gt; | <code>[l](http://h/)</code> ![i](i)"));
    for markup in ["<b>x", "href=\"http", "<img", "<code>c", "<strong>s", "<h1>h"] {
        assert!(!rendered.contains(markup), "{markup} in {rendered}");
    }
    for file in ["report.html", "junit.xml"] {
        assert!(!record.read_text(file).contains("<b>x"), "{file}");
    }
    for file in ["report.html", "junit.xml", "record.md", "app.log"] {
        assert!(!record.read_text(file).contains(['\x1b', '\0', '\u{202e}']), "{file}");
    }
}

#[test]
fn junit_has_a_failure_or_error_exactly_when_the_run_does_not_pass() {
    let mut start = create_run_start(&["a", "b", "c"]);
    start.policy.known.insert("b".into(), "not yet".into());
    let run = TestRun::start(start);
    [("a", Pass), ("b", Fail), ("c", Skip)].into_iter().for_each(|(id, verdict)| run.emit_attempt(id, 1, [], verdict));
    let count_failures_and_errors =
        |record: RecordedRun| ["<failure", "<error"].map(|tag| record.read_text("junit.xml").matches(tag).count());
    assert_eq!(count_failures_and_errors(run.finish()), [0, 0]);
    assert_eq!(count_failures_and_errors(record_verdicts(&[("a", Fail), ("b", Verdict::Error)])), [1, 1]);
    assert_eq!(count_failures_and_errors(record_verdicts(&[("a", Skip)])), [0, 1]);
}

#[test]
fn the_report_describes_chunk_batching() {
    let record = record_events(
        (0..40).map(|index| create_timing_event(f64::from(index * 50), f64::from(260 - index * 50 % 250))),
    );
    assert!(
        record.read_text("report.html").contains("40 chunks reached the screen in 8 paints, typically 250 ms apart")
    );
}

#[test]
fn a_path_outside_the_record_is_not_read() {
    let record = record_events([]);
    fs::write(record.evidence.directory.join("../beside"), "x").unwrap();
    assert!(record.evidence.read_file("../beside").unwrap_err().to_string().contains("outside the record"));
}

#[test]
fn the_schema_describes_every_field_of_a_check() {
    let schema = schemars::schema_for!(Record).to_value();
    let record: Value = serde_json::from_str(&record_events([]).read_text("record.json")).unwrap();
    for field in record["checks"][0].as_object().unwrap().keys() {
        assert!(schema["$defs"]["Check"]["properties"].get(field).is_some(), "{field}");
    }
}

#[test]
fn a_run_with_a_real_agent_is_not_labelled_scripted() {
    let render_markdown = |command: &str| {
        let mut start = create_run_start(&[]);
        start.setup.command = command.to_owned();
        TestRun::start(start).finish().read_text("record.md")
    };
    let (live, scripted) =
        (render_markdown("understudy run --agent 'opencode acp'"), render_markdown("understudy run"));
    assert!(live.contains("| Real agent | opencode acp |") && !live.contains("scripted"), "{live}");
    assert!(scripted.contains("A scripted run") && !scripted.contains("Real agent"), "{scripted}");
}

#[test]
fn screenshots_with_the_same_name_get_distinct_files() {
    let record =
        record_events(["x", "x-3", "X", "x", "x-2"].map(|name| EventKind::Screenshot(create_screenshot(name, &[]))));
    let files = ["a-x", "a-x-3", "a-X-2", "a-x-4", "a-x-2-2"].map(|name| format!("screenshots/{name}.png"));
    assert_eq!(record.checks[0].evidence, files);
}

#[test]
fn a_restarted_attempt_discards_its_earlier_events() {
    let first = [
        create_part_event("one", Verdict::Fail),
        create_page_error("boom"),
        EventKind::Screenshot(create_screenshot("first", &[])),
    ];
    let second = [
        EventKind::CheckStarted,
        create_part_event("one", Verdict::Pass),
        EventKind::Screenshot(create_screenshot("second", &[])),
    ];
    let recorded = record_events(first.into_iter().chain(second));
    let record = &recorded.evidence.record;
    assert_eq!((record.checks[0].verdict(), record.findings.len()), (Verdict::Pass, 0));
    assert_eq!(record.checks[0].evidence, ["screenshots/a-second.png"]);
}
