//! Finds, parses and validates `understudy.yaml`.

mod accept;
mod secrets;
mod validation;

use std::path::{Path, PathBuf};

pub(crate) use accept::accept_results;
pub use secrets::collect_secrets;
use understudy_driver::Config;
use understudy_scenarios::{Diagnostic, Source};
pub(crate) use validation::validate_check_names;

/// The file names that are tried without `--config`.
pub const DEFAULT_FILE_NAMES: [&str; 2] = ["understudy.yaml", "understudy.yml"];

/// A validated configuration, with its source text and directory.
pub struct LoadedConfig {
    pub config: Config,
    pub source: Source,
    pub directory: PathBuf,
}

impl LoadedConfig {
    /// Loads the file `explicit_path`, or else a default file from that directory or the working directory.
    pub fn find(explicit_path: Option<&Path>) -> Result<Self, Diagnostic> {
        let find_default =
            |directory: &Path| DEFAULT_FILE_NAMES.iter().map(|name| directory.join(name)).find(|path| path.exists());
        let path = match explicit_path {
            Some(file) if !file.is_dir() => Some(file.to_owned()),
            directory => find_default(directory.unwrap_or(Path::new(""))),
        };
        let create_not_found_error = || {
            let help = "`understudy init` writes one, and `--config FILE` names one; `understudy demo` needs none";
            Diagnostic::new("understudy.yaml was not found").help(help.to_owned())
        };
        let path = path.ok_or_else(create_not_found_error)?;
        let directory = path.parent().filter(|directory| !directory.as_os_str().is_empty()).unwrap_or(Path::new("."));
        tracing::debug!(path = %path.display(), "reading the configuration");
        Self::parse(Source::read(&path)?, directory)
    }

    /// Parses and validates `source`. Relative paths in it are resolved against `directory`.
    pub fn parse(source: Source, directory: &Path) -> Result<Self, Diagnostic> {
        if source.text().trim().is_empty() {
            let help = "`app.url` is required; delete the file, then run `understudy init`".to_owned();
            return Err(Diagnostic::new(format!("{} is empty", source.name())).help(help));
        }
        let loaded = Self { config: source.parse()?, source, directory: directory.to_owned() };
        validation::validate_config(&loaded)?;
        Ok(loaded)
    }
}
