//! `understudy init`

use std::path::Path;

use serde_json::{Map, Value};
use understudy_scenarios::Source;

use crate::config::DEFAULT_FILE_NAMES;
use crate::edit::{create_file, json, update_file};
use crate::exit::{CommandError, CommandResult, Exit};
use crate::reporter::print_line;

const CONFIG_FILE: &str = DEFAULT_FILE_NAMES[0];
const PACKAGE_FILE: &str = "package.json";
const SCRIPT_NAME: &str = "acceptance:agent-ui";
/// Dev servers that take no port from the environment, and bind `localhost`, which may resolve to IPv6 only.
const TOOLS_WITH_PORT_FLAG: [&str; 4] = ["vite", "astro", "ng serve", "webpack"];

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> CommandResult {
    if let Some(name) = DEFAULT_FILE_NAMES.into_iter().find(|name| Path::new(name).exists()) {
        return Err(CommandError::bad_input(format!("{name} exists already, and was not changed")));
    }
    let package = Path::new(PACKAGE_FILE).exists().then(read_package).transpose()?;
    let scripts = package.as_ref().and_then(|package| package.get("scripts")).unwrap_or(&Value::Null);
    let config = include_str!("init.yaml").replace("START", &infer_start_command(scripts));
    create_file(Path::new(CONFIG_FILE), &config)
        .map_err(|error| CommandError::could_not_run(format!("cannot write {CONFIG_FILE}: {error}")))?;
    print_line(&format!("Wrote {CONFIG_FILE}."));
    if package.is_some() && add_script()? {
        print_line(&format!("Added the script `{SCRIPT_NAME}` to {PACKAGE_FILE}."));
    }
    print_line(&format!("Next: check `app.start` and `app.env` in {CONFIG_FILE}, then run `understudy doctor`."));
    Ok(Exit::Passed)
}

fn read_package() -> Result<Map<String, Value>, CommandError> {
    serde_json::from_str(Source::read(Path::new(PACKAGE_FILE))?.text())
        .map_err(|error| CommandError::bad_input(format!("{PACKAGE_FILE} is not a JSON object: {error}")))
}

/// Returns whether the script was added. An existing one is kept.
fn add_script() -> Result<bool, CommandError> {
    let edit = |text: &str| match json::add_nested_property(text, "scripts", SCRIPT_NAME, "understudy run")? {
        Some(edited) => Ok((edited, true)),
        None => Ok((text.to_owned(), false)),
    };
    update_file(Path::new(PACKAGE_FILE), edit).map_err(|error| {
        CommandError::could_not_run(format!("cannot update {PACKAGE_FILE}, so it is unchanged: {error}"))
    })
}

fn infer_start_command(scripts: &Value) -> String {
    let Some((name, script)) = ["dev", "start"].into_iter().find_map(|name| Some((name, scripts[name].as_str()?)))
    else {
        return "./your-server --port \"$PORT\"".to_owned();
    };
    if TOOLS_WITH_PORT_FLAG.iter().any(|tool| script.contains(tool)) {
        format!("npm run {name} -- --host 127.0.0.1 --port \"$PORT\"")
    } else {
        format!("npm run {name}")
    }
}
