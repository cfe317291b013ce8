//! Minimal, atomic edits to a user's files.

pub mod json;
pub mod yaml;

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use tempfile::NamedTempFile;
use understudy_scenarios::Diagnostic;

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// How many times an edit starts again because another process saved the file meanwhile.
const MAX_UPDATE_ATTEMPTS: usize = 5;
/// The mode of a new file, before the umask is applied.
const NEW_FILE_MODE: u32 = 0o666;

/// Why a file could not be edited.
#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it does not parse: {0}")]
    Syntax(String),
    #[error(
        "`{key}` is written in a form that cannot be extended safely, such as an alias; add {entries} to it by hand"
    )]
    UnsupportedForm { key: String, entries: String },
    #[error("another process keeps changing it")]
    ConcurrentWrites,
}

impl From<Diagnostic> for EditError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Syntax(diagnostic.message().to_owned())
    }
}

/// Atomically replaces the current content of `path` with the text that `edit` returns, and returns its other value.
///
/// Symbolic links, the mode, a byte-order mark and CRLF line endings are preserved. If the text is unchanged, the file
/// is not written.
pub fn update_file<T>(
    path: &Path,
    mut edit: impl FnMut(&str) -> Result<(String, T), EditError>,
) -> Result<T, EditError> {
    let path = path.canonicalize()?;
    for _ in 0..MAX_UPDATE_ATTEMPTS {
        let original = fs::read_to_string(&path)?;
        let encoding = TextEncoding::detect(&original);
        let (edited, value) = edit(&encoding.decode(&original))?;
        let edited = encoding.encode(&edited);
        if edited == original {
            return Ok(value);
        }
        // A rename would also replace a write-protected file, so the permission is tested by opening it.
        let metadata = File::options().write(true).open(&path)?.metadata()?;
        let replacement = write_temporary_file(&path, &edited, metadata.mode())?;
        // Only a privileged process may set another owner.
        _ = fchown(replacement.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        replacement.as_file().set_permissions(metadata.permissions())?;
        if fs::read(&path)? == original.as_bytes() {
            replacement.persist(&path).map_err(io::Error::from)?;
            return Ok(value);
        }
    }
    Err(EditError::ConcurrentWrites)
}

/// Atomically creates `path` with `text`. It fails if `path` exists.
pub fn create_file(path: &Path, text: &str) -> io::Result<()> {
    write_temporary_file(path, text, NEW_FILE_MODE)?.persist_noclobber(path)?;
    Ok(())
}

/// The file is in the directory of `destination`, so that it can be renamed to it.
fn write_temporary_file(destination: &Path, text: &str, mode: u32) -> io::Result<NamedTempFile> {
    let directory = destination.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(directory)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// The properties of a text file that are removed before an edit and restored after it.
struct TextEncoding {
    has_byte_order_mark: bool,
    /// False for mixed line endings, which are passed to the edit as they are.
    has_only_crlf: bool,
    lacks_final_newline: bool,
}

impl TextEncoding {
    fn detect(text: &str) -> Self {
        let crlf_count = text.matches("\r\n").count();
        Self {
            has_byte_order_mark: text.starts_with(BYTE_ORDER_MARK),
            has_only_crlf: crlf_count > 0 && crlf_count == text.matches('\n').count(),
            lacks_final_newline: !text.ends_with('\n'),
        }
    }

    fn decode(&self, text: &str) -> String {
        let mut text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).to_owned();
        if self.lacks_final_newline {
            text.push('\n');
        }
        if self.has_only_crlf { text.replace("\r\n", "\n") } else { text }
    }

    fn encode(&self, text: &str) -> String {
        let text = text.strip_suffix('\n').filter(|_| self.lacks_final_newline).unwrap_or(text);
        let prefix = if self.has_byte_order_mark { BYTE_ORDER_MARK } else { "" };
        let line_ending = if self.has_only_crlf { "\r\n" } else { "\n" };
        prefix.to_owned() + &text.replace('\n', line_ending)
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    fn append_line(text: &str) -> Result<(String, ()), EditError> {
        Ok((format!("{text}new\n"), ()))
    }

    #[test]
    fn the_byte_order_mark_and_line_endings_are_preserved() {
        let file = NamedTempFile::new().unwrap();
        for (original, expected) in [
            ("\u{feff}a\r\nb\r\n", "\u{feff}a\r\nb\r\nnew\r\n"),
            ("a\r\nb", "a\r\nb\r\nnew"),
            ("a\r\nb\n", "a\r\nb\nnew\n"),
            ("a", "a\nnew"),
        ] {
            fs::write(&file, original).unwrap();
            update_file(file.path(), append_line).unwrap();
            assert_eq!(fs::read_to_string(&file).unwrap(), expected);
        }
    }

    #[test]
    fn a_symbolic_link_and_the_mode_are_preserved() {
        let directory = tempfile::tempdir().unwrap();
        let target = directory.path().join("target");
        let link = directory.path().join("link");
        fs::write(&target, "a\n").unwrap();
        fs::set_permissions(&target, Permissions::from_mode(0o662)).unwrap();
        symlink("target", &link).unwrap();
        update_file(&link, append_line).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), "a\nnew\n");
        assert_eq!(target.metadata().unwrap().mode() & 0o777, 0o662);
        assert_eq!(directory.path().read_dir().unwrap().count(), 2);
    }

    #[test]
    fn a_save_during_the_edit_is_not_lost() {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, "old\n").unwrap();
        let save_and_append = |text: &str| {
            fs::write(&file, "saved\n").unwrap();
            append_line(text)
        };
        update_file(file.path(), save_and_append).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "saved\nnew\n");
    }

    #[test]
    fn an_unchanged_file_is_not_replaced() {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, "\u{feff}a\r\nb").unwrap();
        update_file(file.path(), |text| Ok((text.to_owned(), ()))).unwrap();
        assert_eq!(file.path().metadata().unwrap().ino(), file.as_file().metadata().unwrap().ino());
    }
}
