//! The options and the run sequence that `run`, `demo` and `doctor` share.

use std::num::NonZeroU8;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::future::BoxFuture;
use understudy_artifacts::text::truncate_line;
use understudy_artifacts::{
    Destination, Observer, PlannedCheck, Policy, Record, Recorder, RecorderOptions, Redactor, RunStart, Setup, Shard,
};
use understudy_driver::{BrowserOptions, RealAgent, RunHooks, RunOptions, Runner, expand_variables};
use understudy_scenarios::Scenario;

use crate::config::{LoadedConfig, collect_secrets};
use crate::exit::CommandError;
use crate::logging;
use crate::reporter::{MAX_ID_LENGTH, ProgressReporter, print_line};
use crate::signals::cancel_on_signal;

/// The largest value of `--repeat`; a larger one is probably a typing error.
const MAX_REPEAT_COUNT: i64 = 1000;
/// Generated seeds are below this, to keep the rerun command short.
const GENERATED_SEED_LIMIT: u64 = 1_000_000;

#[derive(clap::Args, Default)]
pub struct BrowserArguments {
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
    /// Use the Chrome of a Selenium Grid or of a running chromedriver
    #[arg(long, value_name = "URL", value_parser = parse_http_url)]
    webdriver: Option<url::Url>,
    /// Send all the browser's traffic, loopback included, through this proxy, such as socks5://127.0.0.1:1080
    #[arg(long, value_name = "URL")]
    browser_proxy: Option<String>,
}

impl BrowserArguments {
    /// Whether the browser is a local one without a window.
    pub fn is_local_and_headless(&self) -> bool {
        !self.headed && self.webdriver.is_none()
    }

    fn to_options(&self) -> BrowserOptions {
        BrowserOptions { headed: self.headed, webdriver: self.webdriver.clone(), proxy: self.browser_proxy.clone() }
    }
}

#[derive(clap::Args, Default)]
pub struct Options {
    /// Check ids, groups such as `core`, and scenario files or directories [default: every built-in check]
    #[arg(value_name = "WHAT")]
    pub selection: Vec<String>,
    /// The record's directory [default: evidence/<UTC date and time>-<label>]
    #[arg(long = "out", value_name = "DIR")]
    pub output_directory: Option<PathBuf>,
    /// A short name for the run
    #[arg(long)]
    pub label: Option<String>,
    /// How many checks run at once, each with an instance of the app and a browser of its own [default: 1; several for demo]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroU8>,
    /// Run each check N times; one whose verdict varies is unstable
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_REPEAT_COUNT))]
    pub repeat: Option<u32>,
    /// Seeds the peer's jitter [default: a new one]
    #[arg(long)]
    pub seed: Option<u64>,
    /// Run only the Ith of N shards of the checks
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    pub shard: Option<Shard>,
    /// Put this real ACP agent behind the UI; checks that need a script are skipped
    #[arg(long, value_name = "COMMAND")]
    pub agent: Option<String>,
    /// The real agent's working directory [default: SCRATCH]
    #[arg(long, value_name = "DIR", requires = "agent")]
    pub agent_cwd: Option<PathBuf>,
    #[command(flatten)]
    pub browser: BrowserArguments,
    /// Keep the page as it is at each failure, until Enter is pressed
    #[arg(long, requires = "headed")]
    pub pause: bool,
    /// Write each screenshot that has a baseline as the new baseline
    #[arg(long)]
    pub update_baselines: bool,
}

fn parse_shard(text: &str) -> Result<Shard, String> {
    let shard = text
        .split_once('/')
        .and_then(|(index, count)| Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? }));
    shard
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or_else(|| "expected I/N with I from 1 to N, such as 2/3".to_owned())
}

fn parse_http_url(text: &str) -> Result<url::Url, String> {
    let url = url::Url::parse(text).ok().filter(|url| url.scheme() == "http");
    url.ok_or_else(|| "expected http://HOST:PORT; reach an https server through a tunnel".to_owned())
}

/// A run that is ready to start.
pub struct RunPlan<'a> {
    pub options: &'a Options,
    pub loaded: &'a LoadedConfig,
    pub scenarios: &'a [Scenario],
    /// The command that reruns checks, as an argument list.
    pub command: Vec<String>,
    pub label: &'a str,
}

struct PauseOnFailure;

impl RunHooks for PauseOnFailure {
    fn on_failure(&self, check: &str) -> BoxFuture<'static, ()> {
        print_line(&format!(
            "{} did not pass. Inspect the browser, then press Enter.",
            truncate_line(check, MAX_ID_LENGTH)
        ));
        Box::pin(async { _ = tokio::task::spawn_blocking(|| std::io::stdin().read_line(&mut String::new())).await })
    }
}

impl RunPlan<'_> {
    /// Runs with the default progress output, and returns the record and its directory.
    pub async fn run(&self) -> Result<(Record, PathBuf), CommandError> {
        let hooks: Arc<dyn RunHooks> = if self.options.pause { Arc::new(PauseOnFailure) } else { Arc::new(()) };
        self.run_with(ProgressReporter::default(), hooks).await
    }

    pub async fn run_with(
        &self,
        observer: impl Observer,
        hooks: Arc<dyn RunHooks>,
    ) -> Result<(Record, PathBuf), CommandError> {
        let options = self.options;
        let config = &self.loaded.config;
        let agent = options.agent.as_ref().map(|command| RealAgent::new(command, options.agent_cwd.as_deref()));
        let agent = agent.transpose().map_err(CommandError::bad_input)?;
        let selected = if agent.is_some() { RealAgent::select_checks(self.scenarios) } else { self.scenarios.to_vec() };
        let is_in_shard =
            |index: usize| options.shard.is_none_or(|shard| index as u32 % shard.count + 1 == shard.index);
        let scenarios: Vec<_> = selected
            .iter()
            .enumerate()
            .filter(|(index, _)| is_in_shard(*index))
            .map(|(_, scenario)| scenario.clone())
            .collect();
        let jobs = self.get_job_count();
        let run_start = self.create_run_start(&selected, &scenarios, jobs, agent.as_ref());
        let seed = run_start.setup.seed;
        let repeat = run_start.setup.repeat;
        let redactor = Redactor::new(collect_secrets(config));
        let program = std::env::current_exe().map_err(CommandError::could_not_run)?;
        let interrupt = cancel_on_signal()?;
        let recorder = Recorder::start(
            RecorderOptions::new(Destination::from_output_option(options.output_directory.clone()), redactor),
            run_start,
            observer,
        )?;
        logging::add_secrets(recorder.get_events().get_redactor().get_secrets());
        let runner = Runner::new(RunOptions {
            config: Arc::new(config.clone()),
            working_directory: self.loaded.directory.clone(),
            executable: program,
            agent,
            browser: options.browser.to_options(),
            job_count: jobs,
            seed,
            update_baselines: options.update_baselines,
            events: recorder.get_events(),
            hooks,
        });
        runner.run_all(&scenarios, repeat, &interrupt).await;
        let directory = recorder.get_directory().to_owned();
        Ok((recorder.finish()?, directory))
    }

    fn get_job_count(&self) -> usize {
        let config = &self.loaded.config;
        let requested = self.options.jobs.or(config.jobs).map_or(1, NonZeroU8::get);
        match config.get_single_job_reason() {
            Some(reason) if requested > 1 => {
                print_line(&format!("note: checks run one at a time, since {reason}."));
                1
            }
            _ => requested.into(),
        }
    }

    fn create_run_start(
        &self,
        selected: &[Scenario],
        scenarios: &[Scenario],
        jobs: usize,
        agent: Option<&RealAgent>,
    ) -> RunStart {
        let options = self.options;
        let config = &self.loaded.config;
        let agent_arguments = options.agent.iter().flat_map(|command| ["--agent", command]);
        let cwd_arguments =
            options.agent_cwd.iter().flat_map(|directory| ["--agent-cwd", directory.to_str().unwrap_or_default()]);
        let setup = Setup {
            date: jiff::Timestamp::now(),
            label: options.label.as_deref().unwrap_or(self.label).to_owned(),
            seed: options.seed.unwrap_or_else(|| fastrand::u64(..GENERATED_SEED_LIMIT)),
            command: shlex::try_join(
                self.command.iter().map(String::as_str).chain(agent_arguments).chain(cwd_arguments),
            )
            .unwrap_or_default(),
            understudy: env!("CARGO_PKG_VERSION").to_owned(),
            app_url: expand_variables(&config.app.url, |name| Some(format!("${{{name}}}"))).unwrap_or_default(),
            app_commit: get_git_commit(&self.loaded.directory).filter(|_| self.command[1] != "demo"),
            os: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            jobs: jobs as u32,
            repeat: options.repeat.unwrap_or(1),
            shard: options.shard,
            budget_ms: config.budget.0.as_secs_f64() * 1e3,
            ..Setup::default()
        };
        let plan_check = |scenario: &Scenario| PlannedCheck {
            id: scenario.id.clone(),
            title: scenario.title.clone(),
            why: scenario.why.clone(),
            source: scenario.source.clone(),
            file: scenario.file.as_ref().map(|file| file.name().to_owned()).filter(|name| Path::new(name).is_file()),
            advice: scenario.advice,
            implicit: !options.selection.is_empty() && self.scenarios.iter().all(|selected| selected.id != scenario.id),
        };
        // `require` guards against a change in the UI. A check for the other kind of agent is skipped whatever the UI does.
        let mut policy = Policy { known: config.known.clone(), require: config.require.to_vec() };
        for scenario in selected.iter().filter(|scenario| !RealAgent::can_run(agent, scenario)) {
            policy.remove_requirements(&scenario.id);
        }
        RunStart {
            setup,
            plan: scenarios.iter().map(plan_check).collect(),
            selection: selected.iter().map(|scenario| scenario.id.clone()).collect(),
            policy,
        }
    }
}

fn get_git_commit(directory: &Path) -> Option<String> {
    let arguments = ["describe", "--always", "--abbrev=40", "--exclude=*", "--dirty"];
    let output = std::process::Command::new("git").args(arguments).current_dir(directory).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
