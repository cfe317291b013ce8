//! A worker's peer: its listeners, the `AGENT` launcher, and the forwarding of its frames to the record.

use std::sync::Arc;

use tempfile::TempDir;
use tokio::sync::watch;
use understudy_artifacts::{Direction, EventKind, Events, Rule};
use understudy_peer::{Event, Hub, Origins, Settings, write_launcher};

use super::{RunOptions, SetupStage};
use crate::app::{AgentEndpoint, AgentUrlFile};
use crate::{DriverError, expand_variables};

pub(super) struct PeerServer {
    pub hub: Hub,
    pub endpoint: AgentEndpoint,
    /// The sink for the peer's events: that of the running check, or else the run's.
    event_sink: watch::Sender<Events>,
    _launcher_directory: TempDir,
    _url_file: Option<AgentUrlFile>,
}

impl PeerServer {
    /// Starts a peer that accepts pages from the origin of an app on `app_port`.
    pub async fn start(options: &RunOptions, app_port: u16) -> Result<Self, DriverError> {
        let config = &options.config;
        let (event_sink, current_sink) = watch::channel(options.events.clone());
        let observer = Arc::new(move |event| forward_event(&current_sink.borrow(), event));
        let hub = Hub::new(Settings { seed: options.seed, observer: Some(observer), ..Settings::default() });
        let app_url = expand_variables(&config.app.url, |name| {
            Some(if name == "PORT" { app_port.to_string() } else { String::new() })
        });
        let origins = Origins(app_url.into_iter().collect());
        let url = hub.listen_privately(origins.clone()).await.map_err(DriverError::from_io("listen on loopback"))?;
        if let Some(port) = config.agent.listen {
            let action = "listen on the port in `agent.listen`; is a real agent or another run using it?";
            hub.listen_on(port, origins).await.map_err(DriverError::from_io(action))?;
        }
        let url_file = config.needs_agent_url_file().then(|| AgentUrlFile::create(&url)).transpose()?;
        let to_error = DriverError::from_io("write the agent's launcher");
        let launcher_directory = TempDir::with_prefix("understudy-agent-").map_err(&to_error)?;
        let launcher_path =
            write_launcher(&launcher_directory.path().join("bin"), &options.executable, &url, &config.agent.names)
                .map_err(&to_error)?;
        let detail = config.agent.listen.map_or("on loopback".to_owned(), |port| format!("on port {port}"));
        options.hooks.on_stage_reached(SetupStage::Peer, &detail);
        let endpoint = AgentEndpoint { launcher_path, url };
        Ok(Self { hub, endpoint, event_sink, _launcher_directory: launcher_directory, _url_file: url_file })
    }

    pub fn redirect_events(&self, events: Events) {
        self.event_sink.send_replace(events);
    }
}

fn forward_event(events: &Events, event: Event) {
    match event {
        Event::Frame(frame) => {
            let direction = match frame.direction {
                understudy_peer::Direction::FromClient => Direction::ToAgent,
                understudy_peer::Direction::ToClient => Direction::ToClient,
            };
            let text = frame.text.to_string();
            events.emit_at(
                events.to_elapsed_ms(frame.at),
                EventKind::Frame { connection: frame.connection, direction, text },
            );
        }
        Event::Finding(finding) => events.emit(EventKind::Finding {
            rule: Rule::ProtocolValid,
            text: finding.message,
            is_violation: !finding.is_tolerated,
            is_provoked: false,
        }),
    }
}
