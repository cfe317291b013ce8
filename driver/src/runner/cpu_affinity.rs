//! Restricts the other jobs' processes to a subset of the cores. Only Linux supports this.

pub(crate) use system::CpuAffinityGuard;

#[cfg(target_os = "linux")]
mod system {
    use std::collections::HashSet;
    use std::fs;

    use rustix::io::Errno;
    use rustix::process::{Pid, getpid};
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

    /// Restricts process groups that this process has started to a few cores, until it is dropped.
    pub(crate) struct CpuAffinityGuard {
        groups: HashSet<Pid>,
        all_cores: CpuSet,
        restricted_cores: CpuSet,
    }

    impl CpuAffinityGuard {
        pub const IS_SUPPORTED: bool = true;

        /// Restricts all groups except `exempt_groups` to `core_count` cores. `None` if a thread could not be moved.
        pub fn restrict_all_except(exempt_groups: &[Pid], core_count: usize) -> Option<Self> {
            let leaders = list_processes().filter(|process| process.parent == getpid() && process.group == process.id);
            Self::restrict(
                leaders.map(|leader| leader.id).filter(|group| !exempt_groups.contains(group)).collect(),
                core_count,
            )
        }

        fn restrict(groups: HashSet<Pid>, core_count: usize) -> Option<Self> {
            let all_cores = sched_getaffinity(None).ok()?;
            let mut restricted_cores = CpuSet::new();
            // Containers that share a large machine should not all choose its first cores.
            let current_core = sched_getcpu();
            let allowed = (current_core..CpuSet::MAX_CPU).chain(0..current_core).filter(|core| all_cores.is_set(*core));
            allowed.take(core_count).for_each(|core| restricted_cores.set(core));
            let guard = Self { groups, all_cores, restricted_cores };
            (all_cores != restricted_cores && guard.move_threads(&all_cores, &restricted_cores)).then_some(guard)
        }

        /// Sets the affinity of each thread that has affinity `from` to `to`, and returns whether all calls succeeded.
        fn move_threads(&self, from: &CpuSet, to: &CpuSet) -> bool {
            let mut visited = HashSet::new();
            let mut has_succeeded = true;
            // A thread that is created during a pass inherits its parent's cores.
            loop {
                let members = list_processes().filter(|process| self.groups.contains(&process.group));
                let threads = members.flat_map(|process| list_pids(&format!("/proc/{}/task", process.id)));
                let unmoved = threads.filter(|id| sched_getaffinity(Some(*id)) == Ok(*from) && visited.insert(*id));
                let moves: Vec<_> = unmoved.map(|id| sched_setaffinity(Some(id), to)).collect();
                if moves.is_empty() {
                    return has_succeeded;
                }
                has_succeeded &= moves.iter().all(|moved| matches!(moved, Ok(()) | Err(Errno::SRCH)));
            }
        }
    }

    impl Drop for CpuAffinityGuard {
        fn drop(&mut self) {
            self.move_threads(&self.restricted_cores, &self.all_cores);
        }
    }

    struct Process {
        id: Pid,
        parent: Pid,
        group: Pid,
    }

    fn parse_pid(text: &str) -> Option<Pid> {
        Pid::from_raw(text.parse::<u32>().ok()? as i32)
    }

    fn list_pids(directory: &str) -> impl Iterator<Item = Pid> + use<> {
        fs::read_dir(directory).into_iter().flatten().filter_map(|entry| parse_pid(entry.ok()?.file_name().to_str()?))
    }

    fn list_processes() -> impl Iterator<Item = Process> {
        list_pids("/proc").filter_map(|id| {
            let line = fs::read(format!("/proc/{id}/stat")).ok()?;
            // The name, in brackets, may contain anything. The state, the parent and the group follow it; see proc(5).
            let line = String::from_utf8_lossy(&line);
            let mut fields = line.rsplit(')').next()?.split_whitespace().skip(1);
            Some(Process { id, parent: parse_pid(fields.next()?)?, group: parse_pid(fields.next()?)? })
        })
    }

    #[cfg(test)]
    mod tests {
        use std::io::{BufRead, BufReader};
        use std::os::unix::process::CommandExt;
        use std::process::{Command, Stdio};

        use super::*;

        #[test]
        fn a_grandchild_is_restricted_until_the_guard_is_dropped() {
            let mut shell = Command::new("sh");
            shell.args(["-c", "sh -c 'echo $$; read _'; true"]).process_group(0);
            let mut leader = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            let line = BufReader::new(leader.stdout.take().unwrap()).lines().next().unwrap().unwrap();
            let count_cores = || sched_getaffinity(parse_pid(&line)).unwrap().count();
            let before = count_cores();
            let guard = CpuAffinityGuard::restrict(HashSet::from([Pid::from_child(&leader)]), 1);
            assert_eq!((guard.is_some(), count_cores()), (before > 1, 1));
            drop(guard);
            assert_eq!(count_cores(), before);
            leader.wait().unwrap();
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub(crate) enum CpuAffinityGuard {}

    impl CpuAffinityGuard {
        pub const IS_SUPPORTED: bool = false;

        pub fn restrict_all_except(_exempt_groups: &[rustix::process::Pid], _core_count: usize) -> Option<Self> {
            None
        }
    }
}
