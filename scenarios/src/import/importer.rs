//! Connects the input, the format's reader and the scenario builder.

use std::io::BufRead;

use serde_json::Value;

use super::builder::{ScenarioBuilder, Timeline};
use super::conversation::create_size_error;
use super::format::{self, FormatReader};
use super::input::{self, LogItem};
use super::{Conversation, Entry, ImportReport, Options, sanitize};
use crate::Diagnostic;

/// Consumes a log one message at a time, and stores only what its scenarios need.
pub struct Importer {
    reader: Option<Box<dyn FormatReader>>,
    builder: ScenarioBuilder,
}

impl Importer {
    /// Creates an importer, which detects the format from the messages.
    pub fn new(options: Options) -> Self {
        Self { reader: None, builder: ScenarioBuilder::new(options) }
    }

    /// Consumes a whole log. Fails if its format is unsupported or it contains no turn.
    pub fn read_log(&mut self, log: impl BufRead) -> Result<(), Diagnostic> {
        let mut has_objects = false;
        let log_prefix = input::read_items(log, |item| {
            match item {
                LogItem::Blank => self.builder.report.blank_line_count += 1,
                LogItem::Invalid => self.builder.report.invalid_line_count += 1,
                LogItem::Object(object) => {
                    has_objects = true;
                    self.push_object(object);
                }
            }
            if self.builder.is_too_large() { Err(create_size_error()) } else { Ok(()) }
        })?;
        if let Some(reader) = &mut self.reader {
            reader.finish(&mut self.builder);
        }
        self.check_format()?;
        if self.builder.has_turn() { Ok(()) } else { Err(self.explain_missing_turn(&log_prefix, has_objects)) }
    }

    /// Consumes the next message.
    pub fn push(&mut self, entry: &Entry) {
        self.builder.set_time(entry.time_ms);
        if self.reader.is_none() {
            self.reader = format::detect_reader(&entry.message);
        }
        match &mut self.reader {
            Some(reader) => reader.push(&mut self.builder, entry),
            None => format::skip_undetected(&mut self.builder, &entry.message),
        }
    }

    /// Fails, with the name of the format or protocol version, if the messages so far cannot be converted.
    pub fn check_format(&self) -> Result<(), Diagnostic> {
        match self.builder.get_unsupported_format() {
            Some(name) => {
                Err(Diagnostic::new(format!("{name} is not supported")).help(format::SUPPORTED_FORMATS.to_owned()))
            }
            None => Ok(()),
        }
    }

    /// Returns the parts of the log so far that the scenarios do not reproduce.
    pub fn create_report(&self) -> ImportReport {
        let mut report = self.builder.report.clone();
        report.missing_end_count += self.builder.get_timelines().filter(|timeline| timeline.is_end_unknown()).count();
        report
    }

    /// Returns each session so far that has a turn, ordered by first turn. An open turn is given an end.
    pub fn build_conversations(&self) -> Vec<Conversation> {
        let Some(reader) = self.reader.as_ref().filter(|_| self.check_format().is_ok()) else { return Vec::new() };
        let comments = [format!("Source format: {}", reader.get_name())].into_iter();
        let header: String =
            comments.chain(self.create_report().format_lines()).map(|line| format!("# {line}\n")).collect();
        let options = &self.builder.options;
        // The redactor remembers the values that it detects. This pass lets it find their earlier occurrences too.
        for timeline in self.builder.get_timelines() {
            sanitize::sanitize_steps(timeline.build_steps(), &timeline.cwd, options);
        }
        let build_conversation = |timeline: &Timeline| Conversation {
            header: header.clone(),
            setup: sanitize::sanitize_setup(timeline.setup.clone(), &timeline.cwd, options),
            steps: sanitize::sanitize_steps(timeline.build_steps(), &timeline.cwd, options),
        };
        self.builder.get_timelines().map(build_conversation).collect()
    }

    fn push_object(&mut self, object: Value) {
        if self.builder.options.check_id.as_ref().is_some_and(|check_id| object["check"] != *check_id) {
            return;
        }
        if input::is_truncated_frame(&object) {
            self.builder.report.truncated_frame_count += 1;
        } else {
            self.builder.report.truncated_payload_count += input::count_truncated_payloads(&object);
            self.push(&input::unwrap_envelope(object));
        }
    }

    fn explain_missing_turn(&self, log_prefix: &[u8], has_objects: bool) -> Diagnostic {
        match (&self.builder.options.check_id, &self.reader) {
            (Some(check_id), _) if has_objects => {
                Diagnostic::new(format!("it contains no turn of the check `{check_id}`"))
            }
            (_, Some(reader)) => Diagnostic::new(format!("it contains no turn (format: {})", reader.get_name())),
            _ => Diagnostic::new(format::describe_unknown_log(log_prefix, has_objects))
                .help(format::SUPPORTED_FORMATS.to_owned()),
        }
    }
}
