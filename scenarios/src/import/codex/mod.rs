//! Reads Codex's three formats: `app-server` traffic, `codex exec --json` output and `rollout-*.jsonl` files.

mod app_server;
mod exec;
mod items;
mod patch;
mod responses;
mod rollout;
mod rollout_calls;
mod thread;

pub(super) use app_server::AppServerReader;
pub(super) use exec::ExecReader;
pub(super) use rollout::RolloutReader;
