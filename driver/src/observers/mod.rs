//! What a check records besides its verdict.

mod fetch_listener;
mod latency;
mod page_errors;
mod screenshots;

pub(crate) use fetch_listener::FetchListener;
pub(crate) use latency::LatencyObserver;
pub(crate) use page_errors::PageErrorObserver;
pub(crate) use screenshots::ScreenshotRecorder;
