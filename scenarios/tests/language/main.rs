//! The scenario language, through the crate's public interface.

mod diagnostics;
mod files;
mod import;
mod markers;
mod properties;
mod templates;

use understudy_scenarios::{Instance, Scenario, Variables};

fn parse(text: &str) -> Scenario {
    Scenario::parse("test.yaml", text).unwrap()
}

fn instantiate(text: &str) -> Instance {
    parse(text).instantiate(&Variables { scratch: "/s".into(), listener: "http://l.invalid".into() }).unwrap()
}

fn get_parse_error(text: &str) -> String {
    Scenario::parse("test.yaml", text).unwrap_err().to_string()
}
