//! A crowd that does everything at random, and the rules that must hold after every step.
//!
//! `INAROW_SEEDS=FIRST..END` runs other seeds than the usual few.

use std::collections::HashSet;

use fastrand::Rng;
use inarow_protocol::{Cell, Game, Reason, Token};

use super::*;
use crate::limits::GAME_KEPT;

const PEOPLE: usize = 8;
const STEPS: usize = 3000;

/// What one person knows, from their events alone.
#[derive(Default)]
struct Person {
    conn: Option<ConnId>,
    token: Option<Token>,
    view: Option<View>,
}

struct View {
    game: GameId,
    you: Option<Side>,
    moves: Vec<Cell>,
    over: bool,
}

struct Simulation {
    rig: Rig,
    rng: Rng,
    people: [Person; PEOPLE],
    /// Every game's stored moves, and whether it is stored as finished.
    stored: HashMap<GameId, (Vec<Cell>, bool)>,
    changes_seen: usize,
    /// Questions whose answers may come late, or twice.
    old_questions: Vec<Question>,
}

#[test]
fn whatever_people_do_the_hub_stays_whole() {
    let mut reasons = HashSet::new();
    for_each_seed(|seed| reasons.extend(Simulation::run(seed)));
    assert!(reasons.len() >= 7, "the crowd's games ended only by {reasons:?}");
}

impl Simulation {
    fn run(seed: u64) -> Vec<Reason> {
        let mut rng = Rng::with_seed(seed);
        let [bot_after, grace] = [(); 2].map(|()| Duration::from_secs(4 * rng.u64(0..5)));
        let mut simulation = Self {
            rig: Rig::with(Settings { bot_after, grace, max_connections: PEOPLE, ..settings() }),
            rng,
            people: Default::default(),
            stored: HashMap::new(),
            changes_seen: 0,
            old_questions: Vec::new(),
        };
        for _ in 0..STEPS {
            simulation.step();
            simulation.check();
        }
        simulation.finish()
    }

    fn step(&mut self) {
        let who = self.rng.usize(..PEOPLE);
        let Some(conn) = self.people[who].conn else { return self.arrive(who) };
        match self.rng.u32(..1000) {
            0..2 => {
                self.rig.restart();
                self.people.iter_mut().for_each(|person| (person.conn, person.view) = (None, None));
            }
            2..12 => self.rig.hang_up(conn),
            12..22 => self.rig.handle(Input::Closed(conn, Departure::Lost)),
            22..32 => self.arrive(who),
            32..70 => self.rig.wait(3.0 * self.rng.f64()),
            70..190 => self.think(),
            _ => {
                let (kind, fields) = self.request(who);
                self.rig.say(conn, kind, fields);
            }
        }
    }

    /// Connects, with the last token or, with no connection left behind, sometimes without.
    fn arrive(&mut self, who: usize) {
        let (conn, person) = (self.rig.connect(), &mut self.people[who]);
        let token = person.token.clone().filter(|_| person.conn.is_some() || self.rng.u8(..5) > 0);
        *person = Person { conn: Some(conn), token: token.clone(), view: None };
        let name = ["ada", "bob", "bot"][who % 3];
        self.rig.say(conn, "hello", json!({"version": 2, "name": name, "token": token}));
    }

    fn request(&mut self, who: usize) -> (&'static str, Json) {
        let rng = &mut self.rng;
        let playing = self.people[who].view.as_ref().is_some_and(|v| v.you.is_some() && !v.over);
        let roll = rng.u32(..100);
        let cell = Cell::new(rng.u8(..3), rng.u8(..3));
        let game = (self.stored.len() as u64).saturating_sub(rng.u64(..3));
        let mut any = |choices: Json| rng.choice(choices.as_array().unwrap()).unwrap().clone();
        match roll {
            0..80 if playing => ("move", json!({"cell": cell})),
            0..30 => (
                "seek",
                json!({
                    "rules": any(json!([null, null, "3,3,3", "4,3,3"])),
                    "opponent": any(json!([null, null, "human", "human", "bot"])),
                    "side": any(json!([null, null, "x", "o"])),
                    "room": any(json!([null, null, null, "attic"])),
                    "clock": any(json!([null, null, "2+0.5"])),
                    "opening": any(json!([null, null, null, null, ["b2"], ["d1"]])),
                }),
            ),
            30..50 => ("rematch", json!({})),
            50..62 | 80..82 => ("watch", json!({"game": game})),
            62..68 | 82..88 => ("undo", json!({})),
            88..94 => ("draw", json!({})),
            94..96 => ("resign", json!({})),
            96..98 => ("cancel", json!({})),
            _ => ("chat", json!({"text": "hi"})),
        }
    }

    fn think(&mut self) {
        self.old_questions.extend(self.rng.choice(self.rig.questions.values()).cloned());
        let recent = self.old_questions.len().saturating_sub(2);
        let Some(question) = self.rng.choice(&self.old_questions[recent..]).cloned() else {
            return;
        };
        let cell = self.rng.choice(question.position.free_cells().collect::<Vec<_>>()).unwrap();
        let decision = Decision::Move(cell, Value::Estimate(self.rng.i32(-300..300)));
        let took = Duration::from_millis(self.rng.u64(..500));
        self.rig.answer(&question, (self.rng.u8(..30) > 0).then_some(decision), took);
    }

    fn check(&mut self) {
        self.note_changes();
        for person in &mut self.people {
            let mail = person.conn.and_then(|conn| self.rig.mail.remove(&conn));
            mail.into_iter().flatten().for_each(|sent| person.hear(sent.map(|sent| sent.message)));
            if let Some(view) = person.view.as_ref().filter(|view| !view.over) {
                assert_eq!(self.stored[&view.game], (view.moves.clone(), false), "seen is stored");
            }
        }
        let hub = &self.rig.hub;
        check_seats(hub);
        hub.tables
            .iter()
            .for_each(|(game, table)| assert_eq!(table.is_live(), !self.stored[game].1));
        assert_eq!(self.stored.values().filter(|(_, over)| !over).count(), hub.tally().playing);
    }

    fn note_changes(&mut self) {
        for change in &self.rig.changes[self.changes_seen..] {
            let (game, moves, over) = match change {
                Change::Playing(saved) => (saved.id, saved.referee.game.moves(), false),
                Change::Progress(progress) => (progress.id, &progress.moves[..], false),
                Change::Finished(done) => (GameId(done.record.game), &done.record.moves[..], true),
                _ => continue,
            };
            let was_over = self.stored.insert(game, (moves.to_vec(), over)).map(|(_, over)| over);
            match change {
                Change::Playing(saved) => assert!(was_over != Some(true) || !saved.stakes.ranked),
                _ => {
                    assert_eq!(was_over, Some(false), "a game ends once, and not before it begins")
                }
            }
        }
        self.changes_seen = self.rig.changes.len();
    }

    /// Everyone goes home, and nothing may be left but the records.
    fn finish(mut self) -> Vec<Reason> {
        let conns: Vec<_> = self.rig.hub.guests.in_order().map(|(conn, _)| conn).collect();
        conns.into_iter().for_each(|conn| self.rig.hang_up(conn));
        self.rig.wait(GAME_KEPT.as_secs_f64() + 1000.0);
        self.check();
        let hub = &self.rig.hub;
        assert!(
            hub.guests.in_order().len() == 0 && hub.strangers.is_empty() && hub.holders.is_empty()
        );
        assert!(
            hub.tables.is_empty() && hub.context.listed.is_empty() && self.rig.questions.is_empty()
        );
        assert_eq!((hub.next_deadline(), hub.waiting(), hub.tally().sockets), (None, 0, 0));

        let standings = self.rig.top();
        let records = self.rig.export();
        assert_eq!(self.rig.top(), standings);
        assert!(records.iter().map(|record| record.game).eq(1..=self.stored.len() as u64));
        for record in &records {
            assert_eq!(self.stored[&GameId(record.game)], (record.moves.clone(), true));
            let game = Game::from_moves(record.rules, &record.moves).unwrap();
            let on_the_board = matches!(record.reason, Reason::Line | Reason::Full);
            assert_eq!(game.ending().map(|end| end.result), on_the_board.then_some(record.result));
        }
        records.iter().map(|record| record.reason).collect()
    }
}

impl Person {
    fn hear(&mut self, event: Option<Event>) {
        let Some(event) = event else { return (self.conn, self.view) = (None, None) };
        match (event, &mut self.view) {
            (Event::Welcome(v2::Welcome { token, .. }), _) => self.token = Some(token),
            (Event::Waiting(_) | Event::Cancelled, view) => {
                assert!(view.take().is_none_or(|view| view.over || view.you.is_none()));
            }
            (Event::Started(started), view) => {
                let (game, you, moves) = (started.game, started.you, started.moves);
                let before = view.replace(View { game, you, moves, over: false });
                assert!(before.is_none_or(|view| view.over || view.you.is_none()));
            }
            (Event::Moved(v2::Moved { game, ply, side, cell, .. }), Some(view)) => {
                assert_eq!(
                    (game, side, view.over),
                    (view.game, Side::after(view.moves.len()), false)
                );
                view.moves.push(cell);
                assert_eq!(usize::from(ply), view.moves.len());
            }
            (Event::Undone(v2::Undone { game, moves, .. }), Some(view)) => {
                assert!(game == view.game && view.moves.starts_with(&moves));
                (view.moves, view.over) = (moves, false);
            }
            (Event::Ended(v2::Ended { game, .. }), Some(view)) => {
                assert_eq!((game, std::mem::replace(&mut view.over, true)), (view.game, false));
            }
            (Event::Error(_) | Event::Chat(v2::Chat { lobby: true, .. }), _) => {}
            (other, view) => assert!(view.is_some(), "{other:?} came to one who is at no table"),
        }
    }
}
