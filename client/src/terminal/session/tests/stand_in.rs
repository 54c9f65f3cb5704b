//! A session with a stand-in for the game loop, and the events that a server would send it.

use std::time::{Duration, Instant};

use anstream::adapter::strip_str;
use inarow_protocol::v2::{Event, Request, RequestId, Seek, Welcome};
use inarow_protocol::{Cell, Side};
use inarow_records::SavedGame;
use serde_json::{Value as Json, json};

use crate::sparring::Ladder;
use crate::terminal::console::Input;
use crate::terminal::session::{Effect, Session};
use crate::terminal::settings::Settings;

pub(super) struct StandIn {
    pub(super) session: Session,
    pub(super) text: String,
    /// Without `follow`, which is answered at once.
    pub(super) sent: Vec<Request>,
    pub(super) kept: Vec<SavedGame>,
    /// The ids of the requests that have had no answer, the latest last.
    unanswered: Vec<RequestId>,
}

pub(super) fn event(kind: &str, fields: Json) -> Event {
    serde_json::from_value(json!({ kind: fields })).unwrap()
}

pub(super) fn welcome() -> Welcome {
    serde_json::from_value(json!({"version": 2, "name": "ada", "token": "0".repeat(32)})).unwrap()
}

pub(super) fn started(moves: &[&str], extra: Json) -> Event {
    let mut fields = json!({"game": 1, "rules": "3,3,3", "x": "ada", "o": "bob", "you": "x",
        "moves": moves, "opening": moves.len(), "turn": Side::after(moves.len())});
    fields.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    event("started", fields)
}

pub(super) fn moved(ply: usize, cell: &str) -> Event {
    event("moved", json!({"game": 1, "ply": ply, "side": Side::after(ply - 1), "cell": cell}))
}

pub(super) fn ended(result: &str, reason: &str) -> Event {
    event("ended", json!({"game": 1, "result": result, "reason": reason}))
}

pub(super) fn cell(name: &str) -> Cell {
    name.parse().unwrap()
}

impl StandIn {
    pub(super) fn new(settings: Settings, input: Input) -> Self {
        let session = Session::new(settings, input, Ladder::default(), welcome(), Instant::now());
        Self {
            session,
            text: String::new(),
            sent: Vec::new(),
            kept: Vec::new(),
            unanswered: Vec::new(),
        }
    }

    pub(super) fn seated(started: Event) -> Self {
        let mut ada = Self::new(Settings::default(), Input::Terminal);
        ada.settle().hear(started);
        ada
    }

    /// Carries out the effects, forgetting those of the step before.
    pub(super) fn settle(&mut self) -> &mut Self {
        (self.text, self.sent) = Default::default();
        while let Some(effect) = self.session.next_effect() {
            match effect {
                Effect::Print(text) => self.text += &format!("{}\n", strip_str(&text)),
                Effect::Send(id, Request::Follow(_)) => {
                    self.session.on_event(Some(id), Event::Done).unwrap()
                }
                Effect::Send(id, request) => {
                    self.unanswered.push(id);
                    self.sent.push(request);
                }
                Effect::Keep(played, _) => self.kept.push(*played),
                Effect::Quit => self.session.leave(),
                Effect::Ask(_) | Effect::ToldXIsFavoured | Effect::Exit => {}
            }
        }
        self
    }

    pub(super) fn hear(&mut self, event: Event) -> &mut Self {
        self.session.on_event(None, event).unwrap();
        self.settle()
    }

    /// Hears the answer to the latest request that has had none.
    pub(super) fn is_answered(&mut self, event: Event) -> &mut Self {
        self.session.on_event(self.unanswered.pop(), event).unwrap();
        self.settle()
    }

    pub(super) fn types(&mut self, line: &str) -> &mut Self {
        self.session.on_line(line);
        self.settle()
    }

    pub(super) fn waits(&mut self, millis: u64) -> &mut Self {
        self.session.advance(self.session.out.now + Duration::from_millis(millis));
        self.settle()
    }

    #[track_caller]
    pub(super) fn says(&mut self, words: &str) -> &mut Self {
        assert!(self.text.contains(words), "{words:?} is not in:\n{}", self.text);
        self
    }

    pub(super) fn prompt(&self) -> String {
        strip_str(&self.session.prompt()).to_string()
    }

    #[track_caller]
    pub(super) fn seek(&self) -> &Seek {
        let Some(Request::Seek(seek)) = self.sent.last() else { panic!("{:?}", self.sent) };
        seek
    }
}
