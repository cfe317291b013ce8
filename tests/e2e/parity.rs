//! The parity table.

use std::collections::{BTreeMap, BTreeSet};

use agent_client_protocol_schema::v1 as acp;
use schemars::{JsonSchema, schema_for};
use serde_json::Value;
use understudy_scenarios::{Flow, StepKind};

use crate::support::{CommandOutput, Project};

/// The `group: name` of each row that the parity scenarios declare.
fn list_declared_rows() -> BTreeSet<String> {
    let mut rows = BTreeSet::new();
    for scenario in understudy_scenarios::select(&["parity"]).unwrap() {
        assert!(scenario.lint().is_empty(), "{:?}", scenario.lint());
        for step in scenario.reachable_steps() {
            let StepKind::Flow(Flow::Parity(row)) = &step.kind else { continue };
            rows.extend(row.name.iter().map(|name| format!("{}: {name}", row.group)));
        }
    }
    rows
}

/// The support of each recorded row. Asserts that a row has a screenshot unless it is `not_offered`.
fn read_recorded_rows(result: &CommandOutput) -> BTreeMap<String, String> {
    let to_string = |value: &Value| value.as_str().unwrap().to_owned();
    let read_row = |row: &Value| {
        let screenshot = row["evidence"].as_str().map(|file| result.get_record_directory().join(file));
        assert_eq!(screenshot.is_some_and(|file| file.is_file()), row["support"] != "not_offered", "{row}");
        (format!("{}: {}", to_string(&row["group"]), to_string(&row["name"])), to_string(&row["support"]))
    };
    result.read_record()["parity"].as_array().unwrap().iter().map(read_row).collect()
}

/// The tag of each variant of `T`, read at the JSON pointer `pointer` in the variant's schema.
fn list_variant_tags<T: JsonSchema>(pointer: &str) -> Vec<String> {
    let schema = schema_for!(T).to_value();
    let variants = schema["oneOf"].as_array().or(schema["anyOf"].as_array()).unwrap();
    let get_tag = |variant: &Value| {
        let reference = variant["allOf"][0]["$ref"].as_str().or(variant["$ref"].as_str());
        let tag = variant.pointer(pointer).or_else(|| schema.pointer(&format!("{}{pointer}", &reference?[1..])));
        Some(tag?.as_str()?.to_owned())
    };
    variants.iter().filter_map(get_tag).collect()
}

#[test]
fn every_stable_kind_in_the_schema_has_a_row() {
    let rows = list_declared_rows();
    let groups = [
        ("update", list_variant_tags::<acp::SessionUpdate>("/properties/sessionUpdate/const")),
        ("content", list_variant_tags::<acp::ContentBlock>("/properties/type/const")),
        ("tool content", list_variant_tags::<acp::ToolCallContent>("/properties/type/const")),
        ("tool kind", list_variant_tags::<acp::ToolKind>("/const")),
        ("stop reason", list_variant_tags::<acp::StopReason>("/const")),
        ("request", list_variant_tags::<acp::AgentRequest>("/x-method")),
    ];
    for (group, names) in groups {
        let missing: Vec<_> = names.iter().filter(|name| !rows.contains(&format!("{group}: {name}"))).collect();
        assert!(names.len() >= 4 && missing.is_empty(), "{group}: of {names:?}, no row for {missing:?}");
    }
}

#[test]
fn the_table_is_listed_only_by_its_name() {
    assert!(!Project::empty().run("list").expect(0, &["stream.grows"]).output.contains("parity"));
    Project::empty().run("list parity").expect(0, &["parity.kinds"]);
}

#[test]
fn the_panel_has_no_gap() {
    let rows = read_recorded_rows(&Project::empty().run("demo parity").expect(0, &[]));
    assert!(rows.keys().eq(&list_declared_rows()) && rows.values().all(|support| support == "native"), "{rows:#?}");
}

#[test]
fn a_plain_page_has_gaps_and_fallbacks_and_recovers_from_a_row_that_breaks_it() {
    let project = Project::for_page("workbench/index.html", "timeout: 5s\nbudget: 300ms");
    project.write("rows.yaml", include_str!("../steps/rows.yaml"));
    let rows = read_recorded_rows(&project.run("run rows.yaml").expect(0, &[]));
    // Each row's group is its expected support.
    assert!(rows.len() == 10 && rows.iter().all(|(row, support)| row.starts_with(support)), "{rows:#?}");
}
