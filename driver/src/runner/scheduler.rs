//! Shares the machine's cores among jobs, so that no job is timed while another slows it down.
//!
//! The scheduler owns all locks between jobs. Callers pass it a future, and never hold a guard themselves.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::time::Instant;

use rustix::process::Pid;
use tokio::sync::{RwLock, Semaphore};

use super::cpu_affinity::CpuAffinityGuard;

/// A job needs one core for its page, and one for the browser's other processes.
const CORES_PER_JOB: usize = 2;

/// A period in which a job was running.
#[derive(Clone, Copy, Debug)]
struct BusyInterval {
    job_index: usize,
    start: Instant,
    /// `None` while it lasts.
    end: Option<Instant>,
}

pub(crate) struct Scheduler {
    core_count: usize,
    /// There are too few cores for each job to run as if it were alone.
    are_cores_scarce: Cell<bool>,
    /// Read by each running job, and written by one that runs alone.
    job_lock: RwLock<()>,
    /// Written by the job that has reserved cores, and read by those that start a process.
    reservation_lock: RwLock<()>,
    /// One permit for each core, held while a browser starts.
    launch_permits: Semaphore,
    busy_intervals: RefCell<Vec<BusyInterval>>,
    /// The periods in which a job had reserved cores, with its index.
    reservations: RefCell<Vec<(usize, Range<Instant>)>>,
    has_reported_contention: Cell<bool>,
}

impl Scheduler {
    pub(super) fn new() -> Self {
        let core_count = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            core_count,
            are_cores_scarce: Cell::new(false),
            job_lock: RwLock::default(),
            reservation_lock: RwLock::default(),
            launch_permits: Semaphore::new(core_count),
            busy_intervals: RefCell::default(),
            reservations: RefCell::default(),
            has_reported_contention: Cell::new(false),
        }
    }

    pub(super) fn set_job_count(&self, job_count: usize) {
        self.are_cores_scarce.set(job_count > 1 && job_count * CORES_PER_JOB > self.core_count);
    }

    /// Runs `work` beside other jobs, or with `is_exclusive` once it has all the cores that it needs.
    pub(super) async fn run_job<T>(&self, job_index: usize, is_exclusive: bool, work: impl Future<Output = T>) -> T {
        let _guards = if is_exclusive && self.are_cores_scarce.get() {
            (None, Some(self.job_lock.write().await))
        } else {
            (Some(self.job_lock.read().await), None)
        };
        let interval_index = self.busy_intervals.borrow().len();
        self.busy_intervals.borrow_mut().push(BusyInterval { job_index, start: Instant::now(), end: None });
        let output = work.await;
        self.busy_intervals.borrow_mut()[interval_index].end = Some(Instant::now());
        output
    }

    pub(super) fn can_reserve_cores(&self) -> bool {
        CpuAffinityGuard::IS_SUPPORTED && self.are_cores_scarce.get() && self.core_count > 1
    }

    /// Runs `work` with up to half of the cores reserved for `process_groups`.
    pub async fn run_on_reserved_cores<T>(
        &self,
        job_index: usize,
        process_groups: &[Pid],
        work: impl Future<Output = T>,
    ) -> T {
        let reservation = self.reservation_lock.write().await;
        let shared_core_count = self.core_count - CORES_PER_JOB.min(self.core_count / 2);
        let Some(_affinity) = CpuAffinityGuard::restrict_all_except(process_groups, shared_core_count) else {
            drop(reservation);
            return work.await;
        };
        let start = Instant::now();
        let output = work.await;
        self.reservations.borrow_mut().push((job_index, start..Instant::now()));
        output
    }

    /// Runs `start` while no cores are reserved, since a new process could use any core.
    pub async fn start_process<T>(&self, start: impl Future<Output = T>) -> T {
        let _guard = self.reservation_lock.read().await;
        start.await
    }

    /// Starting a browser takes a whole core. More at once would only delay the first job, which has the longest check.
    pub(super) async fn launch_browser<T>(&self, launch: impl Future<Output = T>) -> T {
        let _permit = self.launch_permits.acquire().await;
        self.start_process(launch).await
    }

    /// When other jobs may have slowed down the job `job_index`.
    pub fn get_contention(&self, job_index: usize) -> Contention {
        let is_competing = |interval: &BusyInterval| self.are_cores_scarce.get() && interval.job_index != job_index;
        let reservations = self.reservations.borrow();
        Contention {
            busy_intervals: self.busy_intervals.borrow().iter().copied().filter(is_competing).collect(),
            reservation: reservations.iter().rfind(|(index, _)| *index == job_index).map(|(_, period)| period.clone()),
        }
    }

    /// Returns true the first time, so that a run notes only once that some chunks are not timed.
    pub fn take_contention_note(&self) -> bool {
        !self.has_reported_contention.replace(true)
    }
}

pub(crate) struct Contention {
    busy_intervals: Vec<BusyInterval>,
    reservation: Option<Range<Instant>>,
}

impl Contention {
    /// Whether another job ran on the same cores during `period`.
    pub fn affects(&self, period: Range<Instant>) -> bool {
        let is_reserved =
            self.reservation.as_ref().is_some_and(|it| it.contains(&period.start) && it.contains(&period.end));
        let overlaps = |it: &BusyInterval| it.start < period.end && it.end.is_none_or(|end| period.start < end);
        !is_reserved && self.busy_intervals.iter().any(overlaps)
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;
    use std::pin::pin;

    use futures_util::FutureExt;

    use super::*;

    fn create_scheduler(job_count: usize) -> Scheduler {
        let scheduler = Scheduler { core_count: 4, ..Scheduler::new() };
        scheduler.set_job_count(job_count);
        scheduler
    }

    #[test]
    fn an_exclusive_job_waits_for_other_jobs_only_if_cores_are_scarce() {
        for (job_count, must_wait) in [(2, false), (3, true)] {
            let scheduler = create_scheduler(job_count);
            let mut other_job = pin!(scheduler.run_job(0, false, pending::<()>()));
            assert!(other_job.as_mut().now_or_never().is_none());
            assert_eq!(scheduler.run_job(1, true, async {}).now_or_never().is_none(), must_wait);
        }
    }

    #[test]
    fn only_another_job_causes_contention() {
        let scheduler = create_scheduler(3);
        let start = Instant::now();
        scheduler.run_job(0, false, async {}).now_or_never().unwrap();
        let end = Instant::now() + std::time::Duration::from_secs(1);
        assert!(scheduler.get_contention(1).affects(start - std::time::Duration::from_millis(1)..end));
        assert!(!scheduler.get_contention(1).affects(end..end));
        assert!(!scheduler.get_contention(0).affects(start..end));
    }
}
