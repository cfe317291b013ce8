//! Understudy's scenario language: its types, parser and diagnostics, and the built-in checks.
//!
//! A [`Scenario`] is a parsed file. [`Scenario::instantiate`] creates an [`Instance`] of it for one run, with new
//! markers and with `repeat` and `use` expanded. The driver or the peer then executes [`Instance::steps`].
//!
//! ```
//! use understudy_scenarios::{Scenario, Variables};
//!
//! let scenario = Scenario::parse("hello.yaml", "steps: [send: 'Hi {{ask}}', say: Hello, end]")?;
//! let instance = scenario.instantiate(&Variables::default())?;
//! assert_eq!(instance.steps[0].to_string(), format!("send: Hi {}", instance.nonce.format_marker("ask")));
//! # Ok::<(), understudy_scenarios::Diagnostic>(())
//! ```

#![warn(missing_docs)]

#[macro_use]
mod record;

pub mod agent;
mod flow;
pub mod import;
mod instance;
mod library;
mod lint;
mod marker;
mod need;
pub mod page;
pub mod parity;
mod scenario;
mod step;
pub mod syntax;
mod template;

pub use agent::AgentStep;
pub use flow::{Branch, Flow, Fragment, If, Part, Repeat, Use};
pub use instance::{Instance, Variables};
pub use library::{library, select};
pub use marker::{MAX_MARKER_LEN, Nonce, has_marker_shape, parse_marker_name, strip_nonces};
pub use need::Need;
pub use page::PageStep;
pub use scenario::{SavedSession, Scenario};
pub use step::{Step, StepKind};
pub use syntax::{Diagnostic, Duration, Many, Short, Shorthand, Source, did_you_mean, is_default};
pub use template::escape;
