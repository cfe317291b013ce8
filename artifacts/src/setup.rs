//! A run's environment, planned checks and policy.

use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Everything that is known before the first check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunStart {
    /// The run's environment and options.
    pub setup: Setup,
    /// The checks of this shard, in the order in which reports list them.
    pub plan: Vec<PlannedCheck>,
    /// The ids of the whole selection, before sharding.
    pub selection: Vec<String>,
    /// How verdicts count.
    pub policy: Policy,
}

/// A run's environment and options.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Setup {
    /// When the run started.
    #[schemars(with = "String")]
    pub date: Timestamp,
    /// A short name for the run.
    pub label: String,
    /// The seed of every random choice but the markers' nonce.
    pub seed: u64,
    /// The shell command that reruns checks, without checks or seed, such as `understudy run --config ui.yaml`.
    pub command: String,
    /// Understudy's version.
    pub understudy: String,
    /// The URL of the page under test.
    pub app_url: String,
    /// The commit of the app's repository, if it has one.
    pub app_commit: Option<String>,
    /// The operating system and architecture.
    pub os: String,
    /// How many checks ran concurrently.
    pub jobs: u32,
    /// How many times each check was to run.
    pub repeat: u32,
    /// The shard of the selection that this run covered.
    pub shard: Option<Shard>,
    /// The maximum chunk-to-paint latency at p95.
    pub budget_ms: f64,
    /// The values that are detected after the browser and the app have started.
    #[serde(flatten)]
    pub environment: DetectedEnvironment,
}

impl Setup {
    /// The value of `--agent`, or `None` for a scripted run.
    pub fn find_agent_command(&self) -> Option<String> {
        shlex::Shlex::new(&self.command).skip_while(|word| word != "--agent").nth(1)
    }
}

/// Values that are detected during the run. Each may be sent in a separate event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DetectedEnvironment {
    /// The browser's name and version.
    pub browser: Option<String>,
    /// The WebDriver server's name and version.
    pub driver: Option<String>,
    /// The name and version that the client gave in `initialize`.
    pub client: Option<String>,
    /// The largest error of the measured offset between the peer's clock and the page's.
    pub clock_error_ms: Option<f64>,
}

impl DetectedEnvironment {
    pub(crate) fn merge_missing(&mut self, later: &Self) {
        self.browser = self.browser.take().or_else(|| later.browser.clone());
        self.driver = self.driver.take().or_else(|| later.driver.clone());
        self.client = self.client.take().or_else(|| later.client.clone());
        self.clock_error_ms = self.clock_error_ms.into_iter().chain(later.clock_error_ms).reduce(f64::max);
    }
}

/// One partition of a run that is distributed over several machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// The shard's index, from 1.
    pub index: u32,
    /// The total number of shards.
    pub count: u32,
}

/// A check as its scenario describes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlannedCheck {
    /// The public id, such as `scroll.reading`.
    pub id: String,
    /// The criterion, as a sentence.
    pub title: String,
    /// Why the check matters to a user.
    pub why: Option<String>,
    /// The URL of the specification that requires the behaviour.
    pub source: Option<String>,
    /// The scenario file, if it is a user's.
    pub file: Option<String>,
    /// Whether a failure is only advice.
    pub advice: bool,
    /// Whether Understudy added it to an explicit selection. Its pass alone does not make the run pass.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub implicit: bool,
}

/// The configuration's `known` and `require`. Each key is a `check` or a `check/part`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Policy {
    /// The expected failures, each with its reason.
    pub known: IndexMap<String, String>,
    /// The keys for which a skip, or failed advice, fails the run.
    pub require: Vec<String>,
}

impl Policy {
    /// Whether `known` lists the check `id` or one of its parts.
    pub(crate) fn has_known_failure(&self, id: &str) -> bool {
        self.known.keys().any(|key| is_key_of_check(key, id))
    }

    /// Whether `require` lists the check `id` or one of its parts.
    pub(crate) fn has_requirement(&self, id: &str) -> bool {
        self.require.iter().any(|key| is_key_of_check(key, id))
    }

    /// Removes the check `id` and its parts from `require`.
    pub fn remove_requirements(&mut self, id: &str) {
        self.require.retain(|key| !is_key_of_check(key, id));
    }
}

fn is_key_of_check(key: &str, id: &str) -> bool {
    key.strip_prefix(id).is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('/'))
}
