//! The client of the probe, the script that runs in the page.

mod client;
mod clock_sync;
pub(crate) mod protocol;
pub(crate) mod scripts;

pub(crate) use client::ProbeClient;
pub(crate) use clock_sync::Paint;
