//! Renders the catalogue of checks from their scenario files.

use std::collections::HashSet;
use std::ptr;

use indexmap::{IndexMap, IndexSet};
use understudy_scenarios::{PageStep, Scenario, Step, StepKind};

const INTRODUCTION: &str = "\
# Checks

`understudy list --markdown` generates this page from the scenario files. `understudy run` accepts an id or a group: `core`,
or the prefix before an id's dot. A check accepts every reasonable design; see [how verdicts are reached](judging.md).

A check is `skip` if one of its conditions is not met. A check that *depends on* another is `skip` if the UI has the defect
that the other reports; the skip fails the run unless the other check fails in the same run or is listed under `known`.

Failed advice is reported, and fails the run only if [`require`](configuration.md) lists it. `page.clean` and
`protocol.valid` also include the findings of every other check.";

/// Describes each condition under which the whole check is skipped.
pub fn list_skip_conditions(scenario: &Scenario) -> IndexSet<String> {
    let mut part_steps = HashSet::new();
    for part in scenario.parts() {
        Step::walk(&part.steps, &mut |step| _ = part_steps.insert(ptr::from_ref(step)));
    }
    let steps = scenario.reachable_steps().into_iter().filter(|step| !part_steps.contains(&ptr::from_ref(*step)));
    let page_conditions = steps.filter_map(|step| match &step.kind {
        StepKind::Page(PageStep::Need(target)) => Some(match target.ui {
            Some(control) => format!("Needs an enabled `{control}` control."),
            None => "Needs the UI to offer the control that the check uses.".to_owned(),
        }),
        StepKind::Page(PageStep::Skip(skip)) => Some(match &skip.blocked_by {
            Some(id) => format!("Depends on `{id}`."),
            None => format!("Skipped if {}.", skip.reason),
        }),
        _ => None,
    });
    scenario.needs.iter().map(|need| format!("Needs `{}`.", need.capability())).chain(page_conditions).collect()
}

fn format_row(check: &Scenario) -> String {
    let format_advice = |is_advice: bool| if is_advice { " *Advice.*" } else { "" };
    let mut criteria = format!("{}.{}", check.title, format_advice(check.advice));
    for part in check.parts() {
        criteria += &format!(
            "<br>`{}`: {}{}",
            part.name,
            part.expects.as_deref().unwrap_or_default(),
            format_advice(part.advice)
        );
    }
    criteria.extend(list_skip_conditions(check).iter().map(|condition| format!("<br>{condition}")));
    let source = check.source.iter().map(|source| format!(" ([source]({source}))"));
    let why: String = check.why.iter().cloned().chain(source).collect();
    let cells =
        [format!("`{}`", check.id), criteria, why].map(|cell| cell.replace('|', "\\|").replace(char::is_control, " "));
    format!("| {} |", cells.join(" | "))
}

/// Renders a table for each group, with `core` first.
pub fn render_markdown(checks: &[Scenario]) -> String {
    let mut groups = IndexMap::<&str, Vec<String>>::new();
    for check in checks {
        groups.entry(check.all_groups().last().unwrap_or("other")).or_default().push(format_row(check));
    }
    groups.sort_by_cached_key(|name, _| (*name != "core", *name));
    let format_table = |(name, rows): (&&str, &Vec<String>)| {
        format!("\n\n## {name}\n\n| Id | Passes when | Why it matters |\n|---|---|---|\n{}", rows.join("\n"))
    };
    INTRODUCTION.to_owned() + &String::from_iter(groups.iter().map(format_table))
}
