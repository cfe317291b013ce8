//! File encodings, the built-in library, and scenario selection.

use std::fs;

use understudy_scenarios::{Scenario, Step, library, select};

use crate::parse;

#[test]
fn ignores_byte_order_mark_and_crlf() {
    let clean = "# note\nsteps:\n  - say: |\n      one\n      two\n  - end\n";
    assert_eq!(parse(&format!("\u{feff}{}", clean.replace('\n', "\r\n"))).steps, parse(clean).steps);
}

#[test]
fn parses_unquoted_numbers_and_yes_as_strings() {
    let bare = parse("steps: [say: 404, say: yes, say: 007, stderr: 1.10, say: { chunks: [10, 0, true] }]");
    let quoted =
        parse("steps: [say: '404', say: 'yes', say: '007', stderr: '1.10', say: { chunks: ['10', '0', 'true'] }]");
    assert_eq!(bare.steps, quoted.steps);
}

#[test]
fn step_keys_are_unique() {
    let mut unique_keys = std::collections::HashSet::new();
    let repeated: Vec<_> = Step::keys().iter().filter(|key| !unique_keys.insert(**key)).collect();
    assert!(repeated.is_empty() && unique_keys.contains("say") && unique_keys.contains("see"), "{repeated:?}");
}

#[test]
fn builtin_checks_pass_lint_and_round_trip() {
    for check in library().unwrap() {
        assert!(check.lint().is_empty(), "{:?}", check.lint());
        assert_eq!(parse(&check.to_yaml().unwrap()).steps, check.steps, "{}", check.id);
        assert_eq!(select(&[&check.id]).unwrap().iter().filter(|found| found.id == check.id).count(), 1);
    }
}

#[test]
fn selects_directory_scenarios_and_resolves_includes() {
    let directory = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(directory.path().join(name), text).unwrap();
    write("shared.yaml", "fragments: { die: [exit: 1] }");
    write("b.yml", "include: [shared.yaml]\nsteps: [use: die]");
    write("a.yaml", "steps: [end]");
    write("understudy.yaml", "app: {}");
    let (all, one) = (directory.path().display().to_string(), directory.path().join("a.yaml").display().to_string());
    let found: Vec<_> = select(&[&all, &one]).unwrap().into_iter().map(|it| (it.id, it.fresh)).collect();
    assert_eq!(found, [("a".to_owned(), false), ("b".to_owned(), true)]);

    write("c.yaml", "id: a\nsteps: [say: A]");
    assert!(select(&[all]).unwrap_err().message().contains("duplicate id"));
    assert!(select(&["nothing"]).unwrap_err().message().contains("not a check"));
}

#[test]
fn rejects_non_utf8_and_oversized_files() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, b"\xff\xfes\0").unwrap();
    assert!(Scenario::load(file.path()).unwrap_err().to_string().contains("save it as UTF-8"));
    file.as_file().set_len(1 << 30).unwrap();
    assert!(Scenario::load(file.path()).unwrap_err().to_string().contains("larger than 16 MiB"));
}
