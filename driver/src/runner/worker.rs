//! One instance of the app, one peer and one browser, which run checks one after another.

use std::rc::Rc;

use tokio_util::sync::CancellationToken;
use tracing::{Instrument, debug, debug_span};
use understudy_artifacts::{DetectedEnvironment, EventKind, Events};
use understudy_scenarios::{Instance, Scenario, Variables};

use super::isolation::{CpuIsolation, choose_cpu_isolation};
use super::peer_server::PeerServer;
use super::{RunOptions, Scheduler, SetupStage};
use crate::app::{AppInstance, find_free_port};
use crate::browser::Page;
use crate::executor::{AttemptOutcome, CheckContext, CheckExecutor};
use crate::interaction::UiProfile;
use crate::observers::FetchListener;
use crate::{AttemptResult, BrowserError, DriverError};

/// The run ends once this many checks in a row have not got as far as their first prompt.
const MAX_CONSECUTIVE_SETUP_FAILURES: u32 = 3;

/// What all workers of a run share.
pub(super) struct SharedState {
    pub options: RunOptions,
    pub scheduler: Scheduler,
    pub profile: UiProfile,
}

pub(super) struct Worker {
    shared: Rc<SharedState>,
    job_index: usize,
    peer: PeerServer,
    app: AppInstance,
    page: Option<Page>,
    fetch_listener: FetchListener,
    /// The app holds state of the last check that only a restart is sure to clear.
    needs_restart: bool,
    has_reached_agent: bool,
    consecutive_setup_failures: u32,
}

impl Worker {
    pub async fn new(shared: Rc<SharedState>, job_index: usize) -> Result<Self, DriverError> {
        let options = &shared.options;
        let app_port = find_free_port().map_err(DriverError::from_io("find a free port"))?;
        let peer = PeerServer::start(options, app_port).await?;
        let events = options.events.clone();
        let output_sink =
            std::sync::Arc::new(move |line: &str| events.emit(EventKind::AppOutput { text: line.to_owned() }));
        let app = AppInstance::new(
            options.config.clone(),
            &options.working_directory,
            app_port,
            peer.endpoint.clone(),
            output_sink,
        )?;
        if let Some(agent) = &options.agent {
            peer.hub.enable_proxy(agent.create_proxy(app.get_scratch_directory(), options.events.clone()));
        }
        Ok(Self {
            shared,
            job_index,
            peer,
            app,
            page: None,
            fetch_listener: FetchListener::start().await?,
            needs_restart: false,
            has_reached_agent: false,
            consecutive_setup_failures: 0,
        })
    }

    /// Runs `scenario`, again if stale content invalidates an attempt. Returns `None` if `halt` was cancelled.
    pub async fn run_check(
        &mut self,
        scenario: &Scenario,
        events: &Events,
        halt: &CancellationToken,
    ) -> Result<Option<AttemptResult>, DriverError> {
        loop {
            let span = debug_span!("check", id = scenario.id, job = self.job_index);
            let outcome = self.schedule_attempt(scenario, events, halt).instrument(span).await;
            self.peer.redirect_events(self.shared.options.events.clone());
            if halt.is_cancelled() {
                self.needs_restart = true;
                return Ok(None);
            }
            if let Some(outcome) = outcome?
                && let Some(result) = self.apply_outcome(outcome).await?
            {
                return Ok(Some(result));
            }
        }
    }

    /// Prepares the worker for its next check, or fails if running more checks is pointless.
    async fn apply_outcome(&mut self, outcome: AttemptOutcome) -> Result<Option<AttemptResult>, DriverError> {
        debug!(outcome.needs_restart, outcome.is_browser_lost, "the attempt has ended");
        self.needs_restart = outcome.needs_restart;
        self.has_reached_agent |= outcome.has_reached_agent;
        if outcome.is_browser_lost {
            self.close_browser().await;
        }
        self.consecutive_setup_failures =
            if outcome.setup_failure.is_some() { self.consecutive_setup_failures + 1 } else { 0 };
        let has_never_worked = !self.has_reached_agent && !outcome.is_browser_lost;
        if let Some(reason) = outcome.setup_failure
            && (has_never_worked || self.consecutive_setup_failures >= MAX_CONSECUTIVE_SETUP_FAILURES)
        {
            return Err(DriverError::SetupFailed(reason));
        }
        if self.shared.options.events.has_failed() {
            return Err(DriverError::RecordUnwritable);
        }
        Ok(outcome.result)
    }

    async fn schedule_attempt(
        &mut self,
        scenario: &Scenario,
        events: &Events,
        halt: &CancellationToken,
    ) -> Result<Option<AttemptOutcome>, DriverError> {
        let scratch = self.app.get_scratch_directory().display().to_string();
        let variables = Variables { scratch, listener: self.fetch_listener.url.clone() };
        let instance = scenario.instantiate(&variables).map_err(|error| DriverError::Scenario(error.into()))?;
        let shared = self.shared.clone();
        // Only processes that this run has started can be restricted to some cores.
        let can_reserve_cores =
            shared.scheduler.can_reserve_cores() && self.app.is_managed() && shared.options.browser.webdriver.is_none();
        let isolation = choose_cpu_isolation(scenario, can_reserve_cores);
        let job_index = self.job_index;
        // Unboxed, this future is copied into each one that awaits it, which overflows a thread's default stack.
        let attempt = Box::pin(self.run_attempt(scenario, &instance, events, isolation, halt));
        shared.scheduler.run_job(job_index, isolation == CpuIsolation::Exclusive, attempt).await
    }

    /// Returns `None` if `halt` was cancelled before the check started.
    async fn run_attempt(
        &mut self,
        scenario: &Scenario,
        instance: &Instance,
        events: &Events,
        isolation: CpuIsolation,
        halt: &CancellationToken,
    ) -> Result<Option<AttemptOutcome>, DriverError> {
        let preparation = async {
            if let Some(page) = &mut self.page
                && page.reset().await.is_err()
            {
                self.close_browser().await;
            }
            // This sets the handshake, so it precedes the start of an app that starts its agent at once.
            let performance = self.peer.hub.start_playback(&scenario.id, instance);
            let must_restart = self.must_restart_for(instance).await;
            self.peer.redirect_events(events.clone());
            self.start_processes(must_restart).await.map(|()| performance)
        };
        let Some(performance) = halt.run_until_cancelled(Box::pin(preparation)).await.transpose()? else {
            return Ok(None);
        };
        let page = self.page.as_mut().ok_or(BrowserError::SessionClosed)?;
        self.fetch_listener.clear();
        events.emit(EventKind::CheckStarted);
        let SharedState { options, scheduler, profile } = &*self.shared;
        let check = CheckContext {
            options,
            config: &options.config,
            scenario,
            instance,
            hub: &self.peer.hub,
            performance,
            events: events.clone(),
            fetch_listener: &self.fetch_listener,
            profile,
            scheduler,
            job_index: self.job_index,
            reserves_cores: isolation == CpuIsolation::ReservedCores,
        };
        Ok(Some(CheckExecutor::new(&check, page, &mut self.app).run(halt).await))
    }

    async fn must_restart_for(&mut self, instance: &Instance) -> bool {
        // An external app may not start its agent again, so it keeps one that has the right handshake.
        let needs_new_agent = if self.app.is_managed() { instance.fresh } else { instance.agent != Default::default() };
        self.needs_restart
            || (needs_new_agent && self.peer.hub.get_stats().open > 0)
            || (self.app.is_managed() && self.app.detect_failure().await.is_some())
    }

    /// Starts the app and the browser concurrently, unless they are running.
    async fn start_processes(&mut self, must_restart: bool) -> Result<(), DriverError> {
        let Self { shared, peer, app, page, fetch_listener, .. } = self;
        let browser_start = async {
            if page.is_some() {
                return Ok(());
            }
            shared.scheduler.launch_browser(launch_page(page, &shared.options, fetch_listener)).await
        };
        // A browser error is returned at once. An app error waits for the browser, which is the earlier stage.
        let app_start = async {
            let spawns_process = app.is_stopped() || (must_restart && app.is_managed());
            let start = async {
                if !must_restart {
                    return app.start().await;
                }
                peer.hub.disconnect_all();
                app.restart().await
            };
            Ok(if spawns_process { shared.scheduler.start_process(start).await } else { start.await })
        };
        let ((), app_result) = tokio::try_join!(browser_start, app_start)?;
        app_result?;
        shared.options.hooks.on_stage_reached(SetupStage::App, &app.get_url()?.origin().ascii_serialization());
        Ok(())
    }

    async fn close_browser(&mut self) {
        if let Some(page) = self.page.take() {
            page.close().await;
        }
    }

    pub async fn close(mut self) {
        let browser_close = futures_util::future::OptionFuture::from(self.page.map(Page::close));
        tokio::join!(browser_close, self.app.stop());
        self.peer.hub.close().await;
    }
}

/// Puts a new page in `slot` before it is tested, so that the worker closes it even after an error.
async fn launch_page(
    slot: &mut Option<Page>,
    options: &RunOptions,
    fetch_listener: &FetchListener,
) -> Result<(), DriverError> {
    let browser_location = match &options.browser.webdriver {
        Some(server) => format!("left to {}", server.origin().ascii_serialization()),
        None => options.browser.find_browser()?.display().to_string(),
    };
    options.hooks.on_stage_reached(SetupStage::Browser, &browser_location);
    let page = slot.insert(Page::launch(&options.browser, options.config.timeout.0).await?);
    if options.browser.webdriver.is_some() || options.browser.proxy.is_some() {
        // If the browser's loopback were another machine's, what a page fetches would go unnoticed.
        let path = format!("/route-{}", fastrand::u32(..));
        let has_loaded = page.request_url(&format!("{}{path}", fetch_listener.url)).await.is_ok();
        let timeout = if has_loaded { options.config.get_freeze_timeout() } else { std::time::Duration::ZERO };
        if !fetch_listener.wait_for_request(&path, timeout).await {
            return Err(BrowserError::LoopbackUnreachable.into());
        }
    }
    let browser = page.get_browser_name();
    let driver = page.get_driver_name();
    options.hooks.on_stage_reached(SetupStage::Driver, &format!("{driver}, {browser}"));
    options.events.emit(EventKind::EnvironmentDetected(DetectedEnvironment {
        browser: Some(browser),
        driver: Some(driver),
        ..DetectedEnvironment::default()
    }));
    Ok(())
}
