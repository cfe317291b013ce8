//! Tests whether a web server listens and responds.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use url::Url;

/// Below the ephemeral range, from which outgoing connections take ports, and above 10080, which Chrome refuses.
const PREFERRED_PORTS: Range<u16> = 10_100..32_000;
const MAX_PORT_ATTEMPTS: usize = 100;
/// A loopback connection that takes longer is not going to be accepted.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(super) enum Health {
    Responding,
    /// The connection was refused or dropped. A container's proxy does that while the container starts.
    Closed(io::Error),
    TimedOut,
}

/// The host and port of `url`.
pub(super) fn get_authority(url: &Url) -> String {
    format!("{}:{}", url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or(80))
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
}

/// A loopback port that is free at this moment.
pub(crate) fn find_free_port() -> io::Result<u16> {
    let mut candidates = std::iter::repeat_with(|| fastrand::u16(PREFERRED_PORTS)).take(MAX_PORT_ATTEMPTS);
    let listener = candidates.find_map(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok());
    let listener = listener.map_or_else(|| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)), Ok)?;
    Ok(listener.local_addr()?.port())
}

/// Whether a process on this machine listens on the port of `url`.
pub(super) async fn is_port_in_use(url: &Url) -> bool {
    is_loopback(url) && matches!(timeout(CONNECT_TIMEOUT, TcpStream::connect(get_authority(url))).await, Ok(Ok(_)))
}

/// Requests `/favicon.ico`, which has no side effect and needs no login. Any HTTP status counts as a response.
pub(super) async fn check_health(url: &Url, response_timeout: Duration) -> Health {
    let request = async {
        let authority = get_authority(url);
        let mut stream = TcpStream::connect(&authority).await?;
        if url.scheme() == "http" {
            let head = format!("HEAD /favicon.ico HTTP/1.1\r\nHost: {authority}\r\nConnection: close\r\n\r\n");
            stream.write_all(head.as_bytes()).await?;
            if stream.read(&mut [0; 4096]).await? == 0 {
                return Err(io::Error::other("the connection was closed"));
            }
        }
        Ok(())
    };
    match timeout(response_timeout, request).await {
        Ok(Ok(())) => Health::Responding,
        Ok(Err(error)) => Health::Closed(error),
        Err(_) => Health::TimedOut,
    }
}
