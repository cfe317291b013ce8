//! Each error has a source location, a highlighted span and a suggested fix.

use crate::get_parse_error;

/// Parses `step` as line 3, and asserts that the error contains `expected` and its span starts at `word`.
#[track_caller]
fn assert_error_span(step: &str, word: &str, expected: &str) {
    let message = get_parse_error(&format!(
        "steps:\n  - permission: {{ tool: {{ id: build, title: é }} }}\n  - {step}\n  - end\n"
    ));
    assert!(message.contains(expected) && message.contains("test.yaml:3:"), "{message}");
    let mut lines = message.lines().skip_while(|line| !line.contains(&format!("- {step}")));
    let (source_line, carets) = (lines.next().unwrap(), lines.next().unwrap());
    assert!(source_line[carets.find('^').expect(&message)..].starts_with(word), "{message}");
}

#[test]
fn suggests_names_for_typos() {
    assert_error_span("sayy: Hello", "sayy", "did you mean `say`?");
    assert_error_span("ennd", "ennd", "did you mean `end`?");
    assert_error_span("say: { text: Hello, evry: 1s }", "evry", "did you mean `every`?");
    assert_error_span("tool: { id: build, status: complete }", "complete", "did you mean `completed`?");
    assert_error_span("end: max_token", "max_token", "did you mean `max_tokens`?");
    assert_error_span("permission: { tool: build, options: { alow_once: A } }", "alow_once", "`allow_once`?");
    assert_error_span("plan: [{ text: A, status: pendin }]", "pendin", "did you mean `pending`?");
    assert_error_span("use: another-trun", "another-trun", "did you mean `another-turn`?");
}

#[test]
fn rejects_unresolved_references() {
    assert_error_span("tool: { id: biuld, status: failed }", "biuld", "did you mean `build`?");
    assert_error_span("answered: Rejekt", "Rejekt", "never offered");
    assert_error_span("answered: { request: built }", "built", "unknown request `built`");
    assert_error_span("say: '{{SCRACH}}'", "say", "did you mean `SCRATCH`?");
    assert_error_span("say: '{{step#}}'", "say", "outside `repeat`");
}

#[test]
fn error_in_builtin_fragment_names_calling_file() {
    let message = get_parse_error("steps: [use: { fragment: line, with: { marker: ' ' } }]");
    assert!(message.contains("in a fragment that test.yaml uses") && message.contains("turn.yaml"), "{message}");
}

#[test]
fn type_errors_state_expected_type() {
    assert_error_span("pause: 80", "pause", "a duration such as 80ms");
    assert_error_span("say: { text: A, every: soon }", "every", "a duration such as 80ms");
    assert_error_span("say: 1.10", "say", "a quoted string");
    assert_error_span("say: {{first}}", "{first", "put quotes around");
    assert_error_span("{ say: A, every: 1s }", "every", "second key `every`");
    assert_error_span("tool", "tool", "`tool:` and a value");
    assert_error_span("say: { text: A, every: 1s, rate: 2 }", "say", "at most one of");
}

#[test]
fn rejects_input_over_resource_limits() {
    let nested = |inner: String, _| format!("{{ repeat: {{ times: 1000, steps: [{inner}] }} }}");
    assert!(get_parse_error(&format!("steps: [{}]", (0..4).fold("end".into(), nested))).contains("100000 steps"));
    assert!(get_parse_error("steps: [repeat: { times: 99999999999, steps: [] }]").contains("100000 steps"));
    assert!(get_parse_error("steps: [say: '{{99999999MiB of x}}']").contains("64 MiB"));
    assert!(get_parse_error("steps: [say: '{{30000000 lines of #}}']").contains("64 MiB"));
    assert!(get_parse_error("fragments: { a: [use: a] }\nsteps: [use: a]").contains("use itself"));
    assert!(get_parse_error(&format!("steps: [raw: {}{}]", "[".repeat(99), "]".repeat(99))).contains("deep"));
    let alias_bomb: String =
        (1..12).map(|n| format!("  - raw: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    assert!(get_parse_error(&format!("steps:\n  - raw: &a0 [x]\n{alias_bomb}")).contains("test.yaml"));
}

#[test]
fn limits_count_unused_arguments_and_non_string_values() {
    let repeated = |step: String| format!("steps: [repeat: {{ times: 50000, steps: [{step}] }}]");
    let unused = repeated(format!("use: {{ fragment: a, with: {{ b: {} }} }}", "x".repeat(1 << 17)));
    assert!(
        get_parse_error(&format!("fragments: {{ a: {{ params: {{ b: null }}, steps: [] }} }}\n{unused}"))
            .contains("64 MiB")
    );
    assert!(get_parse_error(&repeated(format!("raw: [{}]", "0,".repeat(2000)))).contains("4000000 values"));
}
