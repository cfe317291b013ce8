//! Helpers that several subcommands share.

use understudy_artifacts::Error;
use understudy_driver::RealAgent;
use understudy_scenarios::{Diagnostic, Scenario, select};

use crate::reporter::print_warning;
use crate::runner::Options;

/// Returns the scenarios that `options.selection` names. With `--agent`, it may also name the default live check.
pub fn select_scenarios(options: &Options) -> Result<Vec<Scenario>, Diagnostic> {
    let mut live = if options.agent.is_some() { RealAgent::select_checks(&[]) } else { Vec::new() };
    live.retain(|turn| options.selection.contains(&turn.id));
    let others: Vec<_> = options.selection.iter().filter(|name| live.iter().all(|turn| turn.id != **name)).collect();
    if live.is_empty() || !others.is_empty() {
        live.extend(select(&others)?);
    }
    Ok(live)
}

/// Prints a warning for each record that could not be opened, and returns the opened value.
pub fn warn_about_unreadable<T>((opened, unreadable): (T, Vec<Error>)) -> T {
    unreadable.iter().for_each(|error| print_warning(&format!("record ignored: {error}")));
    opened
}
