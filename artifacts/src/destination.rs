//! Selects the output directory of a record or a comparison.

use std::fs;
use std::path::PathBuf;

use jiff::Timestamp;

use crate::Error;
use crate::text::to_file_name;

/// The output directory of a record.
#[derive(Clone, Debug)]
pub enum Destination {
    /// A new directory `<UTC date and time>-<label>` inside this one.
    Under(PathBuf),
    /// This directory, which must not contain a record.
    Exactly(PathBuf),
}

impl Destination {
    /// The default parent directory of records.
    pub const DEFAULT_DIRECTORY: &str = "evidence";

    /// The directory given with `--out`, or else a new one under `evidence`.
    pub fn from_output_option(out: Option<PathBuf>) -> Self {
        out.map_or_else(|| Self::Under(Self::DEFAULT_DIRECTORY.into()), Self::Exactly)
    }

    /// Creates the directory. `mkdir` is atomic, so concurrent runs never get the same dated name.
    pub(crate) fn create_directory(&self, date: Timestamp, label: &str) -> Result<PathBuf, Error> {
        let (Self::Under(directory) | Self::Exactly(directory)) = self;
        fs::create_dir_all(directory).map_err(|error| Error::write(directory, error))?;
        if matches!(self, Self::Exactly(_)) {
            return Ok(directory.clone());
        }
        let name = format!("{}-{}", date.strftime("%Y-%m-%dT%H-%M-%SZ"), to_file_name(label));
        let mut candidate = directory.join(&name);
        for number in 2_u64.. {
            match fs::create_dir(&candidate).map_err(|error| Error::write(&candidate, error)) {
                Err(Error::Exists(_)) => candidate = directory.join(format!("{name}-{number}")),
                result => return result.map(|()| candidate),
            }
        }
        Err(Error::Exists(candidate))
    }
}
