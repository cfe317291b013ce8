//! `understudy verify`

use std::path::PathBuf;

use understudy_artifacts::text::{format_count, truncate_line};
use understudy_artifacts::{Evidence, verify_record};

use crate::exit::{CommandResult, Exit};
use crate::reporter::{MAX_DETAIL_LENGTH, print_result};

#[derive(clap::Args)]
pub struct Arguments {
    /// The record's directory
    record: PathBuf,
}

pub fn run(arguments: &Arguments) -> CommandResult {
    let evidence = Evidence::open(&arguments.record)?;
    let verification = verify_record(&evidence)?;
    for (status, files) in
        [("missing", &verification.missing), ("changed", &verification.changed), ("unlisted", &verification.unlisted)]
    {
        files
            .iter()
            .try_for_each(|file| print_result(&format!("{status:8} {}", truncate_line(file, MAX_DETAIL_LENGTH))))?;
    }
    let files = format_count(evidence.record.files.len() + 1, "file");
    let (exit, message) = if !verification.has_hashes {
        (Exit::Inconclusive, "The record is incomplete: it has events, but no hashes to check.".to_owned())
    } else if verification.is_damaged() {
        let damaged_count = verification.missing.len() + verification.changed.len();
        (Exit::Failed, format!("The record is damaged: {damaged_count} of {files} missing or changed."))
    } else {
        (Exit::Passed, format!("The record is intact: {files} unchanged."))
    };
    print_result(&message)?;
    Ok(exit)
}
