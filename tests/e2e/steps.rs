//! Every page step, both passing and failing; the manual's examples; and the design examples.

use std::fmt::Write;
use std::fs;

use serde_json::Value;

use crate::support::{CommandOutput, Project, ROOT};

/// A long `timeout` for pending content, and a short `budget` so that a step fails quickly on an idle page.
const TIMEOUT_CONFIG: &str = "timeout: 30s\nbudget: 200ms";

fn create_panel_project(extra_yaml: &str) -> Project {
    Project::for_panel("--cwd \"$SCRATCH\"", extra_yaml)
}

fn find_part<'a>(record: &'a Value, check: &str, name: &str) -> Option<&'a Value> {
    let check = record["checks"].as_array()?.iter().find(|it| it["id"] == check)?;
    check["parts"].as_array()?.iter().find(|part| part["name"] == name)
}

/// Runs `tests/steps/{topic}.yaml` on the workbench page. Each step must pass, unless it ends in `# VERDICT: PHRASE`.
fn assert_step_verdicts(topic: &str) {
    let source = fs::read_to_string(format!("{ROOT}/tests/steps/{topic}.yaml")).unwrap();
    let (mut scenario, mut expected) = ("- send: Begin\n".to_owned(), Vec::new());
    for (index, line) in source.lines().enumerate() {
        let annotated = ["fail", "error", "skip"].into_iter().find_map(|verdict| {
            line.split_once(&format!(" # {verdict}: ")).map(|(step, phrase)| (step, Some((verdict, phrase))))
        });
        let (step, outcome) = annotated.unwrap_or((line, None));
        if outcome.is_some() {
            // Once the page has rendered this chunk, a step fails without waiting for `timeout`.
            writeln!(scenario, "- say: \"{{{{fence{index}}}}}\\n\\n\"").unwrap();
        }
        writeln!(scenario, "- part:\n    name: line{index}\n    steps:\n      {step}").unwrap();
        expected.push((index, step, outcome.unwrap_or(("pass", ""))));
    }
    let project = Project::for_page("workbench/index.html", TIMEOUT_CONFIG);
    project.write("steps.yaml", format!("steps:\n{scenario}"));
    let result = project.run("run steps.yaml");
    let record = result.read_record();
    let mismatches = expected.into_iter().filter_map(|(index, step, (verdict, phrase))| {
        let actual =
            find_part(&record, "steps", &format!("line{index}")).unwrap_or_else(|| panic!("{step}: {}", result.output));
        let reason = actual["reason"].as_str().unwrap_or_default();
        (actual["verdict"] != verdict || !reason.contains(phrase))
            .then(|| format!("{step}\n  {} {reason}", actual["verdict"]))
    });
    let mismatches: Vec<_> = mismatches.collect();
    assert!(mismatches.is_empty(), "\n{}", mismatches.join("\n"));
}

#[test]
fn geometry_steps_pass_and_fail() {
    assert_step_verdicts("geometry");
}

#[test]
fn pointer_steps_pass_and_fail() {
    assert_step_verdicts("pointing");
}

#[test]
fn text_steps_pass_and_fail() {
    assert_step_verdicts("text");
}

#[test]
fn browser_steps_pass_and_fail() {
    assert_step_verdicts("browser");
}

fn list_non_passing_verdicts(result: &CommandOutput) -> Vec<String> {
    result
        .read_verdicts()
        .into_iter()
        .filter(|(_, verdict)| verdict != "pass")
        .map(|(id, verdict)| format!("{id} {verdict}"))
        .collect()
}

#[test]
fn a_baseline_ignores_markers_clocks_and_masks_and_nothing_else() {
    let project = Project::for_page("workbench/index.html", TIMEOUT_CONFIG);
    let format_screenshot_part = |name: &str, extra_yaml: &str| {
        format!(
            "- part: {{ name: {name}, steps: [screenshot: {{ name: {name}, baseline: baselines/page.png, {extra_yaml} }}] }}\n"
        )
    };
    let turn = "steps:\n- send: Begin\n- say: Words before {{first}} and after {{second}} them.\n- see: '{{second}}'\n- end\n- idle\n";
    project.write("own/page.yaml", format!("{turn}{}", format_screenshot_part("same", "")));
    project.run("run own --update-baselines").expect(0, &["own/baselines/page.png was written"]);

    let repaint = "- script: document.querySelector('#swatch').className = 'repainted'\n";
    let absent = "- part: { name: absent, steps: [screenshot: { name: absent, baseline: none.png }] }";
    let after = [
        format_screenshot_part("changed", ""),
        format_screenshot_part("masked", "mask: [css: '#swatch']"),
        format_screenshot_part("tolerated", "tolerance: 1"),
    ];
    project.write(
        "own/page.yaml",
        format!("{turn}{}{repaint}{}{absent}", format_screenshot_part("same", ""), after.concat()),
    );
    let result = project.run("run own").expect(3, &["% of its pixels differ", "`--update-baselines` writes it"]);
    assert_eq!(list_non_passing_verdicts(&result), ["page error", "page/absent error", "page/changed fail"]);
    assert!(result.get_record_directory().join("screenshots/page-changed-difference.png").is_file());
}

#[test]
fn the_examples_in_the_manual_pass_on_the_panel() {
    let manual = fs::read_to_string(format!("{ROOT}/docs/page-steps.md")).unwrap();
    let project = create_panel_project("timeout: 30s\nbudget: 2s");
    let examples: Vec<_> = manual.split("```yaml\n").skip(1).filter_map(|rest| rest.split("\n```\n").next()).collect();
    for (index, example) in examples.iter().enumerate() {
        project.write(&format!("manual/example{index}.yaml"), format!("steps:\n{example}\n"));
    }
    let result = project.run("run manual").expect(0, &[]);
    assert!(
        examples.len() >= 6
            && result.read_verdicts().len() >= examples.len()
            && list_non_passing_verdicts(&result).is_empty(),
        "{}",
        result.output
    );
}

#[test]
fn the_panel_passes_the_design_examples() {
    Project::empty().run(&format!("demo '{ROOT}/examples/design'")).expect(0, &["3 of 3 checks passed"]);
}

#[test]
fn a_panel_that_violates_its_design_fails_each_example() {
    let script = fs::read_to_string(format!("{ROOT}/tests/steps/design-violations.js")).unwrap();
    let open = serde_json::json!([{ "script": format!("(() => {{ {script}; return true; }})()") }]);
    let project = create_panel_project(&format!("timeout: 6s\nopen: {open}"));
    let result = project.run(&format!("run '{ROOT}/examples/design' --jobs 2"));
    let result = result.expect(1, &["it is 16 px", "it is 32 px", "px up", "px wide"]);
    let verdicts = result.read_verdicts();
    assert!(verdicts.len() == 8 && verdicts.values().all(|verdict| verdict == "fail"), "{}", result.output);
}

#[test]
fn errors_count_in_a_second_window_only_once_it_has_opened() {
    let project = Project::for_page("shadow/index.html", "");
    let opening =
        "send: Go, script: \"!history.replaceState(null, '', 'redirect.html' + location.search)\", window: second";
    project.write("opens.yaml", format!("steps: [{opening}]"));
    project.run("run opens.yaml page.clean --label opens").expect(0, &["2 of 2"]);
    project.write("throws.yaml", format!("steps: [{opening}, script: \"!console.error('Later on')\"]"));
    project.run("run throws.yaml page.clean --label throws").expect(1, &["Later on"]);
}

#[test]
fn a_prompt_is_sent_although_the_page_takes_the_focus_just_before_enter() {
    let project = Project::for_page("workbench/index.html", "timeout: 5s");
    project.write("steals.yaml", include_str!("../steps/stolen-focus.yaml"));
    project.run("run steals.yaml").expect(0, &["1 of 1"]);
}
