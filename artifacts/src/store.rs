//! Writes a record's files. Each is created exclusively, so no other file is overwritten.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::evidence::read_events;
use crate::text::{escape_controls, to_file_name};
use crate::{Destination, Error, Event, EventKind, Record, Screenshot, views};

pub(crate) const RECORD_FILE: &str = "record.json";
pub(crate) const EVENTS_FILE: &str = "events.jsonl";
pub(crate) const REPORT_FILE: &str = "report.html";
const MARKDOWN_FILE: &str = "record.md";
const JUNIT_FILE: &str = "junit.xml";
const FRAMES_FILE: &str = "peer.jsonl";
const APP_LOG_FILE: &str = "app.log";
pub(crate) const SCREENSHOT_DIRECTORY: &str = "screenshots";
/// The suffix of a file that is renamed once it is complete.
const TEMPORARY_SUFFIX: &str = ".part";

/// An append-only file of lines. It is unbuffered, so a killed run loses nothing that was appended.
struct Log {
    path: PathBuf,
    file: File,
}

impl Log {
    fn create(path: PathBuf) -> Result<Self, Error> {
        Ok(Self { file: File::create_new(&path).map_err(|error| Error::write(&path, error))?, path })
    }

    fn append(&mut self, line: String) -> Result<(), Error> {
        self.file.write_all((line + "\n").as_bytes()).map_err(|error| Error::write(&self.path, error))
    }
}

/// The event log, and the two logs that are derived from it.
struct Logs {
    events: Log,
    frames: Log,
    app: Log,
}

impl Logs {
    fn create(directory: &Path, suffix: &str) -> Result<Self, Error> {
        // Of two concurrent runs, the one that creates the event log owns the directory; the other must create nothing.
        let create_log = |name| Log::create(directory.join(format!("{name}{suffix}")));
        Ok(Self { events: create_log(EVENTS_FILE)?, frames: create_log(FRAMES_FILE)?, app: create_log(APP_LOG_FILE)? })
    }

    fn append(&mut self, event: &Event) -> Result<(), Error> {
        match &event.kind {
            EventKind::Frame { connection, direction, text } => {
                let check = event.attempt.as_ref().map(|attempt| &attempt.check);
                let mut line =
                    json!({ "at_ms": event.at_ms, "check": check, "connection": connection, "direction": direction });
                match serde_json::from_str::<Value>(text) {
                    Ok(frame) => line["frame"] = frame,
                    Err(_) => line["text"] = text.as_str().into(),
                }
                self.frames.append(line.to_string())?;
            }
            EventKind::AppOutput { text } => self.app.append(escape_controls(text))?,
            _ => {}
        }
        self.events.append(serde_json::to_string(event).map_err(Error::render)?)
    }
}

/// The directory of a record that is being written.
pub(crate) struct Store {
    directory: PathBuf,
    logs: Logs,
    /// The files that will be hashed.
    files: Vec<String>,
    /// Screenshot names, in lower case for case-insensitive file systems, each with the last numeric suffix used.
    used_names: HashMap<String, usize>,
}

impl Store {
    pub fn create(destination: &Destination, date: Timestamp, label: &str) -> Result<Self, Error> {
        let directory = destination.create_directory(date, label)?;
        let names = [
            RECORD_FILE,
            EVENTS_FILE,
            REPORT_FILE,
            MARKDOWN_FILE,
            JUNIT_FILE,
            FRAMES_FILE,
            APP_LOG_FILE,
            SCREENSHOT_DIRECTORY,
        ];
        if let Some(path) = names.iter().map(|name| directory.join(name)).find(|path| path.exists()) {
            return Err(Error::Exists(path));
        }
        let logs = Logs::create(&directory, "")?;
        let screenshots = directory.join(SCREENSHOT_DIRECTORY);
        fs::create_dir(&screenshots).map_err(|error| Error::write(&screenshots, error))?;
        let files = [EVENTS_FILE, FRAMES_FILE, APP_LOG_FILE].map(str::to_owned).into();
        Ok(Self { directory, logs, files, used_names: HashMap::new() })
    }

    pub fn get_directory(&self) -> &Path {
        &self.directory
    }

    /// Appends `event` to the logs. For a screenshot, writes the bytes from `get_png` and stores the file's path in
    /// `event`.
    pub fn append(
        &mut self,
        event: &mut Event,
        get_png: impl FnOnce(&mut Screenshot) -> Result<Vec<u8>, Error>,
    ) -> Result<(), Error> {
        if let EventKind::Screenshot(screenshot) | EventKind::Parity { screenshot: Some(screenshot), .. } =
            &mut event.kind
        {
            let bytes = get_png(screenshot)?;
            let check = event.attempt.as_ref().map_or("", |attempt| &attempt.check);
            screenshot.file = self.allocate_screenshot_path(&format!("{check} {}", screenshot.name));
            self.add_file(&screenshot.file, &bytes)?;
        }
        self.logs.append(event)
    }

    /// Replaces the logs with those of `events`. Each file is replaced atomically.
    pub fn rewrite_logs(&mut self, events: &[Event]) -> Result<(), Error> {
        let mut logs = Logs::create(&self.directory, TEMPORARY_SUFFIX)?;
        events.iter().try_for_each(|event| logs.append(event))?;
        for log in [&mut logs.events, &mut logs.frames, &mut logs.app] {
            let path = log.path.with_extension("");
            fs::rename(&log.path, &path).map_err(|error| Error::write(&path, error))?;
            log.path = path;
        }
        self.logs = logs;
        Ok(())
    }

    /// Writes the views, and last of all `record.json` with the hash of every file.
    pub fn finalize(mut self, record: &mut Record) -> Result<(), Error> {
        self.add_file(MARKDOWN_FILE, views::render_markdown(record)?.as_bytes())?;
        self.add_file(JUNIT_FILE, views::render_junit(record)?.as_bytes())?;
        self.add_file(REPORT_FILE, views::render_report(record, &read_events(&self.directory)?, true)?.as_bytes())?;
        self.files.sort();
        for name in self.files {
            let path = self.directory.join(&name);
            record.files.insert(name, compute_sha256(&fs::read(&path).map_err(|error| Error::write(&path, error))?));
        }
        let serialize =
            |record: &Record| serde_json::to_string_pretty(record).map(|text| text + "\n").map_err(Error::render);
        record.sha256 = compute_sha256(serialize(record)?.as_bytes());
        // The rename is atomic: after a kill, readers find either the complete file or none, and then use the events.
        let temporary_path = self.directory.join(format!("{RECORD_FILE}{TEMPORARY_SUFFIX}"));
        let path = self.directory.join(RECORD_FILE);
        write_new_file(&temporary_path, serialize(record)?.as_bytes())?;
        fs::rename(temporary_path, &path).map_err(|error| Error::write(&path, error))
    }

    fn allocate_screenshot_path(&mut self, subject: &str) -> String {
        let stem = to_file_name(subject);
        let mut name = stem.clone();
        let mut number = self.used_names.get(&stem.to_lowercase()).copied().unwrap_or(1);
        while self.used_names.contains_key(&name.to_lowercase()) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        self.used_names.extend([(name.to_lowercase(), 1), (stem.to_lowercase(), number)]);
        format!("{SCREENSHOT_DIRECTORY}/{name}.png")
    }

    fn add_file(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.files.push(name.to_owned());
        write_new_file(&self.directory.join(name), bytes)
    }
}

pub(crate) fn write_new_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    File::create_new(path).and_then(|mut file| file.write_all(bytes)).map_err(|error| Error::write(path, error))
}

pub(crate) fn compute_sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
