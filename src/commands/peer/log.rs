//! `--log`: a JSON line for each frame and finding.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use serde_json::json;
use understudy_artifacts::Redactor;
use understudy_peer::{Event, Observer};

use crate::exit::CommandError;
use crate::reporter::print_warning;

/// Frames contain the user's prompts and files, so only the owner may read a new log.
const FILE_MODE: u32 = 0o600;
/// The first bytes of every line of a log.
const LINE_PREFIX: &[u8] = br#"{"ms":"#;

/// Returns whether `path` is a regular file whose content is not a log.
fn has_other_content(path: &Path) -> io::Result<bool> {
    // `/dev/stderr` resolves to a regular file if standard error is redirected to one.
    if path.starts_with("/dev") || !path.is_file() {
        return Ok(false);
    }
    let mut prefix = Vec::new();
    File::open(path)?.take(LINE_PREFIX.len() as u64).read_to_end(&mut prefix)?;
    Ok(!prefix.is_empty() && prefix != LINE_PREFIX)
}

/// Opens `path` for appending, because a client may start several agents with the same command. Each line is
/// redacted by `redactor`.
pub fn open_log(path: &Path, redactor: Redactor) -> Result<Observer, CommandError> {
    let name = path.display();
    let create_error = |error: io::Error| CommandError::bad_input(format!("cannot write {name}: {error}"));
    if has_other_content(path).map_err(create_error)? {
        return Err(CommandError::bad_input(format!(
            "{name} exists and is not a frame log; remove it, or change --log"
        )));
    }
    let file = File::options().append(true).create(true).mode(FILE_MODE).open(path).map_err(create_error)?;
    let file = Mutex::new(Some(file));
    let start_time = Instant::now();
    Ok(Arc::new(move |event| {
        let (frame, finding) = match event {
            Event::Frame(frame) => (frame, None),
            Event::Finding(finding) => (finding.frame, Some(finding.message)),
        };
        let mut line =
            json!({ "ms": (frame.at - start_time).as_micros() as f64 / 1000.0, "connection": frame.connection });
        match finding {
            Some(message) => line["finding"] = message.into(),
            None => {
                line["direction"] = json!(frame.direction);
                line["frame"] = serde_json::from_str(&frame.text).unwrap_or_else(|_| json!(&*frame.text));
            }
        }
        redactor.redact_json(&mut line);
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(Err(error)) = file.as_mut().map(|file| file.write_all(format!("{line}\n").as_bytes())) {
            *file = None;
            print_warning(&format!("cannot write to the log, so logging has stopped: {error}"));
        }
    }))
}
