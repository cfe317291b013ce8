//! `understudy schema`: JSON Schemas, generated from the types that read and write the files.

use schemars::schema_for;

use crate::exit::{CommandResult, Exit};
use crate::reporter::print_result;

#[derive(clap::Args)]
pub struct Arguments {
    /// Which kind of file
    kind: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A scenario
    Scenario,
    /// understudy.yaml
    Config,
    /// record.json
    Record,
}

pub fn run(arguments: &Arguments) -> CommandResult {
    let schema = match arguments.kind {
        Kind::Scenario => schema_for!(understudy_scenarios::Scenario),
        Kind::Config => schema_for!(understudy_driver::Config),
        Kind::Record => schema_for!(understudy_artifacts::Record),
    };
    print_result(&format!("{:#}", schema.as_value()))?;
    Ok(Exit::Passed)
}
