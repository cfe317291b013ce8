//! The logs that are imported, and the files of a record.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use serde_json::Value;
use understudy_artifacts::{Comparison, Destination, Evidence, History, Redactor, verify_record};

use crate::{ROOT, check_error_message, frames, read_sample, run_fuzzer};
use acp_understudy::transcribe::ConversionArguments;

const RECORD: &str = "tests/fixtures/format-1";

/// Each conversation in a log must convert to a valid scenario.
fn fuzz_import(name: &str, samples: Vec<String>) {
    run_fuzzer(name, 50, samples, |input| {
        let mut importer =
            ConversionArguments { keep_effects: input.len() % 2 == 0 }.create_importer(Redactor::default(), None);
        let is_read = check_error_message(importer.read_log(input)).is_some();
        for conversation in importer.build_conversations() {
            conversation.to_yaml(Path::new("input.yaml")).unwrap();
        }
        is_read
    });
}

fn read_agent_logs(agent: &str) -> Vec<String> {
    let outcomes = ["success", "error", "interrupt", "decisions"];
    outcomes.map(|outcome| read_sample(format!("tests/agents/fixtures/{agent}-{outcome}.jsonl"))).into()
}

#[test]
fn fuzz_claude_log() {
    fuzz_import("claude", read_agent_logs("claude"));
}

#[test]
fn fuzz_codex_log() {
    fuzz_import("codex", read_agent_logs("codex"));
}

#[test]
fn fuzz_codex_rollout_and_exec_logs() {
    let names = ["rollout-success", "rollout-error", "rollout-interrupt", "exec-success"];
    fuzz_import(
        "codex-files",
        names.map(|name| read_sample(format!("tests/agents/fixtures/codex-{name}.jsonl"))).into(),
    );
}

#[test]
fn fuzz_acp_log() {
    let recorded = read_sample(format!("{RECORD}/peer.jsonl")).split_inclusive('\n').take(20).collect();
    fuzz_import("acp", vec![recorded, read_sample(frames::CONVERSATION)]);
}

/// A record that opens can be shown, verified, compared, charted and merged, or says why not.
fn fuzz_record(file: &'static str, sample: String) {
    let valid_record = Evidence::open(&Path::new(ROOT).join(RECORD)).unwrap();
    let events = read_distinct_events();
    run_fuzzer(file, 50, vec![sample], move |input| {
        let scratch = tempfile::tempdir().unwrap();
        let directory = scratch.path();
        fs::write(directory.join("events.jsonl"), &events).unwrap();
        fs::write(directory.join(file), input).unwrap();
        let Some(evidence) = check_error_message(Evidence::open(directory)) else { return false };
        evidence.render_summary().unwrap();
        check_error_message(evidence.ensure_report());
        check_error_message(verify_record(&evidence));
        check_error_message(
            Comparison::new(&valid_record, &evidence, 0.0)
                .write_page(&Destination::Exactly(directory.join("compared"))),
        );
        let runs = [valid_record.clone(), evidence];
        History::new(&runs).write_page(&directory.join("history.html")).unwrap();
        check_error_message(understudy_artifacts::merge(
            &runs[1..],
            &Destination::Exactly(directory.join("merged")),
            None,
        ));
        true
    });
}

/// The first event of each kind in each check.
fn read_distinct_events() -> String {
    let mut distinct_keys = HashSet::new();
    let is_new = |line: &&str| {
        let event: Value = serde_json::from_str(line).unwrap();
        distinct_keys.insert(format!("{} {}", event["kind"], event["attempt"]))
    };
    read_sample(format!("{RECORD}/events.jsonl")).split_inclusive('\n').filter(is_new).collect()
}

#[test]
fn fuzz_record_json() {
    fuzz_record("record.json", read_sample(format!("{RECORD}/record.json")));
}

#[test]
fn fuzz_events_jsonl() {
    fuzz_record("events.jsonl", read_distinct_events());
}
