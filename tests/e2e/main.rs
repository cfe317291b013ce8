//! End-to-end tests, through the command.

mod app_safety;
mod faults;
mod first_run;
mod gating;
mod import;
mod import_redaction;
mod isolation;
mod jobs;
mod language;
mod live;
mod parity;
mod peer;
mod recording;
mod records;
mod remote;
mod runner;
mod secret_leaks;
mod secrets;
mod steps;
mod support;
mod test_app;
mod waiting;
