//! The contents of `understudy.yaml`.

mod types;
mod variables;

pub use types::{AgentConfig, AppConfig, Config};
pub(crate) use variables::expand_typed_text;
pub use variables::{VARIABLES, expand_variables, get_typed_text};
