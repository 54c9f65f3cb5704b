//! What a process has used, as Linux counts it.

use std::fs;
use std::time::Duration;

use inarow_tests::ServerProcess;

/// User and system time of all its threads.
pub fn cpu_time(server: &ServerProcess) -> Duration {
    let threads = fs::read_dir(format!("/proc/{}/task", server.id())).expect("Linux's /proc");
    let nanoseconds = threads.map(|thread| {
        let figures = fs::read_to_string(thread.unwrap().path().join("schedstat")).unwrap();
        figures.split(' ').next().unwrap().parse::<u64>().unwrap()
    });
    Duration::from_nanos(nanoseconds.sum())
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
    let before = cpu_time(server);
    let count = work.await;
    (cpu_time(server) - before).as_secs_f64() * 1e6 / count as f64
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
