//! Scenarios and configurations.

use std::collections::BTreeSet;
use std::path::Path;

use understudy_artifacts::Redactor;
use understudy_scenarios::{Scenario, Source, Step, Variables};

use crate::{ROOT, check_error_message, read_sample, read_scenarios, run_fuzzer};
use acp_understudy::config::{LoadedConfig, collect_secrets};

/// In a directory where an `include` finds nothing.
const NAME: &str = "/nonexistent/input.yaml";

#[test]
fn fuzz_scenario() {
    let mut samples = read_scenarios(&["scenarios/library", "examples/scenarios", "examples/design", "tests/steps"]);
    // The few that expand to megabytes would take most of the time.
    samples.retain(|text| !text.contains("iB of") && !text.contains("times: 500"));
    run_fuzzer("scenario", 300, samples, |input| {
        let text = String::from_utf8_lossy(input);
        let scenario = match Scenario::parse(NAME, &text) {
            Ok(scenario) => scenario,
            Err(diagnostic) => {
                assert!(
                    !diagnostic.message().is_empty() && diagnostic.to_string().contains(NAME),
                    "no location: {diagnostic}"
                );
                return false;
            }
        };
        let written = scenario.to_yaml().unwrap();
        assert_eq!(Scenario::parse(NAME, &written).unwrap().to_yaml().unwrap(), written);
        if !text.contains('\r') {
            let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            assert_eq!(Scenario::parse(NAME, &from_windows).unwrap().steps, scenario.steps);
        }
        let instance = scenario.instantiate(&Variables::default()).unwrap();
        Step::walk(&instance.steps, &mut |step| assert!(step.to_string().starts_with(&step.key())));
        true
    });
}

#[test]
fn fuzz_configuration() {
    let examples = Path::new(ROOT).join("examples").read_dir().unwrap();
    let files = BTreeSet::from_iter(examples.map(|example| example.unwrap().path().join("understudy.yaml")));
    let mut samples = Vec::from_iter(files.iter().filter(|file| file.is_file()).map(read_sample));
    assert!(!samples.is_empty(), "no example has a configuration");
    samples.push(
        "app:\n  url: http://127.0.0.1:8000/?agent=${AGENT_URL}\n  cookies: { session: abcd-1234 }\n  \
         storage: { token: '$${a}' }\nopen:\n  - type: { text: hunter22, into: { field: Password } }\n  - press: Enter\n\
         agent: { as: [agent], listen: 3017 }\nui: { stop: { css: .stop } }\ntimeout: 5s\nskip: { plan: none }\n"
            .to_owned(),
    );
    run_fuzzer("configuration", 300, samples, |input| {
        let source = Source::new(NAME, &String::from_utf8_lossy(input));
        let Some(loaded) = check_error_message(LoadedConfig::parse(source, Path::new("/nonexistent"))) else {
            return false;
        };
        let redactor = Redactor::without_environment(collect_secrets(&loaded.config));
        assert!(redactor.get_secrets().iter().all(|secret| redactor.redact_text(secret) != *secret));
        true
    });
}
