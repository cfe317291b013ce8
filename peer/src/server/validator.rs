//! Reports protocol violations to the observer. Schema validation is slow, so it runs on a separate thread.

use std::sync::{OnceLock, mpsc};

use tokio::sync::oneshot;

use super::Connection;
use crate::jsonrpc::Message;
use crate::protocol::{Codec, Violation};
use crate::{Event, Finding, Frame, Observer};

enum Job {
    Validate { frame: Frame, codec: &'static dyn Codec, request_method: Option<String> },
    Drain(oneshot::Sender<()>),
}

/// Does nothing if there is no observer.
pub(crate) struct Validator {
    observer: Option<Observer>,
    /// The thread starts with the first job.
    jobs: OnceLock<mpsc::Sender<Job>>,
}

impl Validator {
    pub fn new(observer: Option<Observer>) -> Self {
        Self { observer, jobs: OnceLock::new() }
    }

    /// Checks the rules that depend on the state of `connection`, and queues `frame` for schema validation.
    pub fn validate_frame(&self, connection: &Connection, frame: Frame, message: &Message) {
        let Some(observer) = &self.observer else { return };
        let codec = connection.codec;
        let (violation, request_method) = match message {
            // The thread cannot detect this again, because invalid UTF-8 has been replaced in the frame's text.
            Message::Invalid { error, .. } => return self.report(frame, &Violation::InvalidFrame(error.clone())),
            Message::Call(call) => {
                (codec.find_rule_violation(call, &connection.setup, connection.has_sent_handshake), None)
            }
            Message::Response { id, .. } => match connection.sent_requests.check_response(id) {
                Ok(request_method) => (None, request_method),
                Err(violation) => (Some(violation), None),
            },
        };
        if let Some(violation) = violation {
            self.report(frame.clone(), &violation);
        }
        let jobs = self.jobs.get_or_init(|| spawn_thread(observer.clone()));
        _ = jobs.send(Job::Validate { frame, codec, request_method });
    }

    pub fn report(&self, frame: Frame, violation: &Violation) {
        if let Some(observer) = &self.observer {
            observer(create_finding(frame, violation));
        }
    }

    /// Returns a future that completes when every frame queued so far has been validated.
    pub fn wait_until_drained(&self) -> impl Future<Output = ()> + use<> {
        let (sender, drained) = oneshot::channel();
        if let Some(jobs) = self.jobs.get() {
            _ = jobs.send(Job::Drain(sender));
        }
        async { _ = drained.await }
    }
}

fn spawn_thread(observer: Observer) -> mpsc::Sender<Job> {
    let (sender, jobs) = mpsc::channel();
    std::thread::spawn(move || {
        for job in jobs {
            match job {
                Job::Validate { frame, codec, request_method } => {
                    let message = Message::parse(frame.text.as_bytes());
                    if let Some(violation) = codec.find_schema_violation(message, request_method.as_deref()) {
                        observer(create_finding(frame, &violation));
                    }
                }
                Job::Drain(waiter) => _ = waiter.send(()),
            }
        }
    });
    sender
}

fn create_finding(frame: Frame, violation: &Violation) -> Event {
    Event::Finding(Finding { frame, message: violation.to_string(), is_tolerated: violation.is_tolerated() })
}
