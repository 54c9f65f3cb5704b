//! What a process has used, as Linux counts it.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use inarow_tests::ServerProcess;

/// User and system time of all its threads.
pub fn cpu_time(server: &ServerProcess) -> Duration {
    thread_times(server).into_values().sum()
}

/// A thread that ends just then is left out.
fn thread_times(server: &ServerProcess) -> HashMap<PathBuf, Duration> {
    let threads = fs::read_dir(format!("/proc/{}/task", server.id())).expect("Linux's /proc");
    let times = threads.filter_map(|thread| {
        let thread = thread.ok()?.path();
        let figures = fs::read_to_string(thread.join("schedstat")).ok()?;
        Some((thread, Duration::from_nanos(figures.split(' ').next()?.parse().ok()?)))
    });
    times.collect()
}

/// Its resident memory.
pub fn kibibytes(server: &ServerProcess) -> f64 {
    let status =
        fs::read_to_string(format!("/proc/{}/status", server.id())).expect("Linux's /proc");
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

/// The server's microseconds for each of the things that `work` counts.
pub async fn cost(server: &ServerProcess, work: impl Future<Output = usize>) -> f64 {
    let before = thread_times(server);
    let count = work.await;
    let since = |(thread, time)| time - before.get(&thread).copied().unwrap_or_default();
    thread_times(server).into_iter().map(since).sum::<Duration>().as_secs_f64() * 1e6 / count as f64
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
