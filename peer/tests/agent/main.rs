//! Tests of the peer's public interface, with a client in the same process.

mod client;
mod conformance;
mod expectations;
mod findings;
mod framing;
mod official;
mod proxy;
mod sessions;
mod sockets;
mod solo;
mod turns;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use client::Client;
use understudy_peer::{Event, Frame, Hub, Performance, PlayError, Settings};
use understudy_scenarios::{Instance, Scenario, StepKind, Variables};

/// The timeout for events that must happen. Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

/// A hub, and the events that it has reported.
struct TestHub {
    hub: Hub,
    events: Arc<Mutex<Vec<Event>>>,
}

impl TestHub {
    fn new() -> Self {
        Self::with_settings(Settings::default())
    }

    fn with_settings(settings: Settings) -> Self {
        let events = Arc::new(Mutex::new(Vec::new()));
        let shared_events = events.clone();
        let observer = Arc::new(move |event| shared_events.lock().unwrap().push(event));
        Self { hub: Hub::new(Settings { observer: Some(observer), ..settings }), events }
    }

    fn start_playback(&self, label: &str, yaml: &str) -> TestPlayback {
        let instance = Scenario::parse("test.yaml", yaml).unwrap().instantiate(&Variables::default()).unwrap();
        TestPlayback { performance: self.hub.start_playback(label, &instance), instance, played_count: 0 }
    }

    /// Returns a playback of `steps`, and a client whose first turn it has started.
    async fn start_turn(&self, steps: &str) -> (TestPlayback, Client) {
        let playback = self.start_playback("test", &format!("steps: [{steps}]"));
        let mut client = Client::open_session(&self.hub).await;
        playback.send_marked_prompt(&mut client).await;
        (playback, client)
    }

    fn get_frames(&self) -> Vec<Frame> {
        let get_frame = |event: &Event| if let Event::Frame(frame) = event { Some(frame.clone()) } else { None };
        self.events.lock().unwrap().iter().filter_map(get_frame).collect()
    }

    async fn get_findings(&self) -> Vec<String> {
        self.hub.wait_for_validation().await;
        let get_message =
            |event: &Event| if let Event::Finding(finding) = event { Some(finding.message.clone()) } else { None };
        self.events.lock().unwrap().iter().filter_map(get_message).collect()
    }
}

struct TestPlayback {
    performance: Performance,
    instance: Instance,
    played_count: usize,
}

impl TestPlayback {
    /// Sends a prompt that contains one of this playback's markers, and starts its turn.
    async fn send_marked_prompt(&self, client: &mut Client) {
        client.send_prompt(&format!("Preamble.\n{}", self.instance.nonce.format_marker("ask"))).await;
        self.performance.next_prompt(TIMEOUT).await.unwrap();
    }

    /// Plays the next `count` steps, which must succeed.
    async fn play_steps(&mut self, count: usize) {
        for _ in 0..count {
            self.play_step(TIMEOUT).await.unwrap();
        }
    }

    /// Plays the next step without waiting for the client, and returns its error.
    async fn play_failing_step(&mut self) -> PlayError {
        self.play_step(Duration::ZERO).await.unwrap_err()
    }

    async fn play_step(&mut self, timeout: Duration) -> Result<(), PlayError> {
        let StepKind::Agent(step) = &self.instance.steps[self.played_count].kind else { panic!("not an agent step") };
        self.played_count += 1;
        self.performance.play(step, timeout).await
    }
}
