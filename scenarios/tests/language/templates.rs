//! Markers, variables, repeats and fragments.

use understudy_scenarios::agent::Content;
use understudy_scenarios::{AgentStep, Flow, Instance, StepKind};

use crate::instantiate;

/// Formats each step, with the nonce's head replaced by `<` and its tail by `>`.
fn format_steps(instance: &Instance) -> Vec<String> {
    let plain = |line: String| line.replace(instance.nonce.head(), "<").replace(instance.nonce.tail(), ">");
    instance.steps.iter().map(ToString::to_string).map(plain).collect()
}

#[test]
fn substitutes_markers_and_variables_in_page_and_agent_steps() {
    let expanded =
        instantiate("steps: [send: '{{My-word}} {{SCRATCH}}', say: '{{LISTENER}} {{ a: 1 }} {{{{b}} {{{c}}}']");
    assert_eq!(format_steps(&expanded), ["send: <myword> /s", "say: http://l.invalid {{ a: 1 }} {{b}} {<c>}"]);
}

#[test]
fn instances_have_distinct_nonces() {
    let nonces: std::collections::HashSet<_> = (0..4).map(|_| instantiate("steps: [end]").nonce.to_string()).collect();
    assert!(nonces.len() > 2 && nonces.iter().all(|nonce| nonce.len() == 8 && !nonce.starts_with('0')), "{nonces:?}");
}

#[test]
fn expands_repeats_and_fragments() {
    let expanded = instantiate(
        "fragments:\n  row: { params: { word: null, mark: '!' }, steps: [say: '{{word}}{{mark}} {{#}}'] }\n\
         steps:\n  - repeat: { times: 2, steps: [use: { fragment: row, with: { word: '{{step#}}' } }] }\n  - see: '{{step2}}'",
    );
    assert_eq!(format_steps(&expanded), ["say: <step1>! 1", "say: <step2>! 2", "see: <step2>"]);
    assert_eq!(expanded.steps.iter().map(|step| step.line).collect::<Vec<_>>(), [2, 2, 5]);
}

#[test]
fn nested_steps_keep_line_numbers_and_are_substituted_once() {
    let expanded = instantiate("steps:\n  - part:\n      name: a\n      steps:\n        - say: '{{{{x}}'");
    let StepKind::Flow(Flow::Part(part)) = &expanded.steps[0].kind else { panic!("not a part") };
    assert_eq!(
        (part.steps[0].format_location(), part.steps[0].to_string()),
        ("test.yaml:5".into(), "say: {{x}}".into())
    );
}

#[test]
fn bind_substitutes_session_variables() {
    let expanded = instantiate("steps: [see: '{{CWD}}/a {{SESSION}} {{{{CWD}}']");
    let bound = |cwd| expanded.nonce.bind(&expanded.steps[0], cwd, "s1").unwrap().to_string();
    assert_eq!([bound("/w"), bound("/")], ["see: /w/a s1 {{CWD}}", "see: /a s1 {{CWD}}"]);
}

#[test]
fn expands_filler_placeholders() {
    let expanded = instantiate("steps: [say: '{{64KiB of abc}}', say: '{{3 lines of echo #}}']");
    let texts = expanded.steps.iter().map(|step| match &step.kind {
        StepKind::Agent(AgentStep::Say(say)) => say.iter_chunks().collect::<Vec<_>>(),
        other => panic!("{other:?}"),
    });
    let expected = ["abc".repeat(21_845) + "a", "echo 1\necho 2\necho 3".into()];
    assert!(texts.flatten().eq(expected.map(Content::Text)));
}
