//! Tournaments through dropped links, outages and restarts. The test keeps its own account of who
//! was there and whose turn it was, and holds every forfeit and every withdrawal to it.
//! `INAROW_SEEDS` chooses the seeds here too.

use fastrand::Rng;
use inarow_protocol::{BySide, Reason};

use super::*;

const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];
/// All in seconds.
const GRACE: u32 = 20;
const GIVEN: u32 = GRACE + 240;
const CLOCK: u32 = 45;
const EVENING: u32 = 500;

/// A game in progress, as the test has seen it go.
struct Account {
    /// Places in `NAMES`.
    players: BySide<usize>,
    moves: usize,
    /// How long the player to move has been away while the other was there, without a break.
    waited: u32,
    is_time_given: BySide<bool>,
    /// The seconds of each player's turns in which either was there.
    chargeable: BySide<u32>,
}

#[derive(Debug, Default)]
struct Seen {
    abandoned: u32,
    on_time: u32,
    played_out: u32,
    withdrawn: u32,
    outages: u32,
    restarts: u32,
}

struct Evening<'a> {
    rig: Rig,
    rng: Rng,
    conns: [Option<ConnId>; NAMES.len()],
    /// The seconds for which each stays away yet.
    away_for: [u32; NAMES.len()],
    games: BTreeMap<GameId, Account>,
    /// Who has forfeited a game without a move since they last entered.
    no_shows: [bool; NAMES.len()],
    seen: &'a mut Seen,
}

#[test]
fn nobody_forfeits_or_is_withdrawn_but_as_the_rules_allow() {
    let mut seen = Seen::default();
    for_each_seed(|seed| Evening::run(seed, &mut seen));
    let Seen { abandoned, on_time, played_out, withdrawn, outages, restarts } = seen;
    let counts = [abandoned, on_time, played_out, withdrawn, outages, restarts];
    assert!(counts.iter().all(|&count| count >= 3), "too little happened: {seen:?}");
}

impl<'a> Evening<'a> {
    fn run(seed: u64, seen: &'a mut Seen) {
        let mut rig =
            Rig::with(Settings { grace: Duration::from_secs(GRACE.into()), ..settings() });
        let (host, format) =
            (rig.organiser(), ["swiss", "round_robin", "arena"][seed as usize % 3]);
        let minutes = (format == "arena").then_some(6);
        let terms = json!({"format": format, "clock": CLOCK.to_string(), "pause": seed % 4 * 5, "minutes": minutes});
        rig.say(host, "create_tournament", terms);
        let (conns, away_for, games, no_shows) = Default::default();
        let mut evening =
            Self { rig, rng: Rng::with_seed(seed), conns, away_for, games, no_shows, seen };
        (0..NAMES.len()).for_each(|who| evening.arrive(who, true));
        evening.rig.say(host, "start_tournament", json!({"tournament": 1}));
        for _ in 0..EVENING {
            evening.mishap();
            evening.second();
        }
        // With no more mishaps it must come to its end.
        for _ in 0..3000 {
            if evening.rig.hub.tournament_list().tournaments[0].state == v2::Stage::Finished {
                return;
            }
            evening.second();
        }
        panic!("the tournament never ends");
    }

    fn mishap(&mut self) {
        self.read_changes();
        match self.rng.u32(..1000) {
            0..4 => {
                self.seen.outages += 1;
                let length = self.rng.u32(30..150);
                for who in 0..NAMES.len() {
                    let stagger = self.rng.u32(..GRACE / 2);
                    self.drop_out(who, length + stagger);
                }
            }
            4..10 => self.restart(),
            10..70 => {
                let (who, length) = (self.rng.usize(..NAMES.len()), self.rng.u32(1..3 * GRACE));
                self.drop_out(who, length);
            }
            _ => {}
        }
    }

    fn drop_out(&mut self, who: usize, seconds: u32) {
        self.away_for[who] = seconds;
        if let Some(conn) = self.conns[who].take() {
            let departure = if self.rng.bool() { Departure::Lost } else { Departure::Left };
            self.rig.handle(Input::Closed(conn, departure));
            self.read_changes();
        }
    }

    fn restart(&mut self) {
        self.seen.restarts += 1;
        let clocks =
            |rig: &Rig| Vec::from_iter(rig.hub.boards().games.iter().map(|it| it.left_ms.unwrap()));
        let before = clocks(&self.rig);
        self.rig.restart();
        assert_eq!(before.len(), clocks(&self.rig).len());
        for (before, after) in before.into_iter().zip(clocks(&self.rig)) {
            assert!(
                Side::BOTH
                    .iter()
                    .all(|&side| (before[side]..=before[side] + 1000).contains(&after[side]))
            );
        }
        self.conns = Default::default();
        self.away_for = self.away_for.map(|left| left.max(self.rng.u32(..GRACE / 2)));
        self.read_changes();
    }

    fn arrive(&mut self, who: usize, enters: bool) {
        let conn = self.rig.member(NAMES[who]);
        self.conns[who] = Some(conn);
        let has_missed = |event: &Event| matches!(event, Event::Tournament(it) if it.players.iter().any(|it| it.name == NAMES[who] && it.missed.is_some()));
        let is_told = self.rig.mail[&conn].iter().flatten().any(|sent| has_missed(&sent.message));
        let shown = self.rig.hub.featured_tournament().unwrap();
        let is_out = shown.players.iter().any(|it| it.name == NAMES[who] && it.withdrawn);
        assert_eq!(is_told, is_out && shown.state != v2::Stage::Finished);
        if enters || is_told {
            self.rig.say(conn, "enter", json!({"tournament": 1}));
            self.no_shows[who] = false;
        }
    }

    fn second(&mut self) {
        for who in 0..NAMES.len() {
            self.away_for[who] = self.away_for[who].saturating_sub(1);
            if self.conns[who].is_none() && self.away_for[who] == 0 {
                self.arrive(who, false);
            }
        }
        self.read_changes();
        for game in Vec::from_iter(self.games.keys().copied()) {
            self.act_in(game);
            self.read_changes();
        }
        for account in self.games.values_mut() {
            let mover = Side::after(account.moves);
            let is_here = account.players.map(|who| self.conns[who].is_some());
            account.chargeable[mover] += u32::from(is_here.x || is_here.o);
            account.waited += u32::from(!is_here[mover] && is_here[!mover]);
        }
        self.rig.wait(1.0);
        self.read_changes();
        for account in self.games.values() {
            let is_time_given = account.is_time_given[Side::after(account.moves)];
            assert!(account.waited < if is_time_given { GIVEN + EVENING } else { GRACE });
        }
        self.rig.mail.clear();
        check_seats(&self.rig.hub);
    }

    fn act_in(&mut self, game: GameId) {
        let account = self.games.get_mut(&game).unwrap();
        let (mover, conns) =
            (Side::after(account.moves), account.players.map(|who| self.conns[who]));
        match (conns[mover], conns[!mover]) {
            (Some(conn), _) if self.rng.u8(..9) == 0 => {
                let played = self.rig.hub.tables[&game].moves();
                let free =
                    inarow_protocol::Rules::TICTACTOE.cells().filter(|it| !played.contains(it));
                let cell = self.rng.choice(Vec::from_iter(free));
                self.rig.say(conn, "move", json!({"cell": cell}));
            }
            (None, Some(conn)) if self.rng.u8(..60) == 0 => {
                (account.is_time_given[mover], account.waited) = (true, 0);
                self.rig.ask(conn, "give_time");
            }
            _ => {}
        }
    }

    fn read_changes(&mut self) {
        let place = |name: &str| NAMES.iter().position(|&it| it == name).unwrap();
        for change in std::mem::take(&mut self.rig.changes) {
            match change {
                Change::Playing(game) => {
                    self.games.entry(game.id).or_insert_with(|| Account {
                        players: BySide::from_fn(|side| place(&game.names[side])),
                        moves: 0,
                        waited: 0,
                        is_time_given: BySide::default(),
                        chargeable: BySide::default(),
                    });
                }
                Change::Progress(progress) => {
                    self.games.get_mut(&progress.id).unwrap().moves = progress.moves.len()
                }
                Change::Finished(game) => self.judge(&game),
                Change::Aborted(game) => panic!("game {game} was called off"),
                Change::Entry(.., entry) if entry.withdrawn => {
                    assert!(self.no_shows[place(&entry.name)], "{} is withdrawn", entry.name);
                    self.seen.withdrawn += 1;
                }
                _ => {}
            }
        }
        for account in self.games.values_mut() {
            let (mover, is_here) =
                (Side::after(account.moves), account.players.map(|who| self.conns[who].is_some()));
            if is_here[mover] || !is_here[!mover] {
                account.waited = 0;
            }
            account.is_time_given =
                BySide::from_fn(|side| account.is_time_given[side] && !is_here[side]);
        }
    }

    fn judge(&mut self, Finished { record, stakes, .. }: &Finished) {
        let account = self.games.remove(&GameId(record.game)).unwrap();
        let mover = Side::after(account.moves);
        match record.reason {
            Reason::Line | Reason::Full => return self.seen.played_out += 1,
            Reason::Abandoned => {
                assert!(account.waited >= GRACE, "forfeited after {} s", account.waited);
                self.seen.abandoned += 1;
            }
            Reason::Time => {
                assert!(account.chargeable[mover] >= CLOCK, "charged while both were away");
                self.seen.on_time += 1;
            }
            reason => panic!("a game ended by {reason}"),
        }
        assert_eq!(record.result.winner(), Some(!mover));
        assert_eq!(stakes.rated, account.moves >= 2);
        self.no_shows[account.players[mover]] = account.moves < 2;
    }
}
