//! A headless Chrome in which to use a page from disk.

use std::io::{BufRead, BufReader, Lines};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Browser {
    pub client: Client,
    _driver: Driver,
}

/// The chromedriver process. Dropping it kills its browser too, even after a panic.
struct Driver {
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
    _profile: TempDir,
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        let _ = self.process.wait();
    }
}

fn find_program(variable: &str, names: &[&str]) -> PathBuf {
    let search_path = || names.iter().find_map(|name| which::which(name).ok());
    std::env::var_os(variable).map(PathBuf::from).or_else(search_path).unwrap_or_else(|| panic!("install {}", names[0]))
}

impl Browser {
    pub async fn start() -> Self {
        let profile = TempDir::new().unwrap();
        let mut command = Command::new(find_program("CHROMEDRIVER", &["chromedriver"]));
        command.arg("--port=0").env("TMPDIR", profile.path()).stdout(Stdio::piped()).process_group(0);
        let mut process = command.spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut driver = Driver { process, output, _profile: profile };
        let port = |line: String| Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned());
        let port = driver.output.find_map(|line| port(line.unwrap())).unwrap();

        let mut flags = vec!["--headless", "--disable-background-networking", "--disable-dev-shm-usage"];
        flags.extend(geteuid().is_root().then_some("--no-sandbox"));
        let binary = find_program("CHROME_BIN", &["chromium-headless-shell", "chromium", "google-chrome"]);
        let capabilities = [("goog:chromeOptions".to_owned(), json!({ "binary": binary, "args": flags }))];
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(capabilities.into_iter().collect());
        Self { client: builder.connect(&format!("http://127.0.0.1:{port}/")).await.unwrap(), _driver: driver }
    }

    pub async fn open(&self, page: &Path, width: u32) {
        self.client.set_window_size(width, 900).await.unwrap();
        self.client.goto(&format!("file://{}", page.display())).await.unwrap();
    }

    pub async fn evaluate(&self, expression: &str) -> Value {
        self.client.execute(&format!("return {expression}"), Vec::new()).await.unwrap()
    }

    /// Waits for an element, then clicks it.
    pub async fn click(&self, css: &str) {
        self.client.wait().for_element(Locator::Css(css)).await.unwrap().click().await.unwrap();
    }

    /// The rendered text of each element that has some.
    pub async fn get_texts(&self, css: &str) -> Vec<String> {
        let mut get_texts = Vec::new();
        for element in self.client.find_all(Locator::Css(css)).await.unwrap() {
            get_texts.extend(Some(element.text().await.unwrap()).filter(|text| !text.is_empty()));
        }
        get_texts
    }

    pub async fn press_keys(&self, keys: &str) {
        let strokes = keys.chars().flat_map(|value| [KeyAction::Down { value }, KeyAction::Up { value }]);
        self.client.perform_actions(strokes.fold(KeyActions::new("keys".into()), KeyActions::then)).await.unwrap();
    }
}
