//! Tests of the evidence record, from events to files and back.

mod browser;
mod comparing;
mod history;
mod merging;
mod policy;
mod recording;
mod redaction;
mod report;
mod run;
mod screenshots;
