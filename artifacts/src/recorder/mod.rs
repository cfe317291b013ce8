//! Writes a run's events to its record as they occur, on a dedicated thread.

mod channel;
mod frames;
mod sanitizer;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Instant;

use crate::evidence::read_events;
use crate::record::RecordBuilder;
use crate::store::Store;
use crate::{Attempt, Check, Destination, Error, Event, EventKind, Record, Redactor, RunStart, screenshot};
use sanitizer::{Sanitizer, redact_known_values};

/// Receives a run's redacted events, on the recorder's thread.
pub trait Observer: Send + 'static {
    /// Called for each event, after it is written.
    fn on_event(&mut self, _event: &Event) {}

    /// Called once for each check, with its final result. For a rule, and for a check that did not finish, it is
    /// called when the run ends.
    fn on_check_finished(&mut self, _check: &Check) {}
}

/// Ignores all events.
impl Observer for () {}

/// The configuration of a [`Recorder`].
#[derive(Clone, Debug)]
pub struct RecorderOptions {
    /// The record's directory.
    pub destination: Destination,
    /// Redacts each event before it is written.
    pub redactor: Redactor,
    /// The length in bytes at which a text is truncated.
    pub payload_limit: usize,
}

impl RecorderOptions {
    /// Creates options with a `payload_limit` of 4 KiB.
    pub fn new(destination: Destination, redactor: Redactor) -> Self {
        Self { destination, redactor, payload_limit: 4096 }
    }
}

/// Sends events to a [`Recorder`]. It is cheap to clone and never blocks.
#[derive(Clone, Debug)]
pub struct Events {
    sender: channel::Sender,
    redactor: Redactor,
    start_time: Instant,
    attempt: Option<Attempt>,
    has_failed: Arc<AtomicBool>,
}

impl Events {
    /// Returns a sender whose events belong to `attempt`.
    pub fn for_attempt(&self, attempt: Attempt) -> Self {
        Self { attempt: Some(attempt), ..self.clone() }
    }

    /// Returns the run's redactor, which shares its known values with the recorder.
    pub fn get_redactor(&self) -> &Redactor {
        &self.redactor
    }

    /// Returns the instant to which every `at_ms` is relative.
    pub fn get_start_time(&self) -> Instant {
        self.start_time
    }

    /// Converts `instant` to milliseconds since the run's start.
    pub fn to_elapsed_ms(&self, instant: Instant) -> f64 {
        instant.saturating_duration_since(self.start_time).as_secs_f64() * 1000.0
    }

    /// Sends an event with the current time.
    pub fn emit(&self, kind: EventKind) {
        self.emit_at(self.to_elapsed_ms(Instant::now()), kind);
    }

    /// Sends an event with the timestamp `at_ms`.
    pub fn emit_at(&self, at_ms: f64, kind: EventKind) {
        self.send(Event { at_ms, attempt: self.attempt.clone(), kind });
    }

    /// Sends `event` unchanged. An event that is sent after [`Recorder::finish`] is dropped.
    pub fn send(&self, event: Event) {
        self.sender.send(event);
    }

    /// Returns whether a write has failed, in which case the run should stop. [`Recorder::finish`] returns the error.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }
}

/// A record that is being written.
#[derive(Debug)]
pub struct Recorder {
    directory: PathBuf,
    events: Events,
    thread: JoinHandle<Result<Record, Error>>,
}

impl Recorder {
    /// Creates the record's directory, starts the run's clock and records [`EventKind::RunStarted`].
    pub fn start(options: RecorderOptions, start: RunStart, observer: impl Observer) -> Result<Self, Error> {
        let redactor = options.redactor.with_secrets_from(&start.setup.app_url);
        let store = Store::create(&options.destination, start.setup.date, &redactor.redact_text(&start.setup.label))?;
        let directory = store.get_directory().to_owned();
        let (sender, receiver) = channel::create_channel();
        let events = Events {
            sender,
            redactor: redactor.clone(),
            start_time: Instant::now(),
            attempt: None,
            has_failed: Arc::default(),
        };
        events.emit_at(0.0, EventKind::RunStarted(Box::new(start)));
        let sanitizer = Sanitizer::new(redactor.clone(), options.payload_limit);
        let has_failed = events.has_failed.clone();
        let writer = Writer {
            store,
            initial_revision: redactor.get_revision(),
            redactor,
            record_builder: RecordBuilder::default(),
            observer,
            reported_checks: HashSet::new(),
            error: None,
            has_failed,
        };
        let thread = std::thread::Builder::new()
            .name("recorder".to_owned())
            .spawn(move || writer.run(sanitizer, &receiver))
            .map_err(|error| Error::write(&directory, error))?;
        Ok(Self { directory, events, thread })
    }

    /// Returns the record's directory.
    pub fn get_directory(&self) -> &Path {
        &self.directory
    }

    /// Returns a sender of events that belong to no attempt.
    pub fn get_events(&self) -> Events {
        self.events.clone()
    }

    /// Waits until all sent events are written, then writes `record.json` and every view.
    ///
    /// Without an earlier [`EventKind::RunFinished`], the record is marked incomplete.
    pub fn finish(self) -> Result<Record, Error> {
        self.events.sender.close();
        self.thread.join().unwrap_or_else(|_| Err(Error::render("the recorder stopped unexpectedly")))
    }
}

struct Writer<O> {
    store: Store,
    redactor: Redactor,
    /// The revision of `redactor` before the first event was written.
    initial_revision: u64,
    record_builder: RecordBuilder,
    observer: O,
    /// The ids of the checks whose final result the observer has received.
    reported_checks: HashSet<String>,
    error: Option<Error>,
    has_failed: Arc<AtomicBool>,
}

impl<O: Observer> Writer<O> {
    fn run(mut self, mut sanitizer: Sanitizer, receiver: &channel::Receiver) -> Result<Record, Error> {
        let mut last_ms = 0.0;
        while let Some(event) = receiver.receive() {
            last_ms = event.at_ms;
            sanitizer.push(event).into_iter().for_each(|event| self.publish(event));
        }
        sanitizer.finish(last_ms).into_iter().for_each(|event| self.publish(event));
        if let Err(error) = self.redact_written_events() {
            self.error.get_or_insert(error);
        }
        let mut record = self.record_builder.build();
        record
            .checks
            .iter()
            .filter(|check| !self.reported_checks.contains(check.id()))
            .for_each(|check| self.observer.on_check_finished(check));
        match self.error {
            // Events are missing, so `record.json` is not written. The logs still open as an incomplete record.
            Some(error) => Err(error),
            None => self.store.finalize(&mut record).map(|()| record),
        }
    }

    /// Removes from the logs and from the record the values that were identified only after they had been written.
    fn redact_written_events(&mut self) -> Result<(), Error> {
        if self.redactor.get_revision() == self.initial_revision {
            return Ok(());
        }
        let mut events = read_events(self.store.get_directory())?;
        redact_known_values(&self.redactor, &mut events);
        self.record_builder = RecordBuilder::from_events(&events);
        self.store.rewrite_logs(&events)
    }

    fn publish(&mut self, mut event: Event) {
        if self.error.is_none()
            && let Err(error) = self.store.append(&mut event, screenshot::take_processed_png)
        {
            self.error = Some(error);
            self.has_failed.store(true, Ordering::Relaxed);
        }
        self.record_builder.push(&event);
        self.observer.on_event(&event);
        if let (EventKind::CheckFinished(_), Some(attempt)) = (&event.kind, &event.attempt)
            && let Some(check) = self.record_builder.build_final_check(&attempt.check)
            && self.reported_checks.insert(attempt.check.clone())
        {
            self.observer.on_check_finished(&check);
        }
    }
}
