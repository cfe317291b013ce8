//! Errors in writing or reading a record.

use std::io;
use std::path::{Path, PathBuf};

/// Why a record could not be written, read or merged.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The output path already exists.
    #[error("{} already exists, and evidence is never overwritten; choose another directory", .0.display())]
    Exists(PathBuf),
    /// The output path of a history page names another kind of file.
    #[error("{} already exists and is not a history page; choose another file with --out", .0.display())]
    NotHistoryPage(PathBuf),
    /// A file could not be written.
    #[error("cannot write {}: {source}", path.display())]
    Write {
        /// The file or directory.
        path: PathBuf,
        /// The underlying I/O error.
        source: io::Error,
    },
    /// A file is missing or malformed.
    #[error("cannot read {}: {reason}", path.display())]
    Read {
        /// The file or directory.
        path: PathBuf,
        /// Why it cannot be read.
        reason: String,
    },
    /// The records are not the shards of one run.
    #[error("cannot merge: {0}")]
    Merge(String),
    /// A screenshot could not be decoded or encoded.
    #[error("invalid PNG image: {0}")]
    Image(#[from] image::ImageError),
    /// A view could not be rendered.
    #[error("cannot render the record: {0}")]
    Render(String),
}

impl Error {
    /// Whether the cause is the user's input, rather than the environment.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Exists(_) | Self::NotHistoryPage(_) | Self::Read { .. } | Self::Merge(_))
    }

    pub(crate) fn write(path: &Path, source: io::Error) -> Self {
        match source.kind() {
            io::ErrorKind::AlreadyExists => Self::Exists(path.to_owned()),
            _ => Self::Write { path: path.to_owned(), source },
        }
    }

    pub(crate) fn read(path: &Path, reason: impl ToString) -> Self {
        Self::Read { path: path.to_owned(), reason: reason.to_string() }
    }

    pub(crate) fn render(reason: impl ToString) -> Self {
        Self::Render(reason.to_string())
    }
}
