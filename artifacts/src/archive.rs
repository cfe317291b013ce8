//! Opens the records in a directory.

use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Deserialize;

use crate::evidence::read_text;
use crate::store::{EVENTS_FILE, RECORD_FILE};
use crate::{Error, Evidence, Record};

/// A record's date, and whether it is merged. A merged record sorts directly after its last shard.
type SortKey = (Timestamp, bool);

/// Opens the record at `path`, or else each record directly inside it, oldest first. Also returns an error for each
/// record that could not be opened.
pub fn open_records(path: &Path) -> Result<(Vec<Evidence>, Vec<Error>), Error> {
    let results: Vec<_> = list_record_directories(path)?.par_iter().map(|path| Evidence::open(path)).collect();
    let mut records = Vec::new();
    let mut errors = Vec::new();
    for result in results {
        match result {
            Ok(evidence) => records.push(evidence),
            Err(error) => errors.push(error),
        }
    }
    if records.is_empty() {
        return Err(errors.pop().unwrap_or_else(|| create_no_record_error(path)));
    }
    records.sort_by_cached_key(|evidence| (get_sort_key(&evidence.record), evidence.directory.clone()));
    Ok((records, errors))
}

/// Opens the last record that [`open_records`] would return. Of the older records, only the dates are parsed.
pub fn open_latest_record(path: &Path) -> Result<(Evidence, Vec<Error>), Error> {
    let mut directories = list_record_directories(path)?;
    // A record without a readable date is tried first, so that its error is reported.
    directories.par_sort_by_cached_key(|directory| (read_sort_key(directory).ok_or(()), directory.clone()));
    let mut errors = Vec::new();
    for directory in directories.iter().rev() {
        match Evidence::open(directory) {
            Ok(evidence) => return Ok((evidence, errors)),
            Err(error) => errors.push(error),
        }
    }
    Err(errors.pop().unwrap_or_else(|| create_no_record_error(path)))
}

fn list_record_directories(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_record = |directory: &Path| directory.join(RECORD_FILE).exists() || directory.join(EVENTS_FILE).exists();
    if is_record(path) || !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut directories: Vec<PathBuf> = entries.map_err(|error| Error::read(path, error))?;
    directories.retain(|directory| is_record(directory));
    Ok(directories)
}

fn create_no_record_error(path: &Path) -> Error {
    Error::read(path, "the directory contains no record")
}

fn get_sort_key(record: &Record) -> SortKey {
    create_sort_key(record.setup.date, record.shards.iter().map(|shard| shard.date))
}

fn create_sort_key(date: Timestamp, shard_dates: impl Iterator<Item = Timestamp>) -> SortKey {
    shard_dates.max().map_or((date, false), |last_date| (last_date, true))
}

fn read_sort_key(directory: &Path) -> Option<SortKey> {
    #[derive(Deserialize)]
    struct SetupDate {
        date: Timestamp,
    }
    #[derive(Deserialize)]
    struct RecordDates {
        setup: SetupDate,
        shards: Vec<SetupDate>,
    }
    let Ok(text) = read_text(&directory.join(RECORD_FILE)) else {
        return Some(get_sort_key(&Evidence::open(directory).ok()?.record));
    };
    let RecordDates { setup, shards } = serde_json::from_str(&text).ok()?;
    Some(create_sort_key(setup.date, shards.iter().map(|shard| shard.date)))
}
