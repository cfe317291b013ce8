//! Parsing and formatting of durations.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, Unexpected};
use serde::{Serialize, Serializer};

const EXPECTED: &str = "a duration such as 80ms, 2s or 1m, of at most 24 hours";
const DAY_IN_SECONDS: f64 = 86_400.0;

/// A duration, written as `80ms`, `1.5s` or `2m`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Duration(pub std::time::Duration);

impl From<Duration> for std::time::Duration {
    fn from(duration: Duration) -> Self {
        duration.0
    }
}

impl FromStr for Duration {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        [("ms", 0.001), ("s", 1.0), ("m", 60.0)]
            .into_iter()
            .find_map(|(unit, scale)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * scale))
            .filter(|seconds| (0.0..=DAY_IN_SECONDS).contains(seconds))
            .map(|seconds| Self(std::time::Duration::from_micros((seconds * 1e6).round() as u64)))
            .ok_or_else(|| format!("expected {EXPECTED}"))
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_micros() {
            micros if micros > 0 && micros % 1_000_000 == 0 => write!(formatter, "{}s", self.0.as_secs()),
            micros => write!(formatter, "{}ms", micros as f64 / 1000.0),
        }
    }
}

impl Serialize for Duration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Duration {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse().map_err(|_| de::Error::invalid_value(Unexpected::Str(&text), &EXPECTED))
    }
}

impl JsonSchema for Duration {
    fn schema_name() -> Cow<'static, str> {
        "Duration".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "description": EXPECTED, "type": "string", "pattern": r"^[0-9.]+ ?(ms|s|m)$" })
    }
}
