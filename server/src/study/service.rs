//! What each request to an analysis board does.

use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use inarow_protocol::GameId;
use inarow_protocol::text::printable;
use inarow_protocol::v2::{
    AskDownload, AskStudy, Download, ErrorCode, Event, Key, Refusal, Upload,
};
use inarow_records::{MAX_WHOLE_FILE, Reading, SavedGame};
use inarow_study::{Collection, Obeyed, Study, picture};

use super::held::Held;
use super::{Personal, Wish};
use crate::conn::ConnId;
use crate::limits::{
    ALL_BOARDS_BYTES, BOARD_KEPT, MAX_BOARD_BYTES, MAX_COLLECTED, MAX_STUDY_FILE, REPLAY_TIME,
};

/// The bytes in one part of a download. JSON may write one as six, and an event has 256 KiB.
const PART: usize = 32 << 10;
const GUESSED: &str =
    "The file names no rules, so they are taken to be freestyle. To choose others, open it again.";
const UNDECODABLE: &str = "Some of its text is shown in hex. Open it again with its encoding.";

type Served<T = Event> = Result<T, Refusal>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Name {
    Board(String),
    Upload(ConnId),
    Download(ConnId),
}

enum Thing {
    Board(Box<Study>),
    Upload(Vec<u8>),
    Download(String),
}

pub(super) struct Service {
    held: Held<Name, Thing>,
    most_in_a_file: usize,
    most_in_a_board: usize,
    replay_time: Duration,
    given: Option<(String, Arc<Study>)>,
    games: Arc<Collection>,
    is_personal: bool,
    is_partial: bool,
}

fn bad(message: impl ToString) -> Refusal {
    Refusal::new(ErrorCode::BadMessage, message.to_string())
}

/// The client sends it all again.
fn gone() -> Refusal {
    Refusal::new(ErrorCode::NoSuchGame, "the server no longer holds that board, or that upload")
}

impl Service {
    pub(super) fn new(personal: Option<Personal>) -> Self {
        let shared = Self {
            held: Held::new(ALL_BOARDS_BYTES),
            most_in_a_file: MAX_STUDY_FILE,
            most_in_a_board: MAX_BOARD_BYTES,
            replay_time: REPLAY_TIME,
            given: None,
            games: Arc::default(),
            is_personal: false,
            is_partial: false,
        };
        let Some(Personal { given, games, .. }) = personal else { return shared };
        Self {
            held: Held::new(2 * Study::MAX_BYTES),
            most_in_a_file: MAX_WHOLE_FILE,
            most_in_a_board: Study::MAX_BYTES,
            replay_time: Duration::MAX,
            given,
            games,
            is_personal: true,
            ..shared
        }
    }

    pub(super) fn collect(&mut self, games: Vec<(GameId, Option<SavedGame>)>, is_partial: bool) {
        // A person's board looks through the files that they named.
        if self.is_personal {
            return;
        }
        let collection = Arc::make_mut(&mut self.games);
        for (GameId(number), game) in games {
            match game {
                Some(game) => collection.insert(number, &game),
                None => collection.remove(number),
            }
        }
        collection.keep_latest(MAX_COLLECTED);
        self.is_partial = is_partial;
    }

    pub(super) fn forget(&mut self, conn: ConnId) {
        self.held.take(&Name::Upload(conn));
        self.held.take(&Name::Download(conn));
    }

    pub(super) fn drop_idle(&mut self, now: Instant) {
        if let Some(then) = now.checked_sub(BOARD_KEPT) {
            self.held.drop_older_than(then);
        }
    }

    pub(super) fn serve(
        &mut self,
        conn: ConnId,
        wish: Wish,
        sees_games: bool,
        now: Instant,
    ) -> Served {
        match wish {
            Wish::Study(asked) => self.study(conn, asked, sees_games, now),
            Wish::Upload(part) => self.upload(conn, &part, now),
            Wish::Download(asked) => self.download(conn, asked, now),
        }
    }

    fn upload(&mut self, conn: ConnId, part: &Upload, now: Instant) -> Served {
        let mut bytes = if part.offset == 0 { Vec::new() } else { self.take_upload(conn)? };
        if bytes.len() != part.offset as usize {
            return Err(bad(format!(
                "the upload has {} bytes so far: begin it again",
                bytes.len()
            )));
        }
        bytes.extend(
            data_encoding::BASE64
                .decode(part.data.as_bytes())
                .map_err(|it| bad(format!("the data is no base64: {it}")))?,
        );
        if bytes.len() > self.most_in_a_file {
            let advice = if self.is_personal {
                ""
            } else {
                ". On your own computer, `inarow explore --web` opens larger ones"
            };
            return Err(bad(format!(
                "this server opens files of up to {} MiB{advice}",
                self.most_in_a_file >> 20
            )));
        }
        let size = bytes.len();
        self.held.put(Name::Upload(conn), Thing::Upload(bytes), size, now);
        Ok(Event::Done)
    }

    fn take_upload(&mut self, conn: ConnId) -> Served<Vec<u8>> {
        let Some(Thing::Upload(bytes)) = self.held.take(&Name::Upload(conn)) else {
            return Err(gone());
        };
        Ok(bytes)
    }

    fn take_board(&mut self, name: &str) -> Served<Box<Study>> {
        let Some(Thing::Board(study)) = self.held.take(&Name::Board(name.into())) else {
            return Err(gone());
        };
        Ok(study)
    }

    fn put_board(&mut self, name: String, study: Box<Study>, now: Instant) {
        let bytes = study.bytes();
        if bytes <= self.most_in_a_board {
            self.held.put(Name::Board(name), Thing::Board(study), bytes, now);
        }
    }

    /// A change gives the board a new name. So a client that missed the answer, or a second tab,
    /// finds its board gone and builds its own, and no order counts twice.
    fn study(&mut self, conn: ConnId, asked: AskStudy, sees_games: bool, now: Instant) -> Served {
        let mut notes = Vec::new();
        let mut study = match &asked.board {
            Some(name) => self.take_board(name)?,
            None => Box::new(self.new_board(conn, &asked, &mut notes)?),
        };
        let games = if sees_games { Arc::clone(&self.games) } else { Arc::default() };
        let revision = study.revision();
        let obeyed = self.obey(conn, &mut study, &asked, &games);
        let is_changed = study.revision() != revision;
        let kept_name = asked.board.filter(|_| !is_changed);
        let obeyed = match obeyed {
            Ok(obeyed) => obeyed,
            Err(refusal) => {
                if let Some(name) = kept_name {
                    self.put_board(name, study, now);
                }
                return Err(refusal);
            }
        };
        let name = kept_name
            .map_or_else(|| Key::random().map(|key| key.as_str().into()), Ok)
            .map_err(bad)?;
        let played =
            study.played(&games).map(|played| played.partial(sees_games && self.is_partial));
        let mut view =
            study.view().changed(is_changed).instead(obeyed.instead).notes(notes).played(played);
        view.board.clone_from(&name);
        self.put_board(name, study, now);
        Ok(view.into())
    }

    fn obey(
        &mut self,
        conn: ConnId,
        study: &mut Study,
        asked: &AskStudy,
        games: &Collection,
    ) -> Served<Obeyed> {
        let uploaded = asked.uploaded.then(|| self.take_upload(conn)).transpose()?;
        let orders: Option<Vec<String>> =
            uploaded.map(|json| serde_json::from_slice(&json)).transpose().map_err(bad)?;
        let place = asked.place.as_ref().map(|place| format!("at {place}"));
        let (started, mut obeyed) = (Instant::now(), Obeyed::default());
        self.check_size(study)?;
        for order in orders.iter().flatten().chain(&place).chain(&asked.order) {
            let revision = study.revision();
            obeyed = study
                .replay(order, games)
                .map_err(|why| Refusal::new(ErrorCode::NotAllowed, why))?;
            if study.revision() != revision {
                self.check_size(study)?;
            }
            if started.elapsed() > self.replay_time {
                return Err(bad("those orders take this server too long: send fewer at once"));
            }
        }
        if obeyed.instead.as_ref().is_some_and(|order| order.len() > PART) {
            return Err(bad("that game is too large to open from the list: open its file"));
        }
        Ok(obeyed)
    }

    fn check_size(&self, study: &Study) -> Served<()> {
        if study.bytes() > self.most_in_a_board {
            return Err(bad(format!(
                "a board may take {} MiB of this server's memory, and this would take more",
                self.most_in_a_board >> 20
            )));
        }
        Ok(())
    }

    fn new_board(
        &mut self,
        conn: ConnId,
        asked: &AskStudy,
        notes: &mut Vec<String>,
    ) -> Served<Study> {
        let Some(file) = &asked.file else {
            return Ok(Study::new(asked.rules.unwrap_or_default(), None));
        };
        if let Some((_, study)) = self.given.as_ref().filter(|(name, _)| name == file) {
            return Ok(Study::clone(study));
        }
        let encoding =
            asked.encoding.as_deref().map(inarow_records::encoding).transpose().map_err(bad)?;
        let reading = Reading { rules: asked.rules, encoding, rows: None };
        let (bytes, (warn, warnings)) = (Cursor::new(self.take_upload(conn)?), mpsc::channel());
        let warn = move |warning| drop(warn.send(warning));
        let mut reader =
            inarow_records::open_source(Path::new(&printable(file)), bytes, reading, warn)
                .map_err(bad)?;
        let (mut is_guessed, mut is_undecodable) = (false, false);
        let study = Study::open(&mut reader, None, self.most_in_a_board, |source| {
            is_guessed |= source.rules_are_guessed();
            is_undecodable |= source.has_undecodable_text();
        });
        let own = [is_guessed.then_some(GUESSED), is_undecodable.then_some(UNDECODABLE)];
        notes.extend(own.into_iter().flatten().map(String::from).chain(warnings.try_iter()));
        study.map_err(bad)
    }

    fn download(&mut self, conn: ConnId, asked: AskDownload, now: Instant) -> Served {
        let text = match self.held.take(&Name::Download(conn)) {
            Some(Thing::Download(text)) if asked.offset > 0 => text,
            _ if asked.offset > 0 => return Err(gone()),
            _ => {
                let mut study = self.take_board(&asked.board)?;
                let text = study.go_to(&asked.place).and_then(|()| match &*asked.what {
                    "sgf" => Ok(study.to_sgf()),
                    "position" => Ok(study.position_sgf()),
                    "picture" => Ok(picture::svg(&study.view())),
                    _ => Err("ask for sgf, position or picture".into()),
                });
                self.put_board(asked.board, study, now);
                text.map_err(bad)?
            }
        };
        let start = asked.offset as usize;
        let end = text.floor_char_boundary(start.saturating_add(PART));
        let part = text.get(start..end).ok_or_else(|| bad("no part starts at that offset"))?;
        let part = Download::new(part).next((end < text.len()).then_some(end as u32));
        if part.next.is_some() {
            let bytes = text.len();
            self.held.put(Name::Download(conn), Thing::Download(text), bytes, now);
        }
        Ok(part.into())
    }
}
