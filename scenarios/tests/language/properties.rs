//! Seeded properties of the parser.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use understudy_scenarios::{Nonce, Scenario, Step, escape};

use crate::{instantiate, parse};

const SAMPLE: &str = include_str!("../../../examples/scenarios/deploy-denied.yaml");

fn generate_adversarial_text() -> impl Strategy<Value = String> {
    let pieces =
        ["{{", "}}", "{", "a", "CWD", "#", "\n", "\r", " ", ": ", "- ", "'", "\"", "é", "1", ".", "~", "\t", "\u{1b}"];
    prop_oneof![
        any::<String>(),
        prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..40).prop_map(|it| it.concat())
    ]
}

fn build_steps_with_text(text: &str) -> serde_json::Value {
    json!([{ "say": text }, { "tool": { "id": "t", "title": text, "input": { "a": [text, null] } } }, { "stderr": text }])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn escaped_text_round_trips(text in generate_adversarial_text()) {
        let steps = serde_json::from_value(build_steps_with_text(&escape(&text))).unwrap();
        let written = Scenario { steps, ..Scenario::default() }.to_yaml().unwrap();
        prop_assert_eq!(instantiate(&written).steps, serde_json::from_value::<Vec<Step>>(build_steps_with_text(&text)).unwrap());
    }

    #[test]
    fn corrupted_file_round_trips_or_error_names_file(offset in 0..SAMPLE.len(), deleted_len in 0..9usize, text in generate_adversarial_text()) {
        let corrupted = format!("{}{text}{}", &SAMPLE[..offset], &SAMPLE[SAMPLE.len().min(offset + deleted_len)..]);
        match Scenario::parse("test.yaml", &corrupted) {
            Ok(scenario) => prop_assert_eq!(parse(&scenario.to_yaml().unwrap()).steps, scenario.steps),
            Err(error) => prop_assert!(error.to_string().contains("test.yaml"), "{}", error),
        }
    }

    #[test]
    fn finds_markers_with_any_separator(names in prop::collection::vec("[a-z]{1,8}[0-9]{0,3}", 1..5), separator in "[0-9 é]{0,3}") {
        let nonce = Nonce::random().unwrap();
        let markers: Vec<_> = names.iter().map(|name| nonce.format_marker(name)).collect();
        let text = markers.join(&separator);
        prop_assert_eq!(nonce.find_markers(&text).collect::<Vec<_>>(), markers);
    }
}
