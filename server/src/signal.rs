//! The signals that ask a program to end, caught so that it can end in good order.

use std::io;

/// Starts catching Ctrl-C, and SIGTERM on Unix. The future resolves at the first of them.
/// It must be called inside a tokio runtime.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // SIGHUP is left alone, or `nohup` would not work.
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Starts catching Ctrl-C. The future resolves at the first.
/// It must be called inside a tokio runtime.
#[cfg(windows)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
