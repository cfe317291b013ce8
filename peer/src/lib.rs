//! A scripted ACP agent.
//!
//! A [`Hub`] serves any number of connections and sessions. A [`Performance`] plays one scenario instance on it, one
//! step at a time, for a caller that does other work between the steps. [`Solo`] plays a whole scenario for every
//! client that sends a prompt.
//!
//! ```
//! use understudy_peer::{Hub, Settings, Solo};
//! use understudy_scenarios::Scenario;
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let scenario = Scenario::parse("hello.yaml", "steps: [prompt, say: Hello, end]")?;
//! let hub = Hub::new(Settings::default());
//! let solo = Solo::new(&hub, scenario, Default::default())?;
//! let playback = tokio::spawn(solo.run(|location, error| eprintln!("{location}: {error}")));
//! let url = hub.listen_privately(Default::default()).await?;
//! // … point the client under test at `url` …
//! hub.wind_down();
//! assert!(playback.await?, "an expectation on the client failed, or none was evaluated");
//! # Ok(()) }
//! ```
//!
//! # Modules
//!
//! | Module | Responsibility |
//! |---|---|
//! | `jsonrpc` | Parses and formats JSON-RPC 2.0 messages. |
//! | `protocol` | Version-neutral ACP messages, and one `Codec` for each version's wire format. |
//! | `server` | Connections, sessions and prompt routing; responds to the client's requests. |
//! | `playback` | Plays a scenario's steps and evaluates its expectations. |
//! | `proxy` | Forwards frames to and from a real agent. |
//! | `transport` | Standard streams, WebSocket and the relay. |
//!
//! The crate emits `tracing` events at the debug level. They contain ids and method names, but no parameters.

#![warn(missing_docs)]

mod event;
mod hub;
mod jsonrpc;
mod playback;
mod protocol;
mod proxy;
mod server;
mod transport;

pub use event::{Direction, Event, Finding, Frame, Observer};
pub use hub::{Hub, Settings};
pub use jsonrpc::MAX_FRAME_BYTES;
pub use playback::{Inconclusive, Performance, PlayError, SHOWCASE, Solo, SoloOutcome, UserRequest};
pub use protocol::{
    AgentFrame, AgentMessage, Answer, ClientInfo, Prompt, Role, ToolCallReport, UnsupportedVersion, UserRequestKind,
};
pub use proxy::{AgentProcess, ProxyConfig};
pub use server::ConnectionStats;
pub use transport::{ConnectionEnd, LastFrame, MarkerWrite, Origins, copy_and_observe_lines, relay, write_launcher};
