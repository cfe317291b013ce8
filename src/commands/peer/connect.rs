//! `understudy peer --connect`: an agent process that relays its standard streams to a run, and waits for the run if
//! it has not started.

use std::fmt::Display;
use std::io::Cursor;
use std::time::Duration;

use tokio::io::{AsyncReadExt, stdin, stdout};
use tokio::net::TcpStream;
use understudy_driver::read_agent_url_file;
use understudy_peer::{ConnectionEnd, MAX_FRAME_BYTES, relay};
use url::Url;

use crate::exit::CommandError;
use crate::reporter::print_to_stderr;

/// How often to look for a run: short enough that the client's `initialize` is not noticeably delayed.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Relays to the run at `explicit_url`, or else at `AGENT_URL`, or else to the run that has published its URL.
pub async fn join_run(explicit_url: Option<String>) -> Result<ConnectionEnd, CommandError> {
    let inherited_url = if explicit_url.is_none() { std::env::var("AGENT_URL").ok() } else { None };
    if explicit_url.as_ref().or(inherited_url.as_ref()).is_some_and(|url| !url.starts_with("ws://")) {
        return Err(CommandError::bad_input("--connect needs a ws:// URL, after it or in AGENT_URL"));
    }
    let mut input = stdin();
    let mut buffered_input = Vec::new();
    // `AGENT_URL` is specific to one run, so waiting for a later run to listen there would never end.
    let url = if let Some(url) = inherited_url {
        url
    } else if let Some(url) = find_run(explicit_url.as_deref()).await {
        url
    } else {
        print_to_stderr("understudy: waiting for a run");
        let mut limited_input = (&mut input).take(MAX_FRAME_BYTES as u64);
        tokio::select! {
            url = wait_for_run(explicit_url.as_deref()) => url,
            _ = limited_input.read_to_end(&mut buffered_input) => {
                return Err(create_connection_error("no run started before standard input was closed"));
            }
        }
    };
    relay(&url, Cursor::new(buffered_input).chain(input), stdout()).await.map_err(create_connection_error)
}

/// Returns `explicit_url`, or else the published URL, if it accepts a TCP connection.
async fn find_run(explicit_url: Option<&str>) -> Option<String> {
    let url = explicit_url.map(str::to_owned).or_else(read_agent_url_file)?;
    let addresses = Url::parse(&url).ok()?.socket_addrs(|| None).ok()?;
    TcpStream::connect(&addresses[..]).await.ok().map(|_| url)
}

async fn wait_for_run(explicit_url: Option<&str>) -> String {
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        if let Some(url) = find_run(explicit_url).await {
            return url;
        }
    }
}

fn create_connection_error(cause: impl Display) -> CommandError {
    CommandError::could_not_run(format!("cannot reach the run: {cause}"))
}
