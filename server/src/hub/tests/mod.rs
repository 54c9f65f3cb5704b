//! The hub in virtual time, with people who say and hear JSON.

mod absence;
mod bot;
mod club;
mod coach;
mod codes;
mod corrections;
mod desk;
mod evening;
mod fresh_count;
mod help;
mod ids;
mod invariants;
mod knockout;
mod knows;
mod outages;
mod pairing;
mod presence;
mod returns;
mod school;
mod simulation;
mod study;
mod table;
mod tournaments;

use std::collections::VecDeque;
use std::time::Duration;

use bytes::BytesMut;
use inarow_engine::Value;
use inarow_protocol::Outcome;
use inarow_protocol::v2::{Envelope, Key};
use inarow_protocol::wire::{Codec, Encoding};
use serde_json::{Value as Json, json};
use tempfile::TempDir;
use tokio_util::codec::Decoder;

use self::invariants::{check_seats, for_each_seed};
use super::*;
use crate::store::{Archive, Store};

const ORGANISER: &str = "the-organisers-key";

fn settings() -> Settings {
    Settings {
        bot_after: Duration::from_secs(10),
        grace: Duration::from_secs(60),
        max_connections: 1000,
        max_kept: 1000,
        threads: 1,
        house: House::default(),
        organiser: KeyHash::of(&Key::new(ORGANISER)),
        code_seed: Secret([7; 16]),
    }
}

/// A hub with a real database, and everything else made up.
struct Rig {
    hub: Hub,
    now: Moment,
    last_conn: u64,
    /// The address from which the next connection comes.
    origin: Origin,
    /// What each open connection has been sent and has not read, and `None` for a hang-up.
    mail: BTreeMap<ConnId, VecDeque<Option<Envelope<Event>>>>,
    questions: BTreeMap<GameId, Question>,
    jobs: BTreeMap<ConnId, (JobId, Box<crate::coach::Job>)>,
    analyses: BTreeMap<ConnId, (JobId, Box<inarow_coach::Analysis>)>,
    /// What the analysis boards have been sent.
    tasks: Vec<crate::study::Task>,
    /// Every change since the start.
    changes: Vec<Change>,
    folder: TempDir,
}

impl Rig {
    fn new() -> Self {
        Self::with(settings())
    }

    fn with(settings: Settings) -> Self {
        let folder = TempDir::new().unwrap();
        let (store, kept) = Store::open(&folder.path().join("db")).unwrap();
        Self {
            hub: Hub::new(settings, 1, Box::new(store), kept),
            now: Moment::ZERO,
            last_conn: 0,
            origin: Origin::Socket([127, 0, 0, 1].into()),
            mail: BTreeMap::new(),
            questions: BTreeMap::new(),
            jobs: BTreeMap::new(),
            analyses: BTreeMap::new(),
            tasks: Vec::new(),
            changes: Vec::new(),
            folder,
        }
    }

    fn handle(&mut self, input: Input) {
        self.hub.handle(self.now, input);
        self.collect();
    }

    fn collect(&mut self) {
        self.hub.store().unwrap();
        self.changes.append(&mut self.hub.context.stored);
        for effect in std::mem::take(self.hub.effects()) {
            match effect {
                Effect::Send(conn, id, event) => {
                    self.mail.entry(conn).or_default().push_back(Some(Envelope::new(id, event)))
                }
                Effect::Broadcast(conns, event) => conns.into_iter().for_each(|conn| {
                    self.mail
                        .entry(conn)
                        .or_default()
                        .push_back(Some(Envelope::plain(event.clone())))
                }),
                Effect::StartJob(job_id, job) => drop(self.jobs.insert(job_id.conn, (job_id, job))),
                Effect::StopJob(conn) => drop(self.jobs.remove(&conn)),
                Effect::Think(job_id, it) => drop(self.analyses.insert(job_id.conn, (job_id, it))),
                Effect::StopThinking(conn) => drop(self.analyses.remove(&conn)),
                Effect::Study(task) => self.tasks.push(*task),
                Effect::Close(conn) => self.mail.entry(conn).or_default().push_back(None),
                Effect::Ask(question) => {
                    assert!(self.questions.insert(question.game, *question).is_none())
                }
                Effect::Withdraw(game) => assert!(self.questions.remove(&game).is_some()),
            }
        }
    }

    fn wait(&mut self, seconds: f64) {
        self.now += Duration::from_secs_f64(seconds);
        self.hub.advance(self.now);
        self.collect();
    }

    /// Starts a new hub from the database alone, as after `kill -9`.
    fn restart(&mut self) {
        let settings = self.hub.context.settings;
        self.hub = Hub::new(settings, 0, Box::new(Store::in_memory().unwrap()), Kept::default());
        let (store, kept) = Store::open(&self.folder.path().join("db")).unwrap();
        self.hub = Hub::new(settings, self.last_conn, Box::new(store), kept);
        self.now = Moment::ZERO;
        self.mail.clear();
        self.questions.clear();
        self.jobs.clear();
        self.collect();
    }

    /// The finished games, after a restart.
    fn export(&mut self) -> Vec<inarow_protocol::Record> {
        self.restart();
        let archive = Archive::open(&self.folder.path().join("db")).unwrap();
        archive.records().map(Result::unwrap).collect()
    }

    fn top(&self) -> Vec<v2::Standing> {
        self.hub.context.last_stored().top().unwrap()
    }

    fn connect(&mut self) -> ConnId {
        self.last_conn += 1;
        let conn = ConnId(self.last_conn);
        self.handle(Input::Opened(conn, self.origin, secret_of(conn)));
        conn
    }

    fn player(&mut self, name: &str) -> ConnId {
        let conn = self.connect();
        self.say(conn, "hello", json!({"version": 2, "name": name}));
        self.hear(conn, "welcome", json!({}));
        conn
    }

    /// A player with a key.
    #[track_caller]
    fn member(&mut self, name: &str) -> ConnId {
        let conn = self.connect();
        self.say(conn, "hello", json!({"version": 2, "name": name, "key": key_of(name)}));
        self.hear(conn, "welcome", json!({}));
        conn
    }

    /// A member in a browser, with the token that an earlier connection was given.
    #[track_caller]
    fn browser(&mut self, name: &str, first: Option<ConnId>) -> ConnId {
        let (conn, token) = (self.connect(), first.map(|first| secret_of(first).token()));
        let key = key_of(name);
        self.say(
            conn,
            "hello",
            json!({"version": 2, "name": name, "key": key, "token": token, "reloads": true}),
        );
        self.hear(conn, "welcome", json!({}));
        conn
    }

    fn organiser(&mut self) -> ConnId {
        let conn = self.connect();
        self.say(conn, "hello", json!({"version": 2, "name": "host", "key": ORGANISER}));
        self.hear(conn, "welcome", json!({"organiser": true}));
        conn
    }

    /// The organiser comes, makes one request, and gives its answer.
    fn organise(&mut self, kind: &str, mut fields: Json) -> Json {
        let host = self.organiser();
        fields["id"] = json!(1);
        self.say(host, kind, fields);
        let answer = std::iter::repeat_with(|| self.next_event(host)).find(|it| it["id"] == 1);
        self.hang_up(host);
        answer.unwrap()
    }

    /// Seats the members ada as X and bob as O.
    fn challenge(&mut self, mut terms: Json) -> [ConnId; 2] {
        let [x, o] = ["ada", "bob"].map(|name| self.member(name));
        (terms["to"], terms["side"]) = (json!("bob"), json!("x"));
        self.say(x, "challenge", terms);
        self.say(o, "accept", json!({"from": "ada"}));
        [x, o].map(|conn| (self.skip_to(conn, "started"), conn).1)
    }

    /// A new connection with the token that an earlier one was given.
    fn come_back(&mut self, first: ConnId) -> ConnId {
        let (conn, token) = (self.connect(), secret_of(first).token());
        self.say(conn, "hello", json!({"version": 2, "name": "ada", "token": token}));
        self.hear(conn, "welcome", json!({}));
        conn
    }

    fn hang_up(&mut self, conn: ConnId) {
        self.handle(Input::Closed(conn, Departure::Left));
    }

    fn lose_link(&mut self, conn: ConnId) {
        self.handle(Input::Closed(conn, Departure::Lost));
    }

    /// Seats ada as X and bob as O.
    fn table(&mut self, mut seek: Json) -> [ConnId; 2] {
        let [x, o] = ["ada", "bob"].map(|name| self.player(name));
        self.say(o, "seek", seek.clone());
        self.hear(o, "waiting", json!({}));
        seek["side"] = json!("x");
        self.say(x, "seek", seek);
        self.all_hear([x, o], "started", json!({"x": "ada", "o": "bob"}));
        [x, o]
    }

    fn say(&mut self, conn: ConnId, kind: &str, mut fields: Json) {
        fields["type"] = kind.into();
        let mut line = BytesMut::from(format!("{fields}\n").as_bytes());
        let request = Codec::v2_server(Encoding::Json).read(&mut line).unwrap().unwrap();
        self.handle(Input::Request(conn, request.id, request.message.unwrap()));
    }

    fn ask(&mut self, conn: ConnId, kind: &str) {
        self.say(conn, kind, json!({}));
    }

    /// The next event must be of this kind and have these fields. `null` stands for an absent one.
    #[track_caller]
    fn hear(&mut self, conn: ConnId, kind: &str, fields: Json) -> Json {
        let event = self.next_event(conn);
        assert_eq!(event["type"], kind, "{event}");
        for (name, value) in fields.as_object().unwrap() {
            assert_eq!(&event[name], value, "{name} in {event}");
        }
        event
    }

    #[track_caller]
    fn next_event(&mut self, conn: ConnId) -> Json {
        let event =
            self.mail.entry(conn).or_default().pop_front().expect("an event").expect("no hang-up");
        let [mut frame, line] = [Encoding::Bincode, Encoding::Json].map(|encoding| {
            let mut bytes = BytesMut::new();
            Codec::v2_server(encoding).write(event.clone(), &mut bytes).unwrap();
            bytes
        });
        assert_eq!(
            Codec::v2_client(Encoding::Bincode).decode(&mut frame).unwrap(),
            Some(Ok(event.message))
        );
        serde_json::from_slice(&line).unwrap()
    }

    /// The next event of this kind.
    #[track_caller]
    fn skip_to(&mut self, conn: ConnId, kind: &str) -> Json {
        loop {
            let event = self.next_event(conn);
            if event["type"] == kind {
                return event;
            }
        }
    }

    #[track_caller]
    fn all_hear<const N: usize>(&mut self, conns: [ConnId; N], kind: &str, fields: Json) {
        for conn in conns {
            self.hear(conn, kind, fields.clone());
        }
    }

    #[track_caller]
    fn is_refused(&mut self, conn: ConnId, kind: &str, fields: Json, code: &str) {
        let before = self.changes.len();
        self.say(conn, kind, fields);
        self.hear(conn, "error", json!({"code": code}));
        assert_eq!(self.changes.len(), before);
    }

    #[track_caller]
    fn hears_nothing(&mut self, conn: ConnId) {
        assert_eq!(self.mail.entry(conn).or_default().front(), None);
    }

    #[track_caller]
    fn is_sent_away(&mut self, conn: ConnId, code: &str) {
        self.hear(conn, "error", json!({"code": code}));
        assert_eq!(self.mail.remove(&conn).unwrap(), [None]);
    }

    #[track_caller]
    fn play(&mut self, players: [ConnId; 2], cells: &str) {
        for (index, cell) in cells.split(' ').enumerate() {
            self.say(players[index % 2], "move", json!({"cell": cell}));
            self.all_hear(players, "moved", json!({"cell": cell}));
        }
    }

    fn answer(&mut self, question: &Question, decision: Option<Decision>, took: Duration) {
        let Question { game, serial, .. } = *question;
        self.questions.retain(|_, open| (open.game, open.serial) != (game, serial));
        self.handle(Input::Answered(Answer { game, serial, decision, took, remark: None }));
    }

    /// The one question that waits for the bot.
    #[track_caller]
    fn question(&self) -> Question {
        assert_eq!(self.questions.len(), 1);
        self.questions.values().next().unwrap().clone()
    }

    fn bot_plays(&mut self, cell: &str, value: Value) {
        let decision = Decision::Move(cell.parse().unwrap(), value);
        self.answer(&self.question(), Some(decision), Duration::ZERO);
    }
}

fn key_of(name: &str) -> String {
    format!("the-secret-key-of-{name}")
}

fn secret_of(conn: ConnId) -> Secret {
    Secret(u128::from(conn.0).to_be_bytes())
}
