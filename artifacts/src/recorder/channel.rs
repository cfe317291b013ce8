//! The channel to the recorder's thread. It batches lines of app output, since an event is far larger than a line.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::{Event, EventKind};

/// The longest time between the first and the last line of a batch.
const BATCH_INTERVAL: Duration = Duration::from_millis(50);
const MAX_BATCH_BYTES: usize = 16 << 10;

/// The [`EventKind::AppOutput`] that further lines may be appended to. It is newer than every event in the channel.
#[derive(Clone, Debug, Default)]
struct OpenBatch(Arc<Mutex<Option<Event>>>);

impl OpenBatch {
    fn lock(&self) -> MutexGuard<'_, Option<Event>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Sender {
    /// `None` closes the channel.
    sender: mpsc::Sender<Option<Event>>,
    batch: OpenBatch,
}

pub(super) struct Receiver {
    receiver: mpsc::Receiver<Option<Event>>,
    batch: OpenBatch,
}

pub(super) fn create_channel() -> (Sender, Receiver) {
    let (sender, receiver) = mpsc::channel();
    let batch = OpenBatch::default();
    (Sender { sender, batch: batch.clone() }, Receiver { receiver, batch })
}

impl Sender {
    pub fn send(&self, event: Event) {
        let mut batch = self.batch.lock();
        if batch.as_mut().is_some_and(|batch| try_append(batch, &event)) {
            return;
        }
        self.flush_batch(&mut batch);
        if matches!(event.kind, EventKind::AppOutput { .. }) {
            *batch = Some(event);
        } else {
            _ = self.sender.send(Some(event));
        }
    }

    pub fn close(&self) {
        let mut batch = self.batch.lock();
        self.flush_batch(&mut batch);
        _ = self.sender.send(None);
    }

    fn flush_batch(&self, batch: &mut Option<Event>) {
        if batch.is_some() {
            _ = self.sender.send(batch.take());
        }
    }
}

impl Receiver {
    /// Blocks until the next event. Returns `None` once the channel is closed.
    pub fn receive(&self) -> Option<Event> {
        loop {
            match self.receiver.recv_timeout(BATCH_INTERVAL) {
                Ok(event) => return event,
                Err(RecvTimeoutError::Disconnected) => return self.batch.lock().take(),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let mut batch = self.batch.lock();
            // An event that was sent after the timeout precedes the batch.
            if let Ok(event) = self.receiver.try_recv() {
                return event;
            }
            if batch.is_some() {
                return batch.take();
            }
        }
    }
}

/// Appends `event` to `batch` if both are app output and `batch` is within its limits. Returns whether it did.
fn try_append(batch: &mut Event, event: &Event) -> bool {
    let (EventKind::AppOutput { text: lines }, EventKind::AppOutput { text: line }) = (&mut batch.kind, &event.kind)
    else {
        return false;
    };
    let is_appendable = batch.attempt == event.attempt
        && lines.len() < MAX_BATCH_BYTES
        && event.at_ms - batch.at_ms <= BATCH_INTERVAL.as_secs_f64() * 1000.0;
    if is_appendable {
        lines.extend(["\n", line]);
    }
    is_appendable
}
