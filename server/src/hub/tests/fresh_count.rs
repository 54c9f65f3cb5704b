//! Tournaments with random corrections, absences and restarts, whose tables and ratings must be
//! what a fresh count of the games gives. `INAROW_SEEDS` chooses the seeds here too.

use fastrand::Rng;
use inarow_protocol::Cell;
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2};

use super::tournaments::{FIRST, shown};
use super::*;

const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];
const FORMATS: [&str; 4] = ["swiss", "round_robin", "knockout", "arena"];
const STEPS: usize = 1200;

/// The organiser's last word on each game that had one.
type Corrections = HashMap<u64, Option<Outcome>>;

/// The games that count, in the order in which they ended, each with what X has from it.
fn standing_games<'a>(
    rig: &'a Rig,
    corrections: &'a Corrections,
) -> impl Iterator<Item = (&'a Finished, f64)> {
    rig.changes.iter().filter_map(|change| {
        let Change::Finished(game) = change else { return None };
        let result =
            corrections.get(&game.record.game).copied().unwrap_or(Some(game.record.result))?;
        Some((&**game, result.winner().map_or(0.5, |side| f64::from(side == Side::X))))
    })
}

/// Each name's wins, draws and losses.
fn results<'a>(games: impl Iterator<Item = (&'a Finished, f64)>) -> HashMap<String, [u64; 3]> {
    let mut all = HashMap::<_, [u64; 3]>::new();
    for (Finished { record, .. }, share) in games {
        all.entry(record.x.clone()).or_default()[(2.0 - 2.0 * share) as usize] += 1;
        all.entry(record.o.clone()).or_default()[(2.0 * share) as usize] += 1;
    }
    all
}

#[track_caller]
pub(super) fn check_ratings_and_standings(rig: &Rig, corrections: &Corrections) {
    let top = rig.top().into_iter().map(|it| (it.name, [it.wins, it.draws, it.losses]));
    let ranked = standing_games(rig, corrections).filter(|it| it.0.stakes.ranked);
    assert_eq!(HashMap::from_iter(top), results(ranked));

    let register = rig.hub.context.last_stored();
    let mut fresh = HashMap::<&str, (Glicko2Rating, u64)>::new();
    let points = |it: Glicko2Rating| it.rating.round() as i32;
    for (Finished { record, .. }, share) in
        standing_games(rig, corrections).filter(|it| it.0.stakes.rated)
    {
        let [x, o] = [&record.x, &record.o]
            .map(|name| fresh.get(name.as_str()).copied().unwrap_or_default());
        let outcome = [Outcomes::LOSS, Outcomes::DRAW, Outcomes::WIN][(2.0 * share) as usize];
        let after = glicko2(&x.0, &o.0, &outcome, &Glicko2Config::new());
        fresh.extend([
            (record.x.as_str(), (after.0, x.1 + 1)),
            (record.o.as_str(), (after.1, o.1 + 1)),
        ]);
        let rated = register.rated(GameId(record.game)).unwrap().unwrap();
        assert_eq!(
            (rated.ratings.x, rated.change.o),
            (points(after.0), points(after.1) - points(o.0))
        );
    }
    let stored = register.ratings(Default::default(), None).unwrap();
    let stored = stored.iter().map(|it| (it.name.as_str(), (it.rating, it.deviation, it.games)));
    let fresh = fresh
        .into_iter()
        .map(|(name, (it, games))| (name, (points(it), it.deviation.round() as u32, games)));
    assert_eq!(BTreeMap::from_iter(stored), BTreeMap::from_iter(fresh));
}

struct Club {
    rig: Rig,
    rng: Rng,
    conns: [Option<ConnId>; NAMES.len()],
    corrections: Corrections,
}

#[test]
fn tables_and_ratings_are_what_a_fresh_count_gives() {
    let mut corrections = 0;
    for_each_seed(|seed| corrections += Club::run(seed));
    assert!(corrections >= 5, "the organiser corrected only {corrections} games");
}

impl Club {
    fn run(seed: u64) -> usize {
        let (mut rig, mut rng) = (Rig::new(), Rng::with_seed(seed));
        let format = FORMATS[seed as usize % FORMATS.len()];
        let (manual, double) =
            (format != "arena" && rng.bool(), format == "round_robin" && rng.bool());
        let terms = json!({"format": format, "clock": "40+1", "pause": rng.u8(..3), "manual": manual, "double": double});
        rig.organise("create_tournament", terms);
        let conns = NAMES.map(|name| Some(rig.member(name)));
        conns.iter().flatten().skip(1).for_each(|&conn| rig.say(conn, "enter", FIRST()));
        rig.organise("start_tournament", FIRST());
        let mut club = Self { rig, rng, conns, corrections: Corrections::new() };
        for step in 1..=STEPS {
            club.step();
            check_seats(&club.rig.hub);
            if step % 100 == 0 {
                club.check();
            }
        }
        club.play_out();
        club.check();
        club.corrections.len()
    }

    fn step(&mut self) {
        let (rig, rng) = (&mut self.rig, &mut self.rng);
        let (who, other) = (rng.usize(..NAMES.len()), NAMES[rng.usize(..NAMES.len())]);
        let Some(conn) = self.conns[who].filter(|&conn| rig.hub.guests.get(conn).is_some()) else {
            self.conns[who] = (rng.u8(..4) == 0).then(|| rig.member(NAMES[who]));
            return;
        };
        let game = rng.u64(1..=rig.hub.last.game.max(1));
        match rng.u32(..1000) {
            0..5 => rig.restart(),
            5..20 => rig.lose_link(conn),
            20..70 => rig.wait(20.0 * rng.f64().powi(2)),
            70..90 => rig.say(conn, "enter", FIRST()),
            90..105 => rig.say(conn, "challenge", json!({"to": other, "clock": "40"})),
            105..170 => rig.say(conn, "accept", json!({"from": other})),
            170..230 => rig.ask(conn, ["draw", "draw", "resign"][rng.usize(..3)]),
            230..260 => {
                let result =
                    [Some(Outcome::X), Some(Outcome::O), Some(Outcome::Draw), None][rng.usize(..4)];
                if rig.organise("set_result", json!({"game": game, "result": result}))["type"]
                    == "done"
                {
                    self.corrections.insert(game, result);
                }
            }
            260..290 => {
                if rig.organise("replay_game", json!({"game": game}))["type"] == "done" {
                    self.corrections.insert(game, None);
                }
            }
            290..293 => _ = rig.organise("end_game", json!({"game": rig.hub.last.game})),
            293..300 => {
                _ = rig.organise("hold_tournament", json!({"tournament": 1, "held": rng.bool()}))
            }
            300..330 => _ = rig.organise("start_tournament", FIRST()),
            330..345 => {
                let (withdrawn, left_out) = (rng.u8(..4) == 0, rng.bool());
                let entry = json!({"tournament": 1, "name": other, "withdrawn": withdrawn, "left_out": left_out});
                rig.organise("set_entry", entry);
            }
            _ => rig.say(conn, "move", json!({"cell": Cell::new(rng.u8(..3), rng.u8(..3))})),
        }
    }

    /// Whatever has happened, an organiser who only starts what waits brings it to its end.
    fn play_out(&mut self) {
        let rig = &mut self.rig;
        rig.restart();
        let conns = NAMES.map(|name| rig.member(name));
        for _ in 0..100 {
            let now = shown(rig);
            if now["state"] == "finished" {
                return;
            }
            for name in
                now["players"].as_array().unwrap().iter().filter(|it| it["absence"] == "left_out")
            {
                rig.organise("set_entry", json!({"tournament": 1, "name": name["name"]}));
            }
            let waits = now["waiting"] == true;
            if now["format"] == "arena"
                || waits && rig.organise("start_tournament", FIRST())["type"] == "error"
            {
                assert!(now["format"] == "arena" || now["format"] == "swiss", "{now}");
                rig.organise("stop_tournament", FIRST());
            }
            rig.ask(conns[self.rng.usize(..NAMES.len())], "resign");
            rig.wait(45.0);
        }
        panic!("it does not end: {}", shown(rig));
    }

    fn check(&mut self) {
        let rig = &mut self.rig;
        (0..3).for_each(|_| rig.wait(0.1));
        check_ratings_and_standings(rig, &self.corrections);
        let shown: v2::Tournament = serde_json::from_value(shown(rig)).unwrap();
        let fresh = results(
            standing_games(rig, &self.corrections).filter(|it| it.0.terms.tournament.is_some()),
        );
        for (row, line) in (0..).zip(&shown.players) {
            let [wins, draws, losses] = fresh.get(&line.name).copied().unwrap_or_default();
            let byes = shown.pairings.iter().filter(|it| it.x == row && it.o.is_none()).count();
            assert_eq!([line.wins, line.draws, line.losses].map(u64::from), [wins, draws, losses]);
            assert_eq!(line.points, (wins + byes as u64) as f64 + draws as f64 / 2.0);
        }
        assert!(fresh.keys().all(|name| shown.players.iter().any(|line| line.name == *name)));

        // The tie-breaks and the places, as they are worked out from the database alone.
        let stored = rig.hub.context.last_stored().tournament(TournamentId(1)).unwrap().unwrap();
        let live = rig.organise("export", json!({"tournament": 1, "standings": true}));
        assert_eq!(live["content"], json!(Vec::from_iter(stored.table_as_csv().lines())));
    }
}
