//! The types that `understudy.yaml` is parsed into.

use std::time;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use understudy_scenarios::page::{Control, Target};
use understudy_scenarios::{Duration, Many, Short, Step};

use super::get_typed_text;

/// A short `timeout` must not make a busy process look frozen.
const MIN_FREEZE_TIMEOUT: time::Duration = time::Duration::from_secs(10);

/// The configuration of Understudy for one app.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// How to start and open the app.
    pub app: AppConfig,
    /// How the app reaches the peer, in addition to `AGENT` and `AGENT_URL`.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub agent: AgentConfig,
    /// The steps from the page's load to the composer of a new conversation.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    #[schemars(!default)]
    pub open: Vec<Step>,
    /// The controls that cannot be discovered, each as a text or as `{ css, text }`.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub ui: IndexMap<Control, Short<Target>>,
    /// The timeout of one step.
    #[serde(default = "from_seconds::<10>")]
    pub timeout: Duration,
    /// The maximum latency of a chunk from the peer to the screen, at p95.
    #[serde(default = "from_seconds::<1>")]
    pub budget: Duration,
    /// How many checks run at once, each with an instance of the app and a browser of its own. By default, one.
    pub jobs: Option<std::num::NonZeroU8>,
    /// Page errors that contain one of these texts are ignored.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub ignore_errors: Many<String>,
    /// Checks, or `check/part`s, where a skip or failed advice fails the run.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub require: Many<String>,
    /// Checks that are not run, and why.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub skip: IndexMap<String, String>,
    /// Checks, or `check/part`s, that fail today, and why.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub known: IndexMap<String, String>,
}

/// How to start and open the app.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AppConfig {
    /// A shell command, run in the configuration's directory. Leave it out for an app that is already running.
    pub start: Option<String>,
    /// A shell command that stops what `start` leaves outside its process group.
    pub stop: Option<String>,
    /// The URL of the chat page.
    pub url: String,
    /// The timeout for the app's first response.
    #[serde(default = "from_seconds::<120>")]
    pub startup: Duration,
    /// Additional environment variables for `start` and `stop`.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub env: IndexMap<String, String>,
    /// Cookies for the page.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub cookies: IndexMap<String, String>,
    /// The page's `localStorage`, set before its own scripts run.
    #[serde(default, deserialize_with = "deserialize_or_default")]
    pub storage: IndexMap<String, String>,
}

/// How the app reaches the peer.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AgentConfig {
    /// Also puts the peer on `PATH` under these names.
    #[serde(default, rename = "as")]
    pub names: Many<String>,
    /// A fixed WebSocket port on loopback.
    pub listen: Option<u16>,
}

/// Accepts a key whose entries have all been removed or commented out.
fn deserialize_or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(value: D) -> Result<T, D::Error> {
    Option::deserialize(value).map(Option::unwrap_or_default)
}

fn from_seconds<const SECONDS: u64>() -> Duration {
    Duration(time::Duration::from_secs(SECONDS))
}

impl Config {
    /// Why several instances of the app cannot run at once, if they cannot.
    pub fn get_single_job_reason(&self) -> Option<&'static str> {
        if self.agent.listen.is_some() {
            return Some("`agent.listen` is one fixed port");
        }
        match &self.app.start {
            Some(_) => (!self.app.url.contains("${PORT}")).then_some("`app.url` does not use `${PORT}`"),
            None => self.has_shared_agent_endpoint().then_some("the app is already running as a single instance"),
        }
    }

    /// Whether the app is already running, and its server decides which agent every page reaches.
    pub(crate) fn has_shared_agent_endpoint(&self) -> bool {
        let page_values = self.app.storage.values().chain(self.app.cookies.values()).chain([&self.app.url]);
        let mut page_texts = page_values.map(String::as_str).chain(self.open.iter().filter_map(get_typed_text));
        self.app.start.is_none() && !page_texts.any(|text| text.contains("${AGENT"))
    }

    /// Whether the app can only reach the peer through `understudy peer --connect` without a URL.
    pub(crate) fn needs_agent_url_file(&self) -> bool {
        self.has_shared_agent_endpoint() && self.agent.listen.is_none()
    }

    /// How long a process may take to respond before it counts as frozen.
    pub(crate) fn get_freeze_timeout(&self) -> time::Duration {
        self.timeout.0.max(MIN_FREEZE_TIMEOUT)
    }
}
