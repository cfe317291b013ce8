//! The commands that read records, on a record of format 1 from a real run.

use std::fs;
use std::path::Path;

use crate::support::Project;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");
/// The check that failed in the fixture.
const FAILED_CHECK: &str = "scroll.reading";

/// A project with a copy of the fixture at `evidence/fixture`.
fn create_project_with_record() -> Project {
    let project = Project::empty();
    copy_fixture(&project, "evidence/fixture");
    project
}

fn copy_fixture(project: &Project, destination: &str) {
    for directory in ["", "screenshots"] {
        let target = project.path(destination).join(directory);
        fs::create_dir_all(&target).unwrap();
        let entries = fs::read_dir(Path::new(FIXTURE).join(directory)).unwrap().map(Result::unwrap);
        for entry in entries.filter(|entry| entry.path().is_file()) {
            fs::copy(entry.path(), target.join(entry.file_name())).unwrap();
        }
    }
}

fn edit_file(project: &Project, name: &str, change: impl FnOnce(String) -> String) {
    project.write(name, change(project.read(name)));
}

/// Creates the files of a killed run in `destination`, with `edit` applied to its events.
fn create_killed_run(project: &Project, destination: &str, edit: impl FnOnce(String) -> String) {
    copy_fixture(project, destination);
    for view in ["record.json", "record.md", "report.html", "junit.xml"] {
        fs::remove_file(project.path(destination).join(view)).unwrap();
    }
    edit_file(project, &format!("{destination}/events.jsonl"), edit);
}

#[test]
fn every_reading_command_opens_a_record_of_format_1() {
    let project = create_project_with_record();
    project
        .run("show")
        .expect(0, &[&format!("fail {FAILED_CHECK}"), "expected:", "rerun:", "Report: evidence/fixture/report.html"]);
    project.run("show evidence/fixture/record.json --markdown").expect(0, &[&format!("### {FAILED_CHECK}: fail")]);
    project.run("verify evidence/fixture").expect(0, &["The record is intact"]);
    project.run("compare evidence/fixture evidence/fixture").expect(0, &["No regression; 0 of"]);
    project.run("history").expect(0, &["1 run,", "History: evidence/history.html"]);
    project.run("merge evidence/fixture --out merged").expect(1, &["1 failed", "Record: merged"]);
    project.run("verify merged").expect(0, &[]);
    project.run("merge evidence/fixture --out evidence/joined").expect(1, &[]);
    project.run("show").expect(0, &["Record: evidence/joined"]);
    project.run("merge evidence/fixture --out merged").expect(2, &["never overwritten"]);
    project.run("merge evidence/fixture evidence/fixture").expect(2, &["are both shard 1/1"]);
}

#[test]
fn every_reading_command_opens_the_record_of_a_killed_run() {
    let project = create_project_with_record();
    create_killed_run(&project, "evidence/killed", |events| {
        events[..events.find("\"check_finished\"").unwrap()].to_owned()
    });
    project.run("show evidence/killed").expect(0, &["did not finish", "Could not tell", "report-from-events.html"]);
    project.run("show evidence/killed --markdown").expect(0, &["This record is incomplete"]);
    project.run("verify evidence/killed").expect(3, &["incomplete"]);
    project.run("compare evidence/fixture evidence/killed").expect(3, &["could not tell"]);
    project.run("history").expect(0, &["2 runs"]);
    project.run("merge evidence/killed --out merged").expect(3, &["did not finish"]);
}

#[test]
fn a_regression_fails_a_comparison_and_is_dated_in_the_history() {
    let project = create_project_with_record();
    create_killed_run(&project, "evidence/older", |events| {
        let passing = events.replace(r#""verdict":"fail""#, r#""verdict":"pass""#);
        passing.replacen(r#""date":"20"#, r#""date":"19"#, 1)
    });
    project
        .run("compare evidence/older evidence/fixture --out worse")
        .expect(1, &[&format!("newly failing   {FAILED_CHECK}")]);
    assert!(project.read("worse/comparison.html").contains("1 regression"));
    project.run("compare evidence/fixture evidence/older").expect(0, &[&format!("fixed           {FAILED_CHECK}")]);
    project.run("history").expect(0, &[&format!("{FAILED_CHECK}: first bad 20"), "last good 19", "1 open regression"]);
    project.run("show").expect(0, &["Record: evidence/fixture"]);
}

#[test]
fn verify_names_each_file_that_is_missing_or_changed() {
    let project = create_project_with_record();
    project.write("evidence/fixture/notes.txt", "");
    project.run("verify evidence/fixture").expect(0, &["unlisted notes.txt"]);
    fs::remove_file(project.path("evidence/fixture/peer.jsonl")).unwrap();
    edit_file(&project, "evidence/fixture/record.md", |text| text + " ");
    edit_file(&project, "evidence/fixture/record.json", |text| {
        text.replace(r#""verdict": "fail""#, r#""verdict": "pass""#)
    });
    project
        .run("verify evidence/fixture")
        .expect(1, &["missing  peer.jsonl", "changed  record.md", "changed  record.json"]);
}

#[test]
fn an_invalid_record_is_rejected_with_the_cause() {
    let project = create_project_with_record();
    project.run("show nowhere").expect(2, &["nowhere", "no such directory"]);
    project.run("history evidence/fixture/screenshots").expect(2, &["contains no record"]);
    project.run("history --label other").expect(2, &["no matching record"]);
    project.run("compare evidence evidence/fixture").expect(2, &["not a record directory"]);

    copy_fixture(&project, "evidence/future");
    edit_file(&project, "evidence/future/record.json", |_| r#"{"format": 2}"#.to_owned());
    project.run("verify evidence/future").expect(2, &["it has format 2"]);
    project.run("history").expect(0, &["warning: record ignored", "future", "1 run,"]);
    project.run("show").expect(0, &["warning: record ignored", "future", "Record: evidence/fixture"]);

    edit_file(&project, "evidence/fixture/record.json", |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    project.run("show evidence/fixture").expect(0, &[FAILED_CHECK]);
}

#[test]
fn a_closed_pipe_does_not_crash_a_command() {
    let project = create_project_with_record();
    project.write("turn.yaml", "steps: [say: Hello]");
    for arguments in ["verify evidence/fixture", "lint turn.yaml", "completions bash", "panel --list-faults"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert!(project.command(arguments).stdout(writer).status().unwrap().success(), "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_command_fails_if_its_result_cannot_be_written() {
    let project = create_project_with_record();
    project.write("turn.yaml", "steps: [say: Hello]");
    for arguments in [
        "show --markdown",
        "show",
        "verify evidence/fixture",
        "compare evidence/fixture evidence/fixture --out compared",
        "history",
        "lint turn.yaml",
        "list",
        "list --markdown",
        "schema record",
        "completions bash",
        "panel --list-faults",
        "--help",
        "--version",
    ] {
        let full_device = fs::File::options().write(true).open("/dev/full").unwrap();
        let output = project.command(arguments).stdout(full_device).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(3), "{arguments}: {errors}");
        assert!(errors.contains("cannot write to standard output"), "{arguments}: {errors}");
    }
}

#[test]
fn history_replaces_only_a_history_page() {
    let project = create_project_with_record();
    project.write("notes.md", "# History: notes\n");
    project.write("evidence/history.html", "<!doctype html>\n<title>History: our company</title>\n");
    for file in ["notes.md", "evidence/history.html", "evidence/fixture/report.html", "evidence/fixture/record.json"] {
        let original = project.read(file);
        project.run(&format!("history --out {file}")).expect(2, &[file, "is not a history page"]);
        assert_eq!(project.read(file), original);
    }
    project.run("history").expect(2, &["is not a history page"]);

    // The markup that identifies a page written by version 0.1.0.
    let old_page = "<!doctype html>\n<title>History: 9 runs</title>\n<a class=\"brand\" href=\"#top\">Understudy</a>\n";
    project.write("old.html", old_page);
    project.write("empty.html", "");
    for file in ["old.html", "empty.html", "new.html", "new.html"] {
        project.run(&format!("history --out {file}")).expect(0, &[]);
        assert!(project.read(file).contains("<title>History: 1 run,"));
    }
}

#[test]
fn show_does_not_write_through_a_link_in_a_record() {
    let project = Project::empty();
    create_killed_run(&project, "killed", |events| events);
    project.write("notes.md", "notes");
    std::os::unix::fs::symlink("../notes.md", project.path("killed/report-from-events.html")).unwrap();
    project.run("show killed").expect(0, &["report-from-events.html"]);
    assert_eq!(project.read("notes.md"), "notes");
}
