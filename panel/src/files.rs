//! Handlers for the agent's `fs/*` requests, restricted to the session's working directory.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use agent_client_protocol_schema::v1::{Error, ErrorCode, ReadTextFileRequest, WriteTextFileRequest};
use serde_json::{Value, json};

const MAX_FILE_BYTES: u64 = 16 << 20;

/// Handles `fs/read_text_file`.
pub fn read_text_file(root: &Path, request: &ReadTextFileRequest) -> Result<Value, Error> {
    let path = resolve_within_root(root, &request.path)?;
    let metadata = fs::metadata(&path).map_err(convert_io_error)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(invalid_params(format!(
            "{} is not a file of at most {} MiB",
            path.display(),
            MAX_FILE_BYTES >> 20
        )));
    }
    let text = fs::read_to_string(path).map_err(convert_io_error)?;
    let skipped_lines = request.line.map_or(0, |line| line.saturating_sub(1) as usize);
    let limit = request.limit.map_or(usize::MAX, |limit| limit as usize);
    Ok(json!({ "content": text.split_inclusive('\n').skip(skipped_lines).take(limit).collect::<String>() }))
}

/// Handles `fs/write_text_file`.
pub fn write_text_file(root: &Path, request: &WriteTextFileRequest) -> Result<Value, Error> {
    let path = resolve_within_root(root, &request.path)?;
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(&path, &request.content))
        .map_err(convert_io_error)?;
    Ok(json!({}))
}

/// Resolves symlinks in `path`, which need not exist. Fails unless the result is inside the canonical path `root`.
pub fn resolve_within_root(root: &Path, path: &Path) -> Result<PathBuf, Error> {
    let resolve_path = || {
        // A dangling symlink exists but cannot be canonicalized, so it is rejected instead of followed.
        let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
        let mut resolved = existing.canonicalize().ok()?;
        for component in path.strip_prefix(existing).ok()?.components() {
            let Component::Normal(name) = component else { return None };
            resolved.push(name);
        }
        Some(resolved)
    };
    resolve_path()
        .filter(|resolved| path.is_absolute() && resolved.starts_with(root))
        .ok_or_else(|| invalid_params(format!("{} is not an absolute path inside {}", path.display(), root.display())))
}

/// Builds a JSON-RPC "invalid params" error.
pub fn invalid_params(message: impl ToString) -> Error {
    Error::new(ErrorCode::InvalidParams.into(), message.to_string())
}

/// Converts an I/O error to a JSON-RPC error.
pub fn convert_io_error(error: io::Error) -> Error {
    let code =
        if error.kind() == io::ErrorKind::NotFound { ErrorCode::ResourceNotFound } else { ErrorCode::InternalError };
    Error::new(code.into(), error.to_string())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn rejects_paths_outside_root() {
        let temp_directory = tempfile::tempdir().unwrap();
        let outside = temp_directory.path().canonicalize().unwrap();
        let root = outside.join("project");
        fs::create_dir(&root).unwrap();
        symlink(&outside, root.join("link")).unwrap();
        symlink(outside.join("missing"), root.join("dangling")).unwrap();
        for escape in ["../a", "new/../../a", "link/a", "dangling", "../project-two/a"] {
            assert!(resolve_within_root(&root, &root.join(escape)).is_err(), "{escape}");
        }
        assert!(resolve_within_root(&root, Path::new("relative")).is_err());
        assert_eq!(resolve_within_root(&root, &root.join("link/project/new/a")).unwrap(), root.join("new/a"));
    }

    #[test]
    fn reads_line_range_of_written_file() {
        let temp_directory = tempfile::tempdir().unwrap();
        let root = temp_directory.path().canonicalize().unwrap();
        let path = root.join("new/notes.txt");
        write_text_file(&root, &WriteTextFileRequest::new("s", &path, "one\r\ntwo\r\nthree")).unwrap();
        let second_line = read_text_file(&root, &ReadTextFileRequest::new("s", &path).line(2).limit(1)).unwrap();
        assert_eq!(second_line, json!({ "content": "two\r\n" }));
    }
}
