//! Splits a log, which is JSON Lines or one JSON array, into objects without loading all of it.

mod envelope;

use std::fmt;
use std::io::{BufRead, Read};

pub(super) use envelope::{count_truncated_payloads, is_truncated_frame, unwrap_envelope};
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::Value;

use crate::Diagnostic;

const MAX_LINE_BYTES: usize = 32 << 20;
/// Enough of the first line to identify an unsupported format.
const LOG_PREFIX_BYTES: usize = 100;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A line of a log, or an element of its array.
pub(super) enum LogItem {
    Blank,
    Invalid,
    Object(Value),
}

impl From<Value> for LogItem {
    fn from(value: Value) -> Self {
        if value.is_object() { Self::Object(value) } else { Self::Invalid }
    }
}

/// Passes each item of `log` to `handle_item`, and returns the start of the first line that is not blank.
pub(super) fn read_items(
    mut log: impl BufRead,
    mut handle_item: impl FnMut(LogItem) -> Result<(), Diagnostic>,
) -> Result<Vec<u8>, Diagnostic> {
    let mut buffer = Vec::new();
    let mut log_prefix = Vec::new();
    loop {
        buffer.clear();
        let read_result = (&mut log).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut buffer);
        if read_result.map_err(|error| Diagnostic::new(error.to_string()))? == 0 {
            return Ok(log_prefix);
        }
        let content = buffer.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&buffer);
        let line = content.trim_ascii();
        if log_prefix.is_empty() {
            log_prefix.extend(line.iter().take(LOG_PREFIX_BYTES));
            if is_array_start(line) {
                return read_array(content.chain(log), handle_item).map(|()| log_prefix);
            }
        }
        if buffer.len() > MAX_LINE_BYTES {
            return Err(Diagnostic::new(format!("a line is longer than {} MiB", MAX_LINE_BYTES >> 20)));
        }
        handle_item(if line.is_empty() {
            LogItem::Blank
        } else {
            serde_json::from_str::<Value>(&String::from_utf8_lossy(line)).map_or(LogItem::Invalid, LogItem::from)
        })?;
    }
}

/// Distinguishes an array of objects from a line of standard error such as `[INFO] started`.
fn is_array_start(line: &[u8]) -> bool {
    line.strip_prefix(b"[").is_some_and(|rest| matches!(rest.trim_ascii_start().first(), None | Some(b'{')))
}

fn read_array(
    log: impl Read,
    mut handle_item: impl FnMut(LogItem) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let mut handler_error = None;
    let mut deserializer = serde_json::Deserializer::from_reader(log);
    let visitor = ElementVisitor(|element: Value| {
        handler_error = handle_item(element.into()).err();
        handler_error.is_none()
    });
    let result = deserializer.deserialize_seq(visitor).and_then(|()| deserializer.end());
    match (handler_error, result) {
        (Some(error), _) => Err(error),
        (None, Ok(())) => Ok(()),
        (None, Err(error)) if error.is_eof() => handle_item(LogItem::Invalid),
        (None, Err(error)) => Err(Diagnostic::new(format!("its JSON array is invalid: {error}"))),
    }
}

/// Passes each element of an array to a callback, until the callback returns `false`.
struct ElementVisitor<F>(F);

impl<'de, F: FnMut(Value) -> bool> Visitor<'de> for ElementVisitor<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an array of messages")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element()? {
            if !self.0(element) {
                return Err(de::Error::custom("the callback stopped the iteration"));
            }
        }
        Ok(())
    }
}
