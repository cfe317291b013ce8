//! `lint`, `list` and `schema`.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};
use understudy_scenarios::{Scenario, Source};

use crate::support::{ROOT, UNDERSTUDY};

fn run_understudy(arguments: &[&str]) -> (Option<i32>, String, String) {
    let Output { status, stdout, stderr } =
        Command::new(UNDERSTUDY).args(arguments).current_dir(ROOT).output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn lint_reports_every_error_and_exits_with_2() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("a.yaml"), "steps:\n  - tool: { id: a }\n  - answered: Allow\n").unwrap();
    fs::write(directory.path().join("b.yml"), "steps:\n  - sai: Hello\n").unwrap();
    let (code, summary, errors) = run_understudy(&["lint", directory.path().to_str().unwrap()]);
    assert_eq!((code, summary.as_str()), (Some(2), "3 errors in 2 files\n"));
    assert!(
        ["a.yaml:2:", "a.yaml:3:", "b.yml:2:", "did you mean `say`?"].iter().all(|part| errors.contains(part)),
        "{errors}"
    );
    assert_eq!(run_understudy(&["lint", "examples/scenarios", "scenarios/library"]).0, Some(0));
}

#[test]
fn list_puts_the_id_first() {
    let (_, listed, _) = run_understudy(&["list", "examples/scenarios/deploy-denied.yaml"]);
    assert_eq!(listed, "deploy.denied  A denied deploy does not look finished\n");
    let ids = understudy_scenarios::library().unwrap().into_iter().map(|check| check.id);
    assert!(run_understudy(&["list"]).1.lines().map(|line| line.split(' ').next().unwrap()).eq(ids));
    assert_eq!(run_understudy(&["list", "no.such-check"]).0, Some(2));
}

#[test]
fn the_committed_schemas_have_not_drifted() {
    for kind in ["scenario", "config", "record"] {
        let path = format!("schemas/{kind}.schema.json");
        let committed = fs::read_to_string(Path::new(ROOT).join(&path)).unwrap_or_default();
        assert!(
            committed.starts_with('{') && committed == run_understudy(&["schema", kind]).1,
            "run `cargo run -- schema {kind} > {path}`"
        );
    }
}

#[test]
fn the_scenario_schema_accepts_what_the_parser_does() {
    let validator =
        jsonschema::validator_for(&serde_json::from_str(&run_understudy(&["schema", "scenario"]).1).unwrap()).unwrap();
    for directory in ["examples/scenarios", "scenarios/library", "peer/src"] {
        for file in Scenario::find_files(&Path::new(ROOT).join(directory)).unwrap() {
            let document: Value = Source::read(&file).unwrap().parse().unwrap();
            validator.validate(&document).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        }
    }
    for step in [json!("sai"), json!({ "end": "max_token" }), json!({ "tool": { "id": "a", "status": "done" } })] {
        assert!(!validator.is_valid(&json!({ "steps": [step] })), "{step}");
    }
}
