//! `{{LISTENER}}`: a loopback server that only records the paths that are requested from it.

use std::net::Ipv4Addr;
use std::time::Duration;

use axum::http::{StatusCode, Uri};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use crate::DriverError;

/// Bounds the memory that a page in a request loop can take.
const MAX_PATHS: usize = 10_000;

pub(crate) struct FetchListener {
    pub url: String,
    paths: watch::Sender<Vec<String>>,
    _server: AbortOnDropHandle<()>,
}

impl FetchListener {
    pub async fn start() -> Result<Self, DriverError> {
        let to_error = DriverError::from_io("listen on loopback");
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(&to_error)?;
        let url = format!("http://{}", socket.local_addr().map_err(&to_error)?);
        let paths = watch::Sender::new(Vec::new());
        let recorded_paths = paths.clone();
        let record_path = move |uri: Uri| async move {
            recorded_paths.send_modify(|paths| paths.extend((paths.len() < MAX_PATHS).then(|| uri.to_string())));
            StatusCode::NO_CONTENT
        };
        let server = tokio::spawn(async { _ = axum::serve(socket, axum::Router::new().fallback(record_path)).await });
        Ok(Self { url, paths, _server: AbortOnDropHandle::new(server) })
    }

    /// Discards the requests so far, so that one attempt's do not count in the next.
    pub fn clear(&self) {
        self.paths.send_replace(Vec::new());
    }

    /// Whether a path that contains `text` has been requested, or is requested within `timeout`.
    pub async fn wait_for_request(&self, text: &str, timeout: Duration) -> bool {
        let mut paths = self.paths.subscribe();
        let request = paths.wait_for(|paths| paths.iter().any(|path| path.contains(text)));
        matches!(tokio::time::timeout(timeout, request).await, Ok(Ok(_)))
    }
}
