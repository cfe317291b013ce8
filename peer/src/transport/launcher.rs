//! The executable that an app starts as its agent.

use std::fs::{DirBuilder, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

const LAUNCHER_NAME: &str = "understudy-agent";
/// The script contains the hub's token, so only the owner has access.
const OWNER_ONLY_MODE: u32 = 0o700;

/// Writes a script that runs `program peer --connect` against the hub at `url`, and returns its path.
///
/// The script needs no arguments and no environment, responds to `--version`, and ignores other arguments. `directory`
/// is created with access for the owner only. It also gets a symbolic link for each of `aliases`, for use in `PATH`.
pub fn write_launcher(directory: &Path, program: &Path, url: &str, aliases: &[String]) -> io::Result<PathBuf> {
    let create_error = |message: String| io::Error::new(io::ErrorKind::InvalidInput, message);
    let quote = |text: &str| shlex::try_quote(text).map(String::from).map_err(|error| create_error(error.to_string()));
    let program = program.to_str().ok_or_else(|| create_error(format!("{} is not UTF-8", program.display())))?;
    // The token is passed in the environment, because other users can read a process's arguments.
    let script = format!(
        "#!/bin/sh\n\
         for argument; do [ \"$argument\" = --version ] && echo {} && exit; done\n\
         AGENT_URL={} exec {} peer --connect\n",
        env!("CARGO_PKG_VERSION"),
        quote(url)?,
        quote(program)?,
    );
    DirBuilder::new().recursive(true).mode(OWNER_ONLY_MODE).create(directory)?;
    let path = directory.join(LAUNCHER_NAME);
    OpenOptions::new().write(true).create_new(true).mode(OWNER_ONLY_MODE).open(&path)?.write_all(script.as_bytes())?;
    for alias in aliases {
        if Path::new(alias).file_name() != Some(alias.as_ref()) {
            return Err(create_error(format!("`{alias}` is not a plain command name")));
        }
        if !directory.join(alias).exists() {
            symlink(LAUNCHER_NAME, directory.join(alias))?;
        }
    }
    Ok(path)
}
