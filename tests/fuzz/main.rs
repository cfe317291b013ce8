//! Feeds each parser mutated copies of the repository's own files.
//!
//! No input may cause a panic, a hang or excessive memory use, and each target asserts its own invariants. `FUZZ_SEED`
//! determines the inputs. A target runs a fixed number of them, or runs for `FUZZ_SECONDS`, as in `./dev fuzz`.

mod frames;
mod logs;
mod mutate;
mod texts;
mod yaml;

use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use mutate::Mutator;
use understudy_scenarios::Scenario;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Only a hang takes this long, however busy the machine is.
const HANG_TIMEOUT: Duration = Duration::from_secs(120);
/// The limit on the peak resident set of the whole test process.
const MAX_MEMORY_MIB: u64 = 512;
/// A shorter error message cannot name its cause.
const MIN_ERROR_LENGTH: usize = 6;

/// Runs `target` on `count` inputs. It panics on a violated invariant, and returns whether it accepted the input.
fn run_fuzzer(name: &str, count: usize, samples: Vec<String>, mut target: impl FnMut(&[u8]) -> bool + Send + 'static) {
    let read_setting =
        |name| std::env::var(name).ok().map(|value| value.parse::<u64>().expect("the value must be an integer"));
    let seed = read_setting("FUZZ_SEED").unwrap_or(1);
    let duration = read_setting("FUZZ_SECONDS").map(Duration::from_secs);
    let (input_sender, input_receiver) = mpsc::channel::<Vec<u8>>();
    let (result_sender, result_receiver) = mpsc::channel();
    thread::spawn(move || input_receiver.iter().try_for_each(|input| result_sender.send(target(&input))));

    let mut mutator = Mutator::new(seed, samples);
    let start_time = Instant::now();
    let mut input_count = 0;
    let mut accepted_count = 0;
    while duration.map_or(input_count < count, |duration| start_time.elapsed() < duration) {
        let input = mutator.generate_input();
        input_sender.send(input.clone()).unwrap();
        input_count += 1;
        let outcome = match result_receiver.recv_timeout(HANG_TIMEOUT) {
            Ok(_) if read_peak_memory_mib() > MAX_MEMORY_MIB => Err("exceeded MAX_MEMORY_MIB"),
            Ok(is_accepted) => Ok(is_accepted),
            Err(RecvTimeoutError::Timeout) => Err("hung"),
            Err(RecvTimeoutError::Disconnected) => Err("failed"),
        };
        if outcome.unwrap_or_else(|problem| {
            panic!("input {input_count} of seed {seed} {problem}; it is in {}", save_input(name, &input))
        }) {
            accepted_count += 1;
            mutator.add_to_corpus(input);
        }
    }
    assert!(accepted_count > 0, "every input was rejected, so only the error path was tested");
    if duration.is_some() {
        // Bypasses the test harness's output capture.
        _ = writeln!(
            std::io::stderr(),
            "{input_count} inputs, {accepted_count} accepted, peak {} MiB",
            read_peak_memory_mib()
        );
    }
}

/// The peak resident set of the whole process; 0 except on Linux.
fn read_peak_memory_mib() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
    peak.unwrap_or(0_u64) >> 10
}

fn save_input(name: &str, input: &[u8]) -> String {
    let (mut file, path) = tempfile::NamedTempFile::with_prefix(format!("fuzz-{name}-")).unwrap().keep().unwrap();
    file.write_all(input).unwrap();
    path.display().to_string()
}

/// The text of a file of the repository.
fn read_sample(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// The texts of the scenarios in these directories.
fn read_scenarios(directories: &[&str]) -> Vec<String> {
    let files =
        directories.iter().flat_map(|directory| Scenario::find_files(&Path::new(ROOT).join(directory)).unwrap());
    files.map(read_sample).collect()
}

/// Returns the value of `result`. Asserts that an error has a message.
#[track_caller]
fn check_error_message<T>(result: Result<T, impl ToString>) -> Option<T> {
    result
        .map_err(|error| {
            assert!(error.to_string().trim().len() >= MIN_ERROR_LENGTH, "the error message is empty or too short")
        })
        .ok()
}
