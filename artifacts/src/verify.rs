//! Checks a record's files against the hashes in `record.json`.

use std::fs;

use crate::store::{RECORD_FILE, SCREENSHOT_DIRECTORY, compute_sha256};
use crate::{Error, Evidence};

/// The result of [`verify_record`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verification {
    /// Whether the record has hashes. A killed run does not write them.
    pub has_hashes: bool,
    /// Listed files that cannot be read.
    pub missing: Vec<String>,
    /// Listed files whose hash differs.
    pub changed: Vec<String>,
    /// Files in the directory that the record does not list.
    pub unlisted: Vec<String>,
}

impl Verification {
    /// Whether any file is missing or changed.
    pub fn is_damaged(&self) -> bool {
        !self.missing.is_empty() || !self.changed.is_empty()
    }
}

/// Hashes every file that the record lists, and `record.json` itself.
pub fn verify_record(evidence: &Evidence) -> Result<Verification, Error> {
    let Evidence { directory, record } = evidence;
    let mut result = Verification { has_hashes: directory.join(RECORD_FILE).exists(), ..Verification::default() };
    if !result.has_hashes {
        let screenshots = record.screenshots.iter().map(|screenshot| screenshot.file.clone());
        result.missing.push(RECORD_FILE.to_owned());
        result.missing.extend(screenshots.filter(|file| evidence.read_file(file).is_err()));
        return Ok(result);
    }
    let hashed_text = String::from_utf8_lossy(&evidence.read_file(RECORD_FILE)?).replacen(&record.sha256, "", 1);
    if compute_sha256(hashed_text.as_bytes()) != record.sha256 {
        result.changed.push(RECORD_FILE.to_owned());
    }
    for (name, hash) in &record.files {
        match evidence.read_file(name) {
            Ok(bytes) if compute_sha256(&bytes) == *hash => {}
            Ok(_) => result.changed.push(name.clone()),
            Err(_) => result.missing.push(name.clone()),
        }
    }
    let is_listed = |name: &str| name == RECORD_FILE || name == SCREENSHOT_DIRECTORY || record.files.contains_key(name);
    for prefix in [String::new(), format!("{SCREENSHOT_DIRECTORY}/")] {
        let entries = fs::read_dir(directory.join(".").join(&prefix)).into_iter().flatten().flatten();
        let names = entries.map(|entry| format!("{prefix}{}", entry.file_name().display()));
        result.unlisted.extend(names.filter(|name| !is_listed(name)));
    }
    result.unlisted.sort();
    Ok(result)
}
