//! `understudy list`: one line for each check, id first.

use crate::exit::{CommandResult, Exit};
use crate::reporter::print_result;

#[derive(clap::Args)]
pub struct Arguments {
    /// Check ids, groups, scenario files or directories [default: every built-in check]
    #[arg(value_name = "WHAT")]
    selection: Vec<String>,
    /// Print a page of Markdown, with each check's reason, parts and conditions
    #[arg(long)]
    markdown: bool,
}

pub fn run(arguments: &Arguments) -> CommandResult {
    let checks = understudy_scenarios::select(&arguments.selection)?;
    if arguments.markdown {
        print_result(&crate::reporter::catalogue::render_markdown(&checks))?;
        return Ok(Exit::Passed);
    }
    let width = checks.iter().map(|check| check.id.chars().count()).max().unwrap_or_default();
    for check in checks {
        let needs = check.needs.iter().map(|need| format!("needs {need}"));
        let notes: Vec<_> =
            check.groups.iter().cloned().chain(check.advice.then(|| "advice".to_owned())).chain(needs).collect();
        let notes = if notes.is_empty() { String::new() } else { format!(" [{}]", notes.join(", ")) };
        let line = format!("{:width$}  {}{notes}", check.id, check.title).replace(char::is_control, " ");
        print_result(line.trim_end())?;
    }
    Ok(Exit::Passed)
}
