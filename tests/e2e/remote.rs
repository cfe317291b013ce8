//! A browser that Understudy did not start.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::support::{Project, RunningCommand, wait_until};
use crate::test_app;

/// A WebDriver server, which is killed on drop together with its browsers.
struct WebDriverServer {
    server: RunningCommand,
    url: String,
}

impl WebDriverServer {
    /// Starts a server with an empty environment except `PATH`, and waits until it prints `ready_message`.
    fn start(project: &Project, command: &mut Command, port: u16, ready_message: &str) -> Self {
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("HOME", project.path(""));
        let mut server =
            project.start(command.env("SE_AVOID_STATS", "true").env("SE_OFFLINE", "true").process_group(0));
        wait_until(ready_message, || {
            assert!(server.child.try_wait().unwrap().is_none(), "{}", server.output());
            server.output().contains(ready_message).then_some(())
        });
        Self { server, url: format!("http://127.0.0.1:{port}/wd/hub") }
    }
}

impl Drop for WebDriverServer {
    fn drop(&mut self) {
        _ = kill_process_group(Pid::from_child(&self.server.child), Signal::KILL);
    }
}

fn find_chromedriver() -> PathBuf {
    understudy_driver::BrowserOptions::default().find_driver().unwrap()
}

/// Starts a SOCKS 5 proxy like that of `ssh -R`, which connects only to loopback. Returns its URL and a log of the
/// requested destinations.
fn start_socks_proxy() -> (String, Arc<Mutex<Vec<String>>>) {
    fn read_bytes(stream: &mut TcpStream, count: u8) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; count.into()];
        stream.read_exact(&mut bytes).map(|()| bytes)
    }
    fn serve_connection(mut client: TcpStream, destinations: &Mutex<Vec<String>>) -> io::Result<()> {
        let method_count = read_bytes(&mut client, 2)?[1];
        read_bytes(&mut client, method_count)?;
        client.write_all(&[5, 0])?;
        // Chrome always sends a host name, for the proxy to resolve.
        let length = read_bytes(&mut client, 5)?[4];
        let (host, port) = (String::from_utf8(read_bytes(&mut client, length)?).unwrap(), read_bytes(&mut client, 2)?);
        let port = u16::from_be_bytes([port[0], port[1]]);
        destinations.lock().unwrap().push(format!("{host}:{port}"));
        if host != "127.0.0.1" {
            return Ok(());
        }
        let mut upstream = TcpStream::connect(("127.0.0.1", port))?;
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        let (mut from, mut to) = (client.try_clone()?, upstream.try_clone()?);
        thread::spawn(move || io::copy(&mut from, &mut to).and(to.shutdown(Shutdown::Both)));
        io::copy(&mut upstream, &mut client).and(client.shutdown(Shutdown::Both))
    }
    let (listener, destinations) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::default()));
    let proxy = (format!("socks5://{}", listener.local_addr().unwrap()), destinations.clone());
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let destinations = destinations.clone();
            thread::spawn(move || serve_connection(stream, &destinations));
        }
    });
    proxy
}

#[test]
fn a_remote_browser_reaches_app_and_peer_through_a_tunnel() {
    let project = Project::for_page("framed/index.html", "");
    project.write("hello.yaml", test_app::PASSING_SCENARIO);
    let (mut driver, port, (proxy, destinations)) =
        (Command::new(find_chromedriver()), test_app::find_free_port(), start_socks_proxy());
    driver.args([&format!("--port={port}"), "--url-base=/wd/hub"]);
    let remote = WebDriverServer::start(&project, &mut driver, port, "started successfully");
    let result =
        project.run(&format!("run hello.yaml --webdriver {} --browser-proxy {proxy}", remote.url)).expect(0, &[]);
    assert!(result.read_record()["timing"]["chunk_to_paint_ms"]["error_bound"].as_f64().unwrap() > 0.0);
    let loopback_destinations: std::collections::BTreeSet<_> =
        destinations.lock().unwrap().iter().filter(|authority| authority.starts_with("127.0.0.1:")).cloned().collect();
    assert_eq!(
        loopback_destinations.len(),
        3,
        "expected the listener, the app and the peer: {loopback_destinations:?}"
    );
}

#[test]
fn doctor_reports_an_unreachable_webdriver_or_proxy() {
    let (project, unused_port) = (test_app::create_project(&test_app::create_config()), test_app::find_free_port());
    project
        .run(&format!("doctor --webdriver http://127.0.0.1:{unused_port}"))
        .expect(3, &["broken driver", "`--webdriver` address"]);
    project
        .run(&format!("doctor --browser-proxy socks5://127.0.0.1:{unused_port}"))
        .expect(3, &["cannot reach this machine's loopback"]);
}

#[test]
fn the_local_browser_connects_only_to_loopback() {
    let (proxy, destinations) = start_socks_proxy();
    test_app::create_project(&test_app::create_config())
        .run(&format!("run hello.yaml --browser-proxy {proxy}"))
        .expect(0, &[]);
    let destinations = destinations.lock().unwrap();
    assert!(
        !destinations.is_empty() && destinations.iter().all(|authority| authority.starts_with("127.0.0.1:")),
        "{destinations:?}"
    );
}

#[test]
#[ignore = "needs Java and Selenium's server: ./dev grid"]
fn a_selenium_grid_gives_the_verdicts_of_a_local_run() {
    let (project, port, mut java) = (Project::empty(), test_app::find_free_port(), Command::new("java"));
    java.arg(format!("-Duser.home={}", project.path("").display()));
    java.args(["-jar", &std::env::var("SELENIUM_JAR").unwrap(), "standalone", "--host", "127.0.0.1"]);
    java.args(["--port", &port.to_string(), "--bind-host", "true", "--tracing", "false"]);
    java.args(["--selenium-manager", "false", "--detect-drivers", "false", "--driver-configuration"]);
    java.args(["display-name=chrome", "max-sessions=2", r#"stereotype={"browserName":"chrome"}"#]);
    java.arg(format!("webdriver-executable={}", find_chromedriver().display()));
    let grid = WebDriverServer::start(&project, &mut java, port, "Started Selenium Standalone");
    for (fault, code) in [("", 0), ("--fault no-way-back", 1)] {
        let local = project.run(&format!("demo core {fault}")).expect(code, &[]);
        let remote = project.run(&format!("demo core {fault} --jobs 2 --webdriver {}", grid.url)).expect(code, &[]);
        println!("{}", remote.output);
        assert_eq!(remote.read_verdicts(), local.read_verdicts());
    }
    let log = grid.server.output();
    assert_eq!(log.matches("Deleted session from").count(), 4, "expected every session to be deleted: {log}");
}
