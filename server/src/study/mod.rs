//! The analysis boards of clients that have none of their own. They have a thread to themselves,
//! since opening a library takes longer than any table should wait.
//!
//! Nothing here is stored. A page keeps its file and its orders, and sends them again whenever its
//! board is gone, so a board may be dropped at any time.

mod held;
mod service;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Instant;

use inarow_engine::Options;
use inarow_protocol::GameId;
use inarow_protocol::v2::{AskDownload, AskStudy, ErrorCode, Event, Refusal, RequestId, Upload};
use inarow_records::SavedGame;
use inarow_study::{Collection, Study};
use ring::digest::{Context, SHA256};

use self::service::Service;
use crate::conn::ConnId;
use crate::limits::BOARD_KEPT;

/// What a server is given that is one person's analysis board.
#[derive(Clone, Debug)]
pub struct Personal {
    /// What analysis may use.
    pub engine: Options,
    /// A file that is open already, under its [name](Self::name_for).
    pub given: Option<(String, Arc<Study>)>,
    /// The games to look through.
    pub games: Arc<Collection>,
}

impl Personal {
    /// A name that only the same games have, so that a page replays its orders on no others, and
    /// that nobody can guess who does not have them.
    pub fn name_for(study: &Study) -> String {
        let mut hash = Context::new(&SHA256);
        hash.update(study.place().as_bytes());
        hash.update(study.to_sgf().as_bytes());
        data_encoding::HEXLOWER.encode(&hash.finish().as_ref()[..16])
    }
}

/// Whose request it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ask {
    pub(crate) conn: ConnId,
    pub(crate) id: Option<RequestId>,
    /// What it counts against the connection's backlog.
    pub(crate) cost: u32,
}

#[derive(Debug)]
pub(crate) enum Wish {
    Study(AskStudy),
    Upload(Upload),
    Download(AskDownload),
}

#[derive(Debug)]
pub(crate) enum Task {
    Serve {
        ask: Ask,
        wish: Wish,
        sees_games: bool,
    },
    /// Finished games, or none for one that is no longer to be shown.
    Games {
        games: Vec<(GameId, Option<SavedGame>)>,
        is_partial: bool,
    },
    Left(ConnId),
}

/// Hands over the answer to a request.
type Deliver = Arc<dyn Fn(Ask, Event) + Send + Sync>;

/// Its thread starts with the first task, and ends when this is dropped.
pub(crate) struct Studies {
    personal: Option<Personal>,
    deliver: Deliver,
    tasks: Option<Sender<Task>>,
}

impl Studies {
    pub(crate) fn new(
        personal: Option<Personal>,
        deliver: impl Fn(Ask, Event) + Send + Sync + 'static,
    ) -> Self {
        Self { personal, deliver: Arc::new(deliver), tasks: None }
    }

    pub(crate) fn add(&mut self, task: Task) {
        if self.tasks.is_none() {
            let (sender, tasks) = mpsc::channel();
            let (service, deliver) =
                (Service::new(self.personal.clone()), Arc::clone(&self.deliver));
            let thread = thread::Builder::new().name("study".into());
            match thread.spawn(move || work(service, &tasks, &*deliver)) {
                Ok(_) => self.tasks = Some(sender),
                Err(cause) => tracing::error!(%cause, "cannot start a thread"),
            }
        }
        match (&self.tasks, task) {
            (Some(tasks), task) => drop(tasks.send(task)),
            (None, Task::Serve { ask, .. }) => (self.deliver)(ask, failure().into()),
            (None, _) => {}
        }
    }
}

fn failure() -> Refusal {
    Refusal::new(ErrorCode::NotAllowed, "the analysis board has failed at that")
}

fn work(mut service: Service, tasks: &Receiver<Task>, deliver: &dyn Fn(Ask, Event)) {
    loop {
        match tasks.recv_timeout(BOARD_KEPT) {
            Ok(Task::Serve { ask, wish, sees_games }) => {
                let serve = || service.serve(ask.conn, wish, sees_games, Instant::now());
                let answer = catch_unwind(AssertUnwindSafe(serve)).unwrap_or_else(|_| {
                    tracing::error!("an analysis board panicked, and is dropped");
                    Err(failure())
                });
                deliver(ask, answer.unwrap_or_else(Into::into));
            }
            Ok(Task::Games { games, is_partial }) => service.collect(games, is_partial),
            Ok(Task::Left(conn)) => service.forget(conn),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        service.drop_idle(Instant::now());
    }
}
