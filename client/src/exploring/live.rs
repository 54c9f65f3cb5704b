//! The board on a terminal: a screen that is redrawn as another thread's analysis goes on.

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;

use crossterm::execute;
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use inarow_coach::Analysis;
use inarow_engine::{Engine, Limits, Options, Stop};
use tokio::sync::watch;

use super::explorer::{Explorer, Reply};
use crate::terminal::console::Console;
use crate::terminal::editor::Entry;
use crate::terminal::window::window;

type Job = (Analysis, Stop, watch::Sender<Analysis>);

/// An analysis that is under way. Dropping it stops it, and nothing more is heard of it.
struct Running {
    stop: Stop,
    found: watch::Receiver<Analysis>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop.raise();
    }
}

/// While it lasts, the board has a screen of its own, and the shell's is kept as it was.
struct OwnScreen;

impl Drop for OwnScreen {
    fn drop(&mut self) {
        // The terminal may be gone, and then there is nothing left to tidy.
        let _ = execute!(io::stdout(), LeaveAlternateScreen);
    }
}

pub(super) async fn run(mut explorer: Explorer, options: Options) -> anyhow::Result<()> {
    let (jobs, asked) = mpsc::channel::<Job>();
    thread::Builder::new().name("analysis".into()).spawn(move || {
        let mut engine = Engine::new(options);
        for (mut analysis, stop, tell) in asked {
            let limits = Limits { stop, ..Limits::default() };
            analysis.run(&mut engine, &limits, &mut |so_far| drop(tell.send(so_far.clone())));
        }
    })?;
    let has_left = converse(&mut explorer, &jobs).await;
    if has_left.as_ref().is_ok_and(|&has_left| has_left) {
        return Ok(write!(anstream::stdout(), "{}", explorer.screen(None))?);
    }
    explorer.rescue()?;
    has_left.map(drop)
}

/// Says whether the person left. Otherwise their terminal did, or the program was told to end.
async fn converse(explorer: &mut Explorer, jobs: &mpsc::Sender<Job>) -> anyhow::Result<bool> {
    let mut ended = std::pin::pin!(ending()?);
    execute!(io::stdout(), EnterAlternateScreen)?;
    let (_screen, mut console) = (OwnScreen, Console::open());
    let (mut running, mut is_stale) = (None::<Running>, true);
    loop {
        let is_new = explorer.thinking.begin();
        match explorer.thinking.unfinished() {
            Some(analysis) if is_new || running.is_none() => {
                let ((tell, found), stop) = (watch::channel(analysis.clone()), Stop::default());
                running = Some(Running { stop: stop.clone(), found });
                anyhow::ensure!(
                    jobs.send((analysis.clone(), stop, tell)).is_ok(),
                    "the engine has failed"
                );
            }
            Some(_) => {}
            None => running = None,
        }
        if is_stale {
            console
                .repaint(&explorer.screen(Some(window().columns)), &(explorer.prompt() + " > "))?;
        }
        let news = async {
            let Some(Running { found, .. }) = &mut running else {
                return std::future::pending().await;
            };
            found.changed().await.map(|()| found.borrow_and_update().clone())
        };
        let reply = tokio::select! {
            entry = console.next() => match entry {
                Entry::Line(line) => explorer.take(&line),
                Entry::Interrupt => explorer.interrupt(),
                Entry::End => return Ok(false),
            },
            news = news => {
                explorer.thinking.hear(news.map_err(|_| anyhow::anyhow!("the engine has failed"))?);
                // Text that is being copied must stay still.
                is_stale = explorer.shows_board();
                continue;
            }
            () = &mut ended => return Ok(false),
        };
        if reply == Reply::Leave {
            return Ok(true);
        }
        is_stale = true;
    }
}

/// Resolves when the window is closed, the link to it is lost, or the program is told to end.
#[cfg(unix)]
fn ending() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut hang_up, stop) = (signal(SignalKind::hangup())?, inarow_server::stop_signal()?);
    Ok(async move {
        tokio::select! {
            _ = hang_up.recv() => {}
            () = stop => {}
        }
    })
}

/// Resolves when the window is closed.
#[cfg(windows)]
fn ending() -> io::Result<impl Future<Output = ()>> {
    let mut close = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        close.recv().await;
    })
}
