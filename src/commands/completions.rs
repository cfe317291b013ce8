//! `understudy completions`

use clap::CommandFactory;

use crate::exit::{CommandResult, Exit};
use crate::reporter::print_result;

#[derive(clap::Args)]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn run(arguments: &Arguments) -> CommandResult {
    // The generator panics on a failed write, so it writes to a buffer.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut crate::Arguments::command(), "understudy", &mut script);
    print_result(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Exit::Passed)
}
