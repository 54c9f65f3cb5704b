//! What the game loop waits on besides the player and the server: the engine, and signals.

use std::io;

use inarow_engine::Stop;
use tokio::sync::mpsc;

use crate::sparring::{Answer, Question};

/// A question being answered on a thread of its own. Dropping it ends the search.
pub(super) struct BackgroundQuestion {
    stop: Stop,
    pub(super) answers: mpsc::UnboundedReceiver<Answer>,
}

impl BackgroundQuestion {
    pub(super) fn start(question: Question) -> Self {
        let (sender, answers) = mpsc::unbounded_channel();
        let stop = Stop::default();
        let signal = stop.clone();
        // Nobody may be listening by the time that the answer comes.
        std::thread::spawn(move || question.answer(&signal, |answer| drop(sender.send(answer))));
        Self { stop, answers }
    }
}

impl Drop for BackgroundQuestion {
    fn drop(&mut self) {
        self.stop.raise();
    }
}

pub(super) enum Signal {
    /// The player's own Ctrl-C, where no line editor takes it as a key.
    Interrupt,
    /// The terminal has closed or the system is going down, which gives up no game.
    #[cfg_attr(not(unix), expect(dead_code))]
    Terminate,
}

#[cfg(unix)]
pub(super) struct Signals([tokio::signal::unix::Signal; 3]);

#[cfg(unix)]
impl Signals {
    pub(super) fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind as Kind, signal};
        Ok(Self([signal(Kind::interrupt())?, signal(Kind::terminate())?, signal(Kind::hangup())?]))
    }

    pub(super) async fn next(&mut self) -> Signal {
        let [interrupt, terminate, hang_up] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => Signal::Interrupt,
            _ = terminate.recv() => Signal::Terminate,
            _ = hang_up.recv() => Signal::Terminate,
        }
    }
}

#[cfg(not(unix))]
pub(super) struct Signals(tokio::signal::windows::CtrlC);

#[cfg(not(unix))]
impl Signals {
    pub(super) fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    pub(super) async fn next(&mut self) -> Signal {
        self.0.recv().await;
        Signal::Interrupt
    }
}
